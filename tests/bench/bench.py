"""Times Pleat beside its peers as whole processes, and prints the tables of docs/performance.md."""

from __future__ import annotations

import argparse
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from random import Random

import chart
import modules
import stages

PROGRAMS = Path(__file__).resolve().parent / "programs"
PIPELINES = ["-canonicalize", "-pass-pipeline=builtin.module(any(canonicalize))"]


@dataclass(frozen=True)
class Cost:
    milliseconds: float
    mebibytes: float
    output: bytes


@dataclass(frozen=True)
class Bench:
    pleat: str
    llvm: Path
    runs: int
    scratch: Path

    def milliseconds(self, command: list[str]) -> float:
        with (self.scratch / "output").open("wb") as output:
            start = time.perf_counter()
            subprocess.run(command, stdout=output, check=True)
            return 1000 * (time.perf_counter() - start)

    def measure(self, commands: list[list[str]]) -> list[Cost]:
        """The commands take turns, so that a change in the machine's load reaches them all."""
        watched = [subprocess.run(["time", "-f", "%M", *command], capture_output=True, check=True)
                   for command in commands]
        rounds = [[self.milliseconds(command) for command in commands] for _ in range(self.runs)]
        return [Cost(statistics.median(times), int(done.stderr.split()[-1]) / 1024, done.stdout)
                for times, done in zip(zip(*rounds), watched)]

    def mlir_opt(self, *words: str) -> list[str]:
        return [str(self.llvm / "bin/mlir-opt"), "-allow-unregistered-dialect", *words]

    def write(self, maker: modules.Maker, size: float, seed: int) -> str:
        source = self.scratch / f"{maker.__name__}.mlir"
        text = "\n".join(maker(Random(seed), size)).encode()
        if maker in modules.PREPARATIONS:
            text = subprocess.check_output(self.mlir_opt(*modules.PREPARATIONS[maker]), input=text)
        source.write_bytes(text)
        return str(source)

    def fold(self, maker: modules.Maker, size: float, seed: int) -> float:
        source = theirs = self.write(maker, size, seed)
        if maker in modules.PEER_MAKERS:
            theirs = self.write(modules.PEER_MAKERS[maker], size, seed)
        ours, *peers = self.measure([[self.pleat, "fold", source],
                                     *(self.mlir_opt(passes, theirs) for passes in PIPELINES)])
        if source == theirs:
            subprocess.check_output(self.mlir_opt(), input=ours.output)
        peer = min(peers, key=lambda cost: cost.milliseconds)
        ratio = peer.milliseconds / ours.milliseconds
        row(f"`{maker.__name__}`: {maker.__doc__}",
            *(f"{cost.milliseconds:.1f} ms, {cost.mebibytes:.0f} MiB" for cost in (ours, peer)),
            f"{ratio:.1f}x")
        return ratio

    def bytecode(self, maker: modules.Maker, size: float, seed: int) -> None:
        source = self.scratch / "input.mlirbc"
        mlir_opt = str(self.llvm / "bin/mlir-opt")
        subprocess.run([mlir_opt, "-emit-bytecode", "-o", str(source)], check=True,
                       input="\n".join(maker(Random(seed), size)).encode())
        ours, peer = self.measure([[self.pleat, "fmt", str(source)], [mlir_opt, str(source)]])
        row(f"`{maker.__name__}`: {maker.__doc__}",
            *(f"{cost.milliseconds:.1f} ms, {cost.mebibytes:.0f} MiB" for cost in (ours, peer)),
            f"{peer.milliseconds / ours.milliseconds:.1f}x")

    def analyze(self, source: Path) -> None:
        peer, *costs = self.measure([
            [str(self.llvm / "bin/mlir-opt"), "-int-range-optimizations", str(source)],
            [self.pleat, "analyze", str(source)], [self.pleat, "analyze", "--json", str(source)]])
        row(f"`{source.stem}`", f"{peer.milliseconds:.1f} ms",
            *(f"{cost.milliseconds:.1f} ms, {peer.milliseconds / cost.milliseconds:.1f}x"
              for cost in costs))

    def runner(self, program: Path) -> list[str]:
        utilities = max(self.llvm.glob("lib/libmlir_c_runner_utils.so*"))
        script = (f'"$0/bin/mlir-opt" {" ".join(stages.TO_LLVM)} "$1" |'
                  ' "$0/bin/mlir-runner" -O3 --entry-point-result=void --shared-libs="$2"')
        return ["sh", "-c", script, str(self.llvm), str(program), str(utilities)]

    def race(self, title: str, program: Path, *others: list[str]) -> float:
        """Prints Pleat's time and each peer's, and gives the speed-up over mlir-runner."""
        costs = self.measure([[self.pleat, "run", str(program)], self.runner(program), *others])
        if len({cost.output for cost in costs}) > 1:
            sys.exit(f"{program}: the outputs differ: {[cost.output for cost in costs]}")
        ours, *peers = (cost.milliseconds for cost in costs)
        row(title, f"{ours:.0f} ms", *(f"{peer:.0f} ms ({peer / ours:.1f}x)" for peer in peers))
        return peers[0] / ours

    def run(self, program: Path) -> float:
        twin = ["luajit", "-joff", str(program.with_suffix(".lua"))]
        return self.race(f"`{program.stem}`", program, twin)

    def stage(self, name: str, stage: stages.Stage) -> float:
        script, program = self.scratch / "script.mlir", self.scratch / f"{name}.mlir"
        script.write_text(stage.transform())
        tiling = [f"-transform-preload-library=transform-library-paths={script}",
                  "-transform-interpreter", "-canonicalize"] if stage.tile else []
        subprocess.run(self.mlir_opt(*tiling, *stage.passes, "-o", str(program)), check=True,
                       input=stage.kernel.program(), text=True)
        return self.race(f"`{name}`: {stage.description}", program)


