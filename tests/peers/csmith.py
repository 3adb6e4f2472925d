#!/usr/bin/env python3
"""Compares Csmith's programs with their native builds. Each goes through clang at -O0 and -O2 and
through mlir-translate, and Pleat must print the same checksum, folded or not."""

import argparse
import os
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

LLVM = Path(os.environ.get("LLVM_DIR", "/usr/lib/llvm-22"))
CLANG = [str(LLVM / "bin/clang"), "-w", "-I/usr/include/csmith"]
CSMITH = ["csmith", "--no-argc", "--max-funcs", "4", "--max-block-depth", "3"]
# Csmith points at the members of packed structs, which makes a few of its programs undefined.
CHECK_ALIGNMENT = ["-fsanitize=alignment", "-fsanitize-trap=alignment"]
LEVELS = ["-O0", "-O2"]
# A program that runs for longer than this is taken never to end.
NATIVE_SECONDS = 1
PLEAT_SECONDS = 300
AGREES = "agree with their native builds"


def run(command: list[str], folder: str, text: str = "", seconds: int = PLEAT_SECONDS) -> str:
    return subprocess.run(command, input=text, cwd=folder, capture_output=True, text=True,
                          check=True, timeout=seconds).stdout


def imported(source: str, level: str, folder: str) -> str:
    llvm_ir = run([*CLANG, level, "-S", "-emit-llvm", "-xc", "-", "-o", "-"], folder, source)
    return run([str(LLVM / "bin/mlir-translate"), "--import-llvm"], folder, llvm_ir)


def fault_in(pleat: str, module: str, wanted: str, folder: str) -> str:
    """Empty if there is none. Pleat prints the result of `main` too."""
    try:
        for form, text in ("", module), ("after folding, ", run([pleat, "fold"], folder, module)):
            if run([pleat, "run"], folder, text) != f"{wanted}0 : i32\n":
                return f"{form}the checksum differs"
    except subprocess.CalledProcessError as error:
        return f"exit {error.returncode}: {error.stderr.partition(os.linesep)[0]}"
    except subprocess.TimeoutExpired:
        return "it does not end"
    return ""


def compare(pleat: str, seed: int, folder: str) -> str:
    source = run([*CSMITH, "--seed", str(seed)], folder)
    run([*CLANG, *CHECK_ALIGNMENT, "-xc", "-", "-o", "native"], folder, source)
    try:
        wanted = run(["./native"], folder, seconds=NATIVE_SECONDS)
    except subprocess.TimeoutExpired:
        return "too long to run"
    except subprocess.CalledProcessError:
        return "misaligned natively too"
    for level in LEVELS:
        if fault := fault_in(pleat, imported(source, level, folder), wanted, folder):
            print(f"FAULT in seed {seed} at {level}: {fault}", flush=True)
            return "faults"
    return AGREES


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("first", type=int)
    parser.add_argument("count", type=int)
    parser.add_argument("--pleat", type=Path, default=Path("build/pleat"))
    options = parser.parse_args()
    seeds = range(options.first, options.first + options.count)
    with tempfile.TemporaryDirectory() as folder:
        verdicts = Counter(compare(str(options.pleat.resolve()), seed, folder) for seed in seeds)
    for verdict, count in verdicts.most_common():
        print(f"{count:6} {verdict}")
    return int(verdicts["faults"] > 0 or verdicts[AGREES] == 0)


if __name__ == "__main__":
    sys.exit(main())
