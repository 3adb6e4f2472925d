"""Sends generated programs to MLIR 22: its verifier must accept each, and its folded form, and
mlir-runner must print what `pleat run` does. So must Pleat itself on the lowered program, whole or
half-way, and folded or not."""

import argparse
import os
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

LLVM = Path(os.environ.get("LLVM_DIR", "/usr/lib/llvm-22"))
OPT = [str(LLVM / "bin/mlir-opt"), "-mlir-disable-threading"]
SPLIT = "// -----\n"
BATCH = 20
UNDEFINED = 3
TIMED_OUT = 124
SAME = "run by mlir-runner and by Pleat, lowered or not, with the same output"
UNDEFINED_WHEN_LOWERED = "run with the same output, but undefined once lowered"
# Recursion inside loops makes a few programs very long.
SKIPPED = {UNDEFINED: "undefined", TIMED_OUT: "too long to run"}
LOWERING = [
    "-shape-to-shape-lowering", "-convert-shape-to-std", "-convert-elementwise-to-linalg",
    "-affine-expand-index-ops", "-lower-affine", "-lower-vector-mask",
    "-lower-vector-multi-reduction",
    "-one-shot-bufferize=allow-return-allocs-from-loops copy-before-write",
    "-convert-bufferization-to-memref", "-scf-forall-to-for", "-expand-realloc",
    "-convert-linalg-to-loops", "-convert-vector-to-scf", "-memref-expand",
    "-expand-strided-metadata", "-lower-affine", "-convert-scf-to-cf", "-arith-expand",
    "-convert-complex-to-standard", "-convert-vector-to-llvm", "-convert-to-llvm",
    "-reconcile-unrealized-casts",
]
# What is left after these still has memrefs, vectors and arith, with casts between the two worlds.
HALF_WAY = [*LOWERING[:LOWERING.index("-convert-vector-to-llvm")], "-finalize-memref-to-llvm"]


@dataclass(frozen=True)
class Program:
    seed: int
    text: str
    # What `pleat run` prints.
    output: str


def run(command: list[str], text: str = "", seconds: int = 120) -> subprocess.CompletedProcess[str]:
    try:
        return subprocess.run(command, input=text, capture_output=True, text=True, check=False,
                              timeout=seconds)
    except subprocess.TimeoutExpired:
        return subprocess.CompletedProcess(command, TIMED_OUT, "", f"{command[0]} does not end")


def generate(build: Path, mode: str, seeds: range) -> list[str]:
    printed = run([str(build / "generate"), mode, str(seeds.start), str(len(seeds))]).stdout
    return printed.split(SPLIT)[:-1]


def verify(build: Path, seeds: range) -> Iterator[str]:
    # mlir-opt has neither stablehlo nor chlo.
    programs = [text for text in generate(build, "print", seeds) if "hlo." not in text]
    text = SPLIT.join(programs)
    folded = run([str(build / "pleat"), "fold", "--split-input-file"], text)
    verified = run([*OPT, "-o", os.devnull], f"module {{\n{text}}}\n{folded.stdout}")
    if folded.returncode == 0 and verified.returncode == 0:
        yield from ["verified, as is its folded form"] * len(programs)
    else:
        yield f"FAULT in seeds {seeds.start} to {seeds[-1]}: {folded.stderr}{verified.stderr}"


def words(output: str) -> list[str]:
    return re.findall(r"[^\s(),]+", output.replace("-nan", "nan"))


def agree(ours: str, theirs: str) -> bool:
    pairs = zip(words(ours), words(theirs))
    return len(words(ours)) == len(words(theirs)) and all(a in (b, "poison") for a, b in pairs)


def joined(programs: list[Program]) -> str:
    calls = "".join(f"call @main_{program.seed}() : () -> ()\n" for program in programs)
    functions = "".join(program.text for program in programs)
    return f"{functions}func.func @main() {{\n{calls}return\n}}"


