"""fuzz_seeds.py TESTS CORPUS: writes the inputs that each fuzzer starts from."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

from check_folds import cases

# The first byte of an input picks one of the parameter types in tests/fuzz/fuzz.h.
TYPE_COUNT = 18
ARGUMENTS = ["true", "-5 : i7", "0x7F", "1.5e3", "(1.0, 2.0)", "[2, ?]", "[[1, 2], [3, 4]]", "?",
             "poison", "dense<1> : tensor<3xi8>", "tensor<3x?xf32>", "shape(b, 16*p + 1)", "n"]
ARRAYS = [("<f4", "(2, 2)"), ("|i1", "(16,)"), ("|b1", "(16,)"), (">i8", "(1, 2)"), ("<c16", "()")]


def modules(tests: Path) -> Iterator[bytes]:
    """Each function on its own, since short inputs mutate better."""
    for _, text in cases([tests]):
        yield from re.split(rb"(?m)^(?=func\.func )", re.sub(rb"(?m)^\s*//.*\n", b"", text))


def numpy_file(element: str, shape: str) -> bytes:
    header = f"{{'descr': '{element}', 'fortran_order': False, 'shape': {shape}, }}\n".encode()
    return b"\x93NUMPY\x01\x00" + len(header).to_bytes(2, "little") + header + bytes(16)


def for_each_type(inputs: list[bytes]) -> list[bytes]:
    return [bytes([choice]) + given for choice in range(TYPE_COUNT) for given in inputs]


def main(tests: Path, corpus: Path) -> None:
    seeds = {
        "module": list(modules(tests)),
        "argument": for_each_type([text.encode() for text in ARGUMENTS]),
        "numpy": for_each_type([numpy_file(*array) for array in ARRAYS]),
    }
    for target, inputs in seeds.items():
        (corpus / target).mkdir(parents=True, exist_ok=True)
        for number, given in enumerate(inputs):
            (corpus / target / f"seed-{number}").write_bytes(given)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
