#!/bin/bash
# Installs from the archive $1, and from a clone of this checkout, and then uses each installation
# with its sources gone. The Python package comes from a wheel that is built in the first, and from
# the git address of the second.
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
unset MAKEFLAGS BUILD

build() {
    make -s -C "$work/source" -j"$(nproc)" CC="${CC:-cc}" "$@"
}

check_staging() {
    build install PREFIX=/usr DESTDIR="$work/stage"
    grep -qx 'libdir=/usr/lib' "$work/stage/usr/lib/pkgconfig/pleat.pc"
    build uninstall PREFIX=/usr DESTDIR="$work/stage"
    test -z "$(find "$work/stage" ! -type d)"
}

check_command() {
    "$1/bin/pleat" fold <<'MLIR' | grep -F 'arith.constant 42 : i32' > /dev/null
func.func @main() -> i32 {
  %half = arith.constant 21 : i32
  %whole = arith.addi %half, %half : i32
  return %whole : i32
}
MLIR
}

# Valgrind's processor may lack instructions that the real one has.
check_compiled_code() {
    valgrind -q --error-exitcode=1 "$1/bin/pleat" run --compile always <<'MLIR' | grep -qx '49 : i64'
func.func @main() -> i64 {
  %squares = memref.alloc() : memref<4096xi64>
  %zero = arith.constant 0 : i64
  linalg.fill ins(%zero : i64) outs(%squares : memref<4096xi64>)
  affine.for %i = 0 to 4096 {
    %number = arith.index_cast %i : index to i64
    %square = arith.muli %number, %number : i64
    affine.store %square, %squares[%i] : memref<4096xi64>
  }
  %seventh = affine.load %squares[7] : memref<4096xi64>
  return %seventh : i64
}
MLIR
}

check_examples() {
    local -x PKG_CONFIG_PATH=$1/lib/pkgconfig EXAMPLES=$work/examples
    local shared static
    read -ra shared < <(pkg-config --cflags --libs pleat)
    RUNNER='valgrind -q --error-exitcode=1 --leak-check=full --errors-for-leak-kinds=all' \
        tests/install/examples.sh "$work/programs" "${shared[@]}"
    rm "$1"/lib/libpleat.so*
    read -ra static < <(pkg-config --static --cflags --libs pleat)
    tests/install/examples.sh "$work/programs" "${static[@]}"
}

pip_in() {
    "$1/bin/pip" --quiet "$2" --no-index --no-build-isolation "${@:3}"
}

# NumPy, setuptools and wheel are the system's.
install_package() {
    "${PYTHON:-python3}" -m venv --system-site-packages "$2"
    if [ "$1" = clone ]; then
        pip_in "$2" install "git+file://$work/source"
    else
        pip_in "$2" wheel --no-deps --wheel-dir "$work/wheels" "$work/source"
        pip_in "$2" install "$work"/wheels/pleat-*.whl
    fi
}

check_package() {
    check_command "$1"
    "$1/bin/python" -I -B -m unittest discover --quiet --start-directory tests/python
}

check_source() {
    local prefix=$work/$1
    build install PREFIX="$prefix"
    check_staging
    install_package "$1" "$prefix-python"
    mv "$work/source/docs/examples" "$work/examples"
    rm -rf "$work/source"
    check_command "$prefix"
    check_compiled_code "$prefix"
    check_examples "$prefix"
    check_package "$prefix-python"
    rm -r "$work/examples"
    echo "installed from the $1: passed"
}

mkdir "$work/source"
tar -xf "$1" -C "$work/source" --strip-components=1
check_source archive
git clone -q . "$work/source"
# The code is the same, so it is not optimised again.
CFLAGS=-O0 VECTOR_FLAGS=-O0 check_source clone
