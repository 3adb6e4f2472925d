"""Folds every case in some files of MLIR, and checks each against its folded form."""

import argparse
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

DIFFERS = 3
SECONDS = 10


def cases(paths: list[Path]) -> Iterator[tuple[str, bytes]]:
    for path in paths:
        for file in sorted(path.rglob("*.mlir")) if path.is_dir() else [path]:
            line = 1
            for text in re.split(rb"(?m)^// -----\n", file.read_bytes()):
                yield f"{file}:{line}", text
                line += text.count(b"\n") + 1


def run(command: list[str], given: bytes = b"") -> subprocess.CompletedProcess[bytes]:
    return subprocess.run(command, input=given, capture_output=True, check=False, timeout=SECONDS)


def check(pleat: str, flags: list[str], case: Path, verdicts: Counter[str]) -> str:
    """Counts the verdict on each function, and returns the report if there is a fault."""
    done = run([pleat, "fold", str(case)])
    if done.returncode == 0:
        done = run([pleat, "check", str(case), "-", *flags], done.stdout)
    elif done.returncode > 0:
        verdicts["cases that cannot be read"] += 1
        return ""
    report = (done.stdout + done.stderr).decode(errors="replace")
    verdicts.update(re.findall(r"(?m)^@.*?: (proved|no difference|not compared|differs)", report))
    if done.returncode >= 0 and done.returncode not in (1, DIFFERS):
        return ""
    return f"exit {done.returncode}\n" + re.sub(r"(?m)^@.*?: (proved|no|not) .*\n", "", report)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to the check.")
    parser.add_argument("paths", nargs="+", type=Path)
    parser.add_argument("--pleat", default="build/pleat")
    options, flags = parser.parse_known_args()
    verdicts: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        case = Path(folder) / "case.mlir"
        for name, text in cases(options.paths):
            case.write_bytes(text)
            try:
                fault = check(options.pleat, flags, case, verdicts)
            except subprocess.TimeoutExpired as expired:
                fault = str(expired)
            if fault:
                verdicts["cases with a fault"] += 1
                print(f"{name}: {fault}", flush=True)
    print(", ".join(f"{verdict}: {count}" for verdict, count in verdicts.most_common()))
    return int(verdicts["cases with a fault"] > 0)


if __name__ == "__main__":
    sys.exit(main())
