"""Runs each command on modules that are huge in one way, at a tenth of the size and in full. It
checks the results, and prints how processor time and peak memory grow."""

import argparse
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

# Ten times the input should cost about ten times as much. Below the floor, noise decides.
MOST_GROWTH = 25
FLOOR_SECONDS = 0.02


def chain(size: int) -> str:
    return ("func.func @main(%v0: i64) -> i64 {\n%one = arith.constant 1 : i64\n"
            + "".join(f"%v{i + 1} = arith.addi %v{i}, %one : i64\n" for i in range(size))
            + f"return %v{size} : i64\n}}\n")


def blocks(size: int) -> str:
    """Each block may leave for one exit."""
    return ("func.func @main(%a: i64) -> i64 {\n%one = arith.constant 1 : i64\n"
            "%stays = arith.cmpi slt, %a, %one : i64\ncf.br ^b0(%a : i64)\n"
            + "".join(f"^b{i}(%x{i}: i64):\n%y{i} = arith.addi %x{i}, %one : i64\n"
                      f"cf.cond_br %stays, ^b{i + 1}(%y{i} : i64), ^b{size}(%x{i} : i64)\n"
                      for i in range(size))
            + f"^b{size}(%last: i64):\nreturn %last : i64\n}}\n")


def functions(size: int) -> str:
    """Each calls the next."""
    def function(head: str, callee: int) -> str:
        return (f"func.func {head}(%x: i64) -> i64 {{\n%one = arith.constant 1 : i64\n"
                f"%r = call @f{callee}(%x) : (i64) -> i64\n%s = arith.addi %r, %one : i64\n"
                "return %s : i64\n}\n")
    return (function("@main", 1)
            + "".join(function(f"private @f{i}", i + 1) for i in range(1, size))
            + f"func.func private @f{size}(%x: i64) -> i64 {{ return %x : i64 }}\n")


def regions(size: int) -> str:
    """Conditions and loops in turn, each inside the last."""
    def opening(i: int) -> str:
        if i % 2:
            return f"%r{i} = scf.if %stays -> i64 {{\n%x{i + 1} = arith.addi %x{i}, %one : i64\n"
        return (f"%r{i} = scf.for %i{i} = %x0 to %one step %one iter_args(%y{i} = %x{i}) -> i64"
                f" : i64 {{\n%x{i + 1} = arith.addi %y{i}, %one : i64\n")

    def closing(i: int) -> str:
        inner = f"%r{i + 1}" if i + 1 < size else f"%x{size}"
        rest = " else { scf.yield %x0 : i64 }" if i % 2 else ""
        return f"scf.yield {inner} : i64\n}}{rest}\n"

    return ("func.func @main(%x0: i64) -> i64 {\n%one = arith.constant 1 : i64\n"
            "%stays = arith.cmpi slt, %x0, %one : i64\n" + "".join(map(opening, range(size)))
            + "".join(map(closing, reversed(range(size)))) + "return %r0 : i64\n}\n")


def recursion(size: int) -> str:
    return f"""func.func @main(%n: i64) -> i64 {{
      %one = arith.constant 1 : i64
      %end = arith.constant {size} : i64
      %is_last = arith.cmpi eq, %n, %end : i64
      cf.cond_br %is_last, ^done(%end : i64), ^deeper
    ^deeper:
      %next = arith.addi %n, %one : i64
      %inner = call @main(%next) : (i64) -> i64
      %mixed = arith.maxsi %inner, %n : i64
      cf.br ^done(%mixed : i64)
    ^done(%r: i64):
      return %r : i64
    }}"""


def endless(size: int) -> str:
    """Only @main ends."""
    return chain(size) + "".join(
        f"func.func @f{i}() {{\n%one = arith.constant 1 : i64\ncf.br ^again(%one : i64)\n"
        "^again(%x: i64):\n%y = arith.addi %x, %one : i64\ncf.br ^again(%y : i64)\n}\n"
        for i in range(size))


# Given 0, each @main returns the size.
MODULES: list[tuple[Callable[[int], str], int]] = [
    (chain, 1_000_000), (blocks, 100_000), (functions, 100_000), (regions, 1_000),
    (recursion, 100_000), (endless, 20_000)]
# What the output must hold. That of `fold` is run instead.
COMMANDS = {"run --arg 0": "{size} : i64", "fold": "", "fold --arg 0": "", "analyze": "@main",
            "analyze --json": "main", "analyze --html": "</html>", "shapes": "i64"}


@dataclass
class Cost:
    seconds: float
    mebibytes: float


def measure(command: list[str], output: Path) -> Cost:
    """GNU time starts the command, since a child of this process would count its memory too."""
    report = output.with_suffix(".peak")
    with output.open("wb") as stream:
        process = subprocess.Popen(["time", "-f", "%M", "-o", str(report), *command], stdout=stream)
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"{' '.join(command)} has failed")
    return Cost(usage.ru_utime + usage.ru_stime, int(report.read_text()) / 1024)


def try_command(pleat: str, command: str, module: Path, size: int) -> Cost:
    output = module.with_suffix(".out")
    cost = measure([pleat, *command.split(), str(module)], output)
    if command.startswith("fold"):
        folded = output.rename(module.with_suffix(".folded"))
        try_command(pleat, "run --arg 0", folded, size)
    elif COMMANDS[command].format(size=size).encode() not in output.read_bytes():
        sys.exit(f"pleat {command} {module.name} gives a wrong result")
    return cost


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pleat")
    parser.add_argument("only", nargs="*", help="the names of the modules to try")
    options = parser.parse_args()
    steep_count = 0
    print(f"{'module':21}{'command':16}{'seconds':>9}{'growth':>8}{'MiB':>7}{'growth':>8}")
    with tempfile.TemporaryDirectory() as folder:
        for make, size in MODULES:
            if options.only and make.__name__ not in options.only:
                continue
            paths = {n: Path(folder, f"{make.__name__}-{n}.mlir") for n in (size // 10, size)}
            for count, path in paths.items():
                path.write_text(make(count))
            for command in COMMANDS:
                tenth, full = (try_command(options.pleat, command, paths[n], n) for n in paths)
                memory = full.mebibytes / tenth.mebibytes
                time = full.seconds / max(tenth.seconds, FLOOR_SECONDS)
                is_steep = max(time, memory) > MOST_GROWTH
                steep_count += is_steep
                print(f"{make.__name__:10}{size:9,}  {command:16}{full.seconds:9.3f}"
                      f"{full.seconds / tenth.seconds:7.1f}x{full.mebibytes:7.0f}{memory:7.1f}x"
                      + ("  too steep" if is_steep else ""), flush=True)
    return int(steep_count > 0)


if __name__ == "__main__":
    sys.exit(main())
