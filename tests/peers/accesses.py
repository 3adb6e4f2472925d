#!/usr/bin/env python3
"""The share of accesses that `pleat analyze` proves in bounds, in programs that never fail.

Each case of the files has a `@main` without arguments. mlir-opt lowers it to loops and to blocks,
and it counts if it then runs to its end. It is analysed as it is, and again with all functions but
`@main` made private, so that only the calls that it makes are judged."""

import argparse
import json
import os
import re
import subprocess
from collections import Counter
from pathlib import Path

OPT = Path(os.environ.get("LLVM_DIR", "/usr/lib/llvm-22")) / "bin/mlir-opt"
LOOPS = ["-convert-elementwise-to-linalg", "-one-shot-bufferize=bufferize-function-boundaries",
         "-convert-linalg-to-loops"]
STAGES = {
    "loops": LOOPS,
    "blocks": [*LOOPS, "-convert-vector-to-scf", "-scf-forall-to-for", "-lower-affine",
               "-convert-scf-to-cf"],
}
SCOPES: dict[str, list[str]] = {
    "as written": [],
    "whole program": ["-symbol-privatize=exclude=main"],
}
SECONDS = 20


def output_of(command: list[str], text: str) -> tuple[int, str]:
    try:
        done = subprocess.run(command, input=text, capture_output=True, text=True,
                              errors="replace", timeout=SECONDS, check=False)
    except subprocess.TimeoutExpired:
        return 1, ""
    return done.returncode, done.stdout


def transformed(text: str, passes: list[str]) -> list[str]:
    """A case on which a pass fails comes out empty."""
    _, printed = output_of([str(OPT), "-split-input-file", *passes], text)
    return [case for case in re.split(r"(?m)^// -----\n", printed) if case.strip()]


def count(pleat: str, case: str, counts: Counter[str]) -> list[dict[str, object]]:
    """Returns the accesses that are not proved."""
    accesses = json.loads(output_of([pleat, "analyze", "--json"], case)[1])["accesses"]
    reached = [access for access in accesses if access["reachable"]]
    counts.update(access["verdict"] for access in reached)
    return [access for access in reached if access["verdict"] != "in bounds"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pleat", default="build/pleat")
    parser.add_argument("--keep", type=Path, help="a folder for the cases with unproved accesses")
    parser.add_argument("files", type=Path, nargs="+")
    options = parser.parse_args()
    for stage, passes in STAGES.items():
        totals: dict[str, Counter[str]] = {scope: Counter() for scope in SCOPES}
        for file in options.files:
            cases = [case for case in transformed(file.read_text(errors="replace"), passes)
                     if output_of([options.pleat, "run"], case)[0] == 0]
            for scope, more in SCOPES.items():
                for number, case in enumerate(transformed("// -----\n".join(cases), more)):
                    if count(options.pleat, case, totals[scope]) and options.keep:
                        name = f"{stage}-{scope[:2]}-{file.parent.name}-{file.stem}-{number}.mlir"
                        (options.keep / name).write_text(case)
        for scope, counts in totals.items():
            print(f"{stage}, {scope}: {counts['in bounds'] / max(counts.total(), 1):.1%} of "
                  f"{counts.total()} in bounds, {counts['out of bounds']} out of bounds")


if __name__ == "__main__":
    main()
