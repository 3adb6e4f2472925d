"""Forces generated programs through compiled code. Their output, their errors and their exit status
must be the interpreter's."""

import argparse
import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from against_mlir import LOWERING, OPT, TIMED_OUT, generate, run

# Compiled code leaves at this op. The interpreter then enters each loop of the function apart.
GAP = "%gap = tensor.generate { ^gap(%gap_index: index): tensor.yield %gap_index : index } \
: tensor<1xindex>"
FUNCTION_START = re.compile(r"(?m)^(\s*func\.func .*\{)$(?!\s*\^)")


def forms_of(text: str, is_lowered: bool) -> Iterator[tuple[str, str]]:
    if not is_lowered:
        yield "whole", text
        yield "loop by loop", FUNCTION_START.sub(rf"\1 {GAP}", text)
    elif (lowered := run([*OPT, *LOWERING], text, seconds=20)).returncode == 0:
        yield "lowered", lowered.stdout


def judge(pleat: Path, text: str, flags: list[str]) -> str:
    command = [str(pleat), "run", *flags, "--compile"]
    wanted = run([*command, "never"], text, seconds=5)
    if wanted.returncode == TIMED_OUT:
        return "too long to run"
    got = run([*command, "always"], text)
    if (got.returncode, got.stderr) != (wanted.returncode, wanted.stderr):
        return f"FAULT: status {got.returncode} for {wanted.returncode}: {got.stderr[:300]}"
    if got.stdout != wanted.stdout:
        return "FAULT: the output differs"
    return f"the same, with status {got.returncode}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("first", type=int)
    parser.add_argument("count", type=int)
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--lowered", action="store_true", help="after MLIR has lowered them")
    options = parser.parse_args()
    seeds = range(options.first, options.first + options.count)
    verdicts: Counter[str] = Counter()
    for seed, program in zip(seeds, generate(options.build, "drive", seeds)):
        for form, text in forms_of(program, options.lowered):
            verdict = judge(options.build / "pleat", text, ["--entry", f"main_{seed}"])
            if verdict.startswith("FAULT"):
                print(f"seed {seed}, {form}: {verdict}", flush=True)
            verdicts["faults" if verdict.startswith("FAULT") else verdict] += 1
    for verdict, count in verdicts.most_common():
        print(f"{count:6} {verdict}")
    return int(verdicts["faults"] > 0)


if __name__ == "__main__":
    sys.exit(main())
