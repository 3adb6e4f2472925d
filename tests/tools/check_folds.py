"""Folds every case in some files of MLIR, and checks each against its folded form.

A case with the custom syntax of an unknown dialect is first put in generic form by mlir-opt. A case
that defines private functions is checked a second time, with those made public."""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

OPT = Path(os.environ.get("LLVM_DIR", "/usr/lib/llvm-22")) / "bin/mlir-opt"
BAD_INPUT, DIFFERS = 1, 3
SECONDS = 120
# Most functions are small. Those that are not get a few long runs.
MANY_SHORT_RUNS = ["--steps", "10000"]
FEW_LONG_RUNS = ["--steps", "4000000", "--inputs", "3"]
REASONS = {
    "no value can be made": "no value of a parameter's type can be made",
    "limit|too large": "every run reaches a limit",
    "left open": "the results differ where something is left open",
    "undecided": "an op, a callee or a constant has no semantics",
    "defined": "every input that was tried is undefined",
}


class Fault(Exception):
    pass


def cases(paths: list[Path]) -> Iterator[tuple[str, bytes]]:
    for path in paths:
        for file in sorted(path.rglob("*.mlir")) if path.is_dir() else [path]:
            line = 1
            for text in re.split(rb"(?m)^// -----\n", file.read_bytes()):
                yield f"{file}:{line}", text
                line += text.count(b"\n") + 1


def run(command: list[str], given: bytes) -> subprocess.CompletedProcess[bytes]:
    return subprocess.run(command, input=given, capture_output=True, check=False, timeout=SECONDS)


def tidied(pleat: str, text: bytes, counts: Counter[str]) -> bytes:
    done = run([pleat, "fmt"], text)
    if done.returncode == BAD_INPUT:
        counts["cases put in generic form"] += 1
        generic = run([str(OPT), "-allow-unregistered-dialect", "-mlir-print-op-generic"], text)
        done = run([pleat, "fmt"], generic.stdout if generic.returncode == 0 else text)
    if done.returncode != 0:
        raise Fault(done.stderr.decode(errors="replace"))
    return done.stdout


def verdicts_of(command: list[str], folded: bytes) -> list[str]:
    done = run(command, folded)
    report = done.stdout.decode(errors="replace")
    if done.returncode < 0 or done.returncode in (BAD_INPUT, DIFFERS):
        raise Fault(re.sub(r"(?m)^@.*?: (proved|no|not) .*\n", "", report) or str(done))
    return re.findall(r"(?m)^@.*?: ((?:proved|no difference|not compared).*)", report)


def kind_of(verdict: str) -> str:
    if not verdict.startswith("not compared"):
        return "proved" if verdict.startswith("proved") else "with no difference"
    reasons = (reason for pattern, reason in REASONS.items() if re.search(pattern, verdict))
    return f"not compared: {next(reasons)}"


def check(pleat: str, text: bytes) -> list[str]:
    """How each public function came out."""
    folded = run([pleat, "fold"], text)
    if folded.returncode != 0:
        raise Fault(folded.stderr.decode(errors="replace"))
    with tempfile.NamedTemporaryFile(suffix=".mlir") as case:
        Path(case.name).write_bytes(text)
        command = [pleat, "check", case.name, "-"]
        kinds = list(map(kind_of, verdicts_of(command + MANY_SHORT_RUNS, folded.stdout)))
        if not any("limit" in kind for kind in kinds):
            return kinds
        again = map(kind_of, verdicts_of(command + FEW_LONG_RUNS, folded.stdout))
        return [second if "limit" in first else first for first, second in zip(kinds, again)]


def check_case(pleat: str, text: bytes, counts: Counter[str]) -> None:
    text = tidied(pleat, text, counts)
    kinds = check(pleat, text)
    published = re.sub(rb"(?m)^( *func\.func) (?:private|nested)( .* \{)$", rb"\1\2", text)
    if published != text:
        kinds = check(pleat, published)
    counts.update(f"functions {kind}" for kind in kinds)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path)
    parser.add_argument("--pleat", default="build/pleat")
    options = parser.parse_args()
    counts: Counter[str] = Counter()
    for name, text in cases(options.paths):
        counts["cases"] += 1
        try:
            check_case(options.pleat, text, counts)
        except (Fault, subprocess.TimeoutExpired) as fault:
            counts["cases with a fault"] += 1
            print(f"{name}: {fault}", flush=True)
    for what, count in sorted(counts.items()):
        print(f"{count:6} {what}")
    return int(counts["cases with a fault"] > 0)


if __name__ == "__main__":
    sys.exit(main())