def row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def heading(*cells: str) -> None:
    print()
    row(*cells)
    print("|---" * len(cells) + "|")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="the modules and programs to time; all by default")
    parser.add_argument("--pleat", default="build/pleat")
    parser.add_argument("--llvm", type=Path, default=Path("/usr/lib/llvm-22"))
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--size", type=float, default=1, help="scales the modules")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--chart", type=Path, help="draws the speed-ups into this SVG file")
    parser.add_argument("--analyze", type=Path, nargs="+", metavar="FILE",
                        help="times only `pleat analyze`, on these files")
    options = parser.parse_args()

    def chosen(name: str) -> bool:
        return not options.names or name in options.names

    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(options.pleat, options.llvm, options.runs, Path(scratch))
        heading("Module", "`mlir-opt`", "`pleat analyze`", "With `--json`")
        for source in options.analyze or (Path(bench.write(maker, options.size, options.seed))
                                          for maker in modules.ANALYZED_MAKERS
                                          if chosen(maker.__name__)):
            bench.analyze(source)
        if options.analyze:
            return
        heading("Module", "`pleat fold`", "`mlir-opt`", "Speed-up")
        folds = {maker.__name__: bench.fold(maker, options.size, options.seed)
                 for maker in modules.MAKERS if chosen(maker.__name__)}
        heading("Bytecode", "`pleat fmt`", "`mlir-opt`", "Speed-up")
        for maker in modules.BYTECODE_MAKERS:
            if chosen(maker.__name__):
                bench.bytecode(maker, options.size, options.seed)
        heading("Program", "`pleat run`", "`mlir-runner`", "`luajit -joff`")
        runs = {program.stem: bench.run(program)
                for program in sorted(PROGRAMS.glob("*.mlir")) if chosen(program.stem)}
        heading("Stage of a pipeline", "`pleat run`", "`mlir-runner`")
        runs |= {name: bench.stage(name, stage)
                 for name, stage in stages.STAGES.items() if chosen(name)}
    if options.chart:
        options.chart.write_text(chart.draw({"pleat fold, over mlir-opt": folds,
                                             "pleat run, over lowering and mlir-runner -O3": runs}))


if __name__ == "__main__":
    main()
