"""Sends generated programs to MLIR 22: its verifier must accept each folded module, and
mlir-runner must print what `pleat run` does."""

import argparse
import math
import os
import subprocess
import sys
from collections import Counter
from pathlib import Path

LLVM = Path(os.environ.get("LLVM_DIR", "/usr/lib/llvm-22"))
OPT = [str(LLVM / "bin/mlir-opt"), "-mlir-disable-threading"]
SPLIT = "// -----\n"
LOWERING = [
    "-shape-to-shape-lowering", "-convert-shape-to-std", "-convert-elementwise-to-linalg",
    "-affine-expand-index-ops", "-lower-affine",
    "-one-shot-bufferize=bufferize-function-boundaries allow-return-allocs-from-loops"
    " copy-before-write",
    "-convert-linalg-to-loops", "-convert-vector-to-scf", "-memref-expand",
    "-expand-strided-metadata", "-lower-affine", "-convert-scf-to-cf", "-arith-expand",
    "-convert-complex-to-standard", "-convert-vector-to-llvm", "-convert-to-llvm",
    "-reconcile-unrealized-casts",
]


def run(command: list[str], text: str = "", seconds: int = 120) -> subprocess.CompletedProcess[str]:
    try:
        return subprocess.run(command, input=text, capture_output=True, text=True, check=False,
                              timeout=seconds)
    except subprocess.TimeoutExpired:
        return subprocess.CompletedProcess(command, -1, "", f"{command[0]} does not end")


def generate(build: Path, mode: str, first: int, count: int) -> str:
    return run([str(build / "generate"), mode, str(first), str(count)]).stdout


def verifier_complaints(build: Path, first: int, count: int) -> str:
    # mlir-opt has neither stablehlo nor chlo.
    programs = SPLIT.join(program for program in generate(build, "print", first, count).split(SPLIT)
                          if "hlo." not in program)
    folded = run([str(build / "pleat"), "fold", "--split-input-file"], programs)
    return folded.stderr + run([*OPT, "-split-input-file"], programs + folded.stdout).stderr


def same_line(ours: str, theirs: str) -> bool:
    if ours in (theirs, "poison"):
        return True
    return math.isnan(float(ours)) and math.isnan(float(theirs))


def compare_runs(build: Path, seed: int) -> str:
    program = generate(build, "drive", seed, 1)
    entry = f"main_{seed}"
    ours = run([str(build / "pleat"), "run", "--entry", entry], program)
    if ours.returncode != 0:
        return "undefined" if ours.returncode == 3 else "FAULT: pleat fails"
    # The lowering never ends on some programs.
    lowered = run([*OPT, *LOWERING], program, seconds=3)
    library = next((LLVM / "lib").glob("libmlir_c_runner_utils.so*"))
    theirs = run([str(LLVM / "bin/mlir-runner"), "-e", entry, "--entry-point-result=void",
                  f"--shared-libs={library}"], lowered.stdout)
    if lowered.returncode != 0 or theirs.returncode == 1:
        return "not lowered by MLIR"
    lines = ours.stdout.splitlines(), theirs.stdout.splitlines()
    agrees = len(lines[0]) == len(lines[1]) and all(map(same_line, *lines))
    return "agree" if agrees else "FAULT: the output differs"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("first", type=int)
    parser.add_argument("count", type=int, help="to run; ten times as many are verified")
    parser.add_argument("--build", type=Path, default=Path("build"))
    options = parser.parse_args()
    complaints = verifier_complaints(options.build, options.first, 10 * options.count)
    print(complaints or f"{10 * options.count} programs and their folded forms verify", flush=True)
    verdicts: Counter[str] = Counter()
    for seed in range(options.first, options.first + options.count):
        verdict = compare_runs(options.build, seed)
        verdicts[verdict] += 1
        if verdict.startswith("FAULT"):
            print(f"seed {seed}: {verdict}", flush=True)
    print(", ".join(f"{verdict}: {count}" for verdict, count in verdicts.most_common()))
    return int(bool(complaints) or any(verdict.startswith("FAULT") for verdict in verdicts))


if __name__ == "__main__":
    sys.exit(main())
