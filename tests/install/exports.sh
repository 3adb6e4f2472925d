#!/bin/bash
# Both libraries in the directory $1 export the functions that pleat.h declares, and nothing else.
set -euo pipefail

declared() {
    grep -v '^typedef' interp/pleat.h | grep -oP '^(\w.*[ *])?\Kpleat_\w+(?=\()' | sort -u
}

exported() {
    nm --defined-only --extern-only "$@" | awk 'NF == 3 { print $3 }' | sort
}

test -n "$(declared)"
diff <(declared) <(exported "$1/libpleat.a")
diff <(declared) <(exported --dynamic "$1/libpleat.so")