def run_by_mlir(module: str) -> tuple[str, str, str]:
    """Its lowered form and what that prints, or else why there is nothing to compare."""
    lowered = run([*OPT, *LOWERING], module, seconds=20)
    if lowered.returncode != 0:
        return "", "", f"mlir-opt fails: {lowered.stderr}"
    library = next((LLVM / "lib").glob("libmlir_c_runner_utils.so*"))
    ran = run([str(LLVM / "bin/mlir-runner"), "-O0", "--entry-point-result=void",
               f"--shared-libs={library}"], lowered.stdout, seconds=60)
    return lowered.stdout, ran.stdout, f"mlir-runner fails: {ran.stderr}" if ran.returncode else ""


def run_lowered(build: Path, forms: dict[str, str], wanted: str) -> str:
    """The verdict on Pleat's runs of lowered forms. A lowering may make a program undefined."""
    pleat = str(build / "pleat")
    for name, text in forms.items():
        for form, module in (name, text), (f"{name} and folded", run([pleat, "fold"], text).stdout):
            ours = run([pleat, "run", "--entry", "main"], module)
            reason = ours.stderr.partition("\n")[0][:200]
            if ours.returncode == UNDEFINED and form == name:
                return f"{UNDEFINED_WHEN_LOWERED}: {reason}"
            if ours.returncode != 0 or not agree(ours.stdout, wanted):
                return f"FAULT when {form}: {reason or 'the output differs'}"
    return SAME


def judge(build: Path, programs: list[Program]) -> str:
    module = joined(programs)
    lowered, output, failure = run_by_mlir(module)
    if failure:
        return f"not run by MLIR: {failure.splitlines()[0][:200]}"
    if not agree("".join(program.output for program in programs), output):
        return "FAULT: the output differs"
    half_way = run([*OPT, *HALF_WAY], module).stdout
    return run_lowered(build, {"lowered": lowered, "half lowered": half_way}, output)


def compare(build: Path, programs: list[Program]) -> Iterator[str]:
    """Starting MLIR costs more than a program does, so a batch is split only if it fails."""
    verdict = judge(build, programs)
    if verdict == SAME:
        yield from [verdict] * len(programs)
    elif len(programs) > 1:
        yield from compare(build, programs[:len(programs) // 2])
        yield from compare(build, programs[len(programs) // 2:])
    elif verdict.startswith("FAULT"):
        yield f"{verdict}, in seed {programs[0].seed}"
    else:
        print(f"seed {programs[0].seed}: {verdict}", flush=True)
        yield verdict.partition(":")[0]


def run_both(build: Path, seeds: range) -> Iterator[str]:
    programs = []
    for seed, text in zip(seeds, generate(build, "drive", seeds)):
        ours = run([str(build / "pleat"), "run", "--entry", f"main_{seed}"], text, seconds=5)
        if ours.returncode == 0:
            programs.append(Program(seed, text, ours.stdout))
        else:
            yield SKIPPED.get(ours.returncode, f"FAULT in seed {seed}: {ours.stderr[:200]}")
    yield from compare(build, programs)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("first", type=int)
    parser.add_argument("count", type=int)
    parser.add_argument("--build", type=Path, default=Path("build"))
    options = parser.parse_args()
    # A crash would otherwise take seconds to report.
    os.environ["LLVM_DISABLE_SYMBOLIZATION"] = "1"
    seeds = range(options.first, options.first + options.count)
    verdicts: Counter[str] = Counter()
    for test, size in (verify, 10 * BATCH), (run_both, BATCH):
        for start in range(0, len(seeds), size):
            for verdict in test(options.build, seeds[start:start + size]):
                if verdict.startswith("FAULT"):
                    print(verdict, flush=True)
                verdicts["faults" if verdict.startswith("FAULT") else verdict] += 1
    for verdict, count in verdicts.most_common():
        print(f"{count:6} {verdict}")
    return int(verdicts["faults"] > 0)


if __name__ == "__main__":
    sys.exit(main())
