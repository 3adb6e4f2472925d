"""Runs passes of mlir-opt over the cases in some files of MLIR, and checks what each one did.

Each difference is printed, and its two versions are kept for reading. A pair is a function that a
pipeline has changed. The cases are sampled with a fixed seed."""

import argparse
import json
import random
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

from check_folds import OPT, cases

SECONDS = 120
SPLIT = b"// -----\n"
BATCH = 25
BUFFERIZE = "-one-shot-bufferize=bufferize-function-boundaries"
TO_LOOPS = f"-convert-elementwise-to-linalg {BUFFERIZE} -convert-linalg-to-loops"
TO_LLVM = (
    f"{TO_LOOPS} -convert-vector-to-scf -expand-strided-metadata -lower-affine -convert-scf-to-cf "
    "-arith-expand -convert-vector-to-llvm -convert-to-llvm -reconcile-unrealized-casts"
)
# Each pipeline, and a pattern that the cases which it may change have.
PIPELINES = {
    "-canonicalize": "",
    "-cse": "",
    "-sccp": "",
    "-inline": "call",
    "-mem2reg": "alloca",
    "-loop-invariant-code-motion": r"\.for",
    "-int-range-optimizations": "arith",
    "-arith-expand": "div|max|min|extf|truncf",
    "-arith-unsigned-when-equivalent": "si |slt|sle",
    "-math-expand-ops": "math",
    "-convert-complex-to-standard": "complex",
    "-lower-affine": "affine",
    "-affine-loop-tile=tile-size=4": "affine.for",
    "-affine-loop-unroll": "affine.for",
    "-affine-loop-fusion": "affine.for",
    "-affine-loop-normalize": "affine.for",
    "-affine-scalrep": "affine.load",
    "-affine-parallelize": "affine.for",
    "-scf-for-loop-peeling": "scf.for",
    "-scf-for-to-while": "scf.for",
    "-scf-forall-to-for": "scf.forall",
    "-convert-scf-to-cf": "scf",
    "-fold-memref-alias-ops": "memref.(subview|expand|collapse)",
    "-expand-strided-metadata": "memref.(subview|expand|collapse)",
    "-fold-tensor-subset-ops": "_slice",
    "-linalg-generalize-named-ops": "linalg",
    "-linalg-fuse-elementwise-ops": "linalg",
    "-linalg-fold-unit-extent-dims": "linalg",
    "-convert-vector-to-scf": "vector.transfer",
    "-convert-vector-to-llvm": "vector",
    BUFFERIZE: "tensor",
    TO_LOOPS: "linalg",
    TO_LLVM: "",
}


def transformed(texts: list[bytes], pipeline: str) -> list[bytes]:
    """What mlir-opt makes of each text. Empty where it fails."""
    command = [str(OPT), "-allow-unregistered-dialect", "-split-input-file", *pipeline.split()]
    try:
        given = (b"\n" + SPLIT).join(texts)
        done = subprocess.run(command, input=given, capture_output=True, check=False, timeout=30)
        parts = re.split(b"(?m)^" + SPLIT, done.stdout)
    except subprocess.TimeoutExpired:
        parts = []
    if len(parts) == len(texts):
        return [part.strip() for part in parts]
    if len(texts) == 1:
        return [b""]
    half = len(texts) // 2
    return transformed(texts[:half], pipeline) + transformed(texts[half:], pipeline)


def changed_pairs(sample: list[tuple[str, bytes]], pipeline: str) -> list[tuple[str, bytes, bytes]]:
    names = [name for name, _ in sample]
    texts = [text for _, text in sample]
    versions = zip(names, transformed(texts, ""), transformed(texts, pipeline))
    return [(name, old, new) for name, old, new in versions if old and new and old != new]


def is_changed(function: str, before: bytes, after: bytes) -> bool:
    pattern = rb"(?ms)^( *)\S+ @%s\(.*?^\1\}" % re.escape(function.encode())
    old, new = (re.search(pattern, text) for text in (before, after))
    return not old or not new or old[0] != new[0]


def check_pair(command: list[str], folder: Path, before: bytes, after: bytes) -> list[str]:
    """The verdict and the summary of each pair. The folder is kept only if one differs."""
    folder.mkdir(parents=True, exist_ok=True)
    files = [folder / "before.mlir", folder / "after.mlir"]
    for file, text in zip(files, (before, after)):
        file.write_bytes(text)
    command = [*command, *map(str, files), "--json", "--save", str(folder)]
    try:
        done = subprocess.run(command, capture_output=True, check=False, timeout=SECONDS)
    except subprocess.TimeoutExpired:
        return ["fault: it takes too long"]
    if done.returncode < 0:
        return [f"fault: signal {-done.returncode}"]
    functions = json.loads(done.stdout)["functions"] if done.stdout else []
    verdicts = [
        f"{each['verdict']}: @{each['name']} {each['summary']}"
        for each in functions
        if each["verdict"] == "differs" or is_changed(each["name"], before, after)
    ]
    if not any(verdict.startswith("differs") for verdict in verdicts):
        for file in files:
            file.unlink()
        folder.rmdir()
    return verdicts


def sweep(
    options: argparse.Namespace, pipeline: str, pool: list[tuple[str, bytes]]
) -> Counter[str]:
    command = [options.pleat, "check", "--steps", str(options.steps), "--inputs", "200"]
    counts: Counter[str] = Counter()
    taken = 0
    while pool and taken < options.cases:
        sample, pool = pool[:BATCH], pool[BATCH:]
        for name, before, after in changed_pairs(sample, pipeline)[: options.cases - taken]:
            taken += 1
            folder = options.keep / f"{list(PIPELINES).index(pipeline)}-{taken}"
            for verdict in check_pair(command, folder, before, after):
                counts[verdict.partition(":")[0]] += 1
                if options.verbose or verdict.startswith(("differs", "fault")):
                    print(f"{folder} {name} {verdict}", flush=True)
    return counts


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path)
    parser.add_argument("--pleat", default="build/pleat")
    parser.add_argument("--cases", type=int, default=50, help="changed cases for each pipeline")
    parser.add_argument("--steps", type=int, default=20000)
    parser.add_argument("--only", default="", help="a pattern for the pipelines to run")
    parser.add_argument("--keep", type=Path, default=Path("build/sweep"))
    parser.add_argument("--verbose", action="store_true", help="print every verdict")
    options = parser.parse_args()
    every_case = list(cases(options.paths))
    total: Counter[str] = Counter()
    for pipeline, pattern in PIPELINES.items():
        if not re.search(options.only, pipeline):
            continue
        pool = [case for case in every_case if re.search(pattern.encode(), case[1])]
        random.Random(pipeline).shuffle(pool)
        counts = sweep(options, pipeline, pool[: 20 * options.cases])
        print(f"{pipeline}: {dict(counts)}", flush=True)
        total += counts
    print(f"in all: {dict(total)}")
    return int(total["fault"] > 0)


if __name__ == "__main__":
    sys.exit(main())
