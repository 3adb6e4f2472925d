#!/bin/sh
# page.sh PLEAT: loads the HTML report of tests/ir/analyze/page.mlir in Chromium, with page.js added
# to use it as a reader would.
set -eu
here=$(dirname "$0")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
{
    "$1" analyze --html "$here/../ir/analyze/page.mlir"
    echo '<script>'
    cat "$here/page.js"
    echo '</script>'
} > "$scratch/page.html"
# The sandbox cannot start as root, as in a container, and the page is our own.
chromium --headless --no-sandbox --disable-gpu --disable-background-networking \
    --user-data-dir="$scratch/profile" --window-size=1200,800 --dump-dom \
    "file://$scratch/page.html" 2> /dev/null | grep -o 'data-verdict="[^"]*"' | tee "$scratch/verdict"
grep -q '"all passed"' "$scratch/verdict"
