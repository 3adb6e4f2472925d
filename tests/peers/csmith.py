#!/usr/bin/env python3
"""Compares Csmith's programs with their native builds. Each goes through clang at -O0 and -O2 and
through mlir-translate, and Pleat must print the same checksum, folded or not."""

import argparse
import os
import signal
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

LLVM = Path(os.environ.get("LLVM_DIR", "/usr/lib/llvm-22"))
CLANG = [str(LLVM / "bin/clang"), "-w", "-I/usr/include/csmith"]
CSMITH = ["csmith", "--no-argc", "--max-funcs", "4", "--max-block-depth", "3"]
LEVELS = ["-O0", "-O2"]
# A program that takes more processor time than this is taken never to end.
NATIVE_SECONDS = 0.05
PLEAT_SECONDS = 300
AGREES = "agree with their native builds"


def run(command: list[str], folder: str, text: str = "") -> str:
    return subprocess.run(command, input=text, cwd=folder, capture_output=True, text=True,
                          check=True, timeout=PLEAT_SECONDS).stdout


def start_timer() -> None:
    signal.setitimer(signal.ITIMER_VIRTUAL, NATIVE_SECONDS)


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
    run([*CLANG, "-xc", "-", "-o", "native"], folder, source)
    native = subprocess.run(["./native"], cwd=folder, capture_output=True, text=True, check=False,
                            preexec_fn=start_timer)
    if native.returncode == -signal.SIGVTALRM:
        return "too long to run"
    for level in LEVELS:
        fault = fault_in(pleat, imported(source, level, folder), native.stdout, folder)
        if "needs an alignment" in fault and "#pragma pack" in source:
            return "undefined, as they point at a member of a packed struct"
        if fault:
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
