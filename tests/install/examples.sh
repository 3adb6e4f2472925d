#!/bin/bash
# examples.sh DIRECTORY FLAGS...
# Builds each example in the directory, as C and as C++, and runs it under $RUNNER, if that is set.
# It must print the lines after "Prints:" in its opening comment.
set -euo pipefail
directory=$1
shift
mkdir -p "$directory"

for example in "${EXAMPLES:-docs/examples}"/*.c; do
    program=$directory/$(basename "$example" .c)
    sed -n '/Prints:$/,/\*\//s/^ \*     //p' "$example" > "$program.expected"
    test -s "$program.expected"
    for compiler in "${CC:-cc} -std=c11" "${CXX:-c++} -std=c++11 -x c++"; do
        $compiler -Wall -Wextra -Wno-missing-field-initializers -pedantic -Werror "$example" "$@" \
            -o "$program"
        ${RUNNER:-} "$program" | diff "$program.expected" -
    done
done
