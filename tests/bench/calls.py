"""calls.py PLEAT: the time of small calls from Python, and of large ones beside the command."""

import subprocess
import sys
import tempfile
import timeit
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

import pleat

ROUNDS = 5

ADD = """
func.func @main(%a: i32, %b: i32) -> i32 {
  %c = arith.addi %a, %b : i32
  return %c : i32
}"""

LAYER = """
!x = tensor<?x?xf32>
func.func @main(%x: !x, %w: !x) -> !x {
  %y = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0] : (!x, !x) -> !x
  %z = stablehlo.abs %y : !x
  return %z : !x
}"""

PRODUCT = """
!x = tensor<?xf32>
func.func @main(%x: !x, %y: !x) -> !x {
  %z = stablehlo.multiply %x, %y : !x
  return %z : !x
}"""

RUNNING_SUM = """
!m = memref<?xf32>
func.func @main(%m: !m, %n: index) -> f32 {
  %zero = arith.constant 0.0 : f32
  %total = affine.for %i = 0 to %n iter_args(%sum = %zero) -> f32 {
    %x = affine.load %m[%i] : !m
    %next = arith.addf %sum, %x : f32
    affine.store %next, %m[%i] : !m
    affine.yield %next : f32
  }
  return %total : f32
}"""


def floats(*shape: int) -> Any:
    return np.random.default_rng(0).random(shape, np.float32)


def best_seconds(action: Callable[[], object], count: int = 1) -> float:
    return min(timeit.repeat(action, number=count, repeat=ROUNDS)) / count


def time_small(name: str, source: str | Path, *args: Any) -> None:
    module = pleat.read(source)
    print(f"{name:44}{best_seconds(lambda: module.run(*args), 2000) * 1e6:8.1f} µs")


def time_large(name: str, text: str, *args: Any) -> None:
    """Each side reads the module too. The command's arrays are in files."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "module.mlir").write_text(text)
        command = [str(Path(sys.argv[1]).resolve()), "run", "module.mlir", "--npy", "result"]
        for number, value in enumerate(args):
            np.save(Path(folder, f"{number}.npy"), value)
            command += ["--arg", f"@{number}.npy"]
        outside = best_seconds(lambda: subprocess.check_output(command, cwd=folder))
    inside = best_seconds(lambda: pleat.read(text).run(*args))
    print(f"{name:44}{inside * 1e3:8.1f} ms, and the command {outside * 1e3:.1f} ms")


def main() -> None:
    others = "".join(ADD.replace("@main", f"@other{number}") for number in range(5000))
    time_small("adding two integers", ADD, 2, 3)
    time_small("the same, among 5,000 functions", ADD + others, 2, 3)
    time_small("gcd.mlir", Path("docs/examples/gcd.mlir"), 270, 192)
    time_small("a layer of 8 by 3 by 64", LAYER, floats(8, 3), floats(3, 64))
    time_small("a running sum of 16 in a memref", RUNNING_SUM, floats(16), 16)
    time_large("a layer of 1,024 by 1,024 by 1,024", LAYER, floats(1024, 1024), floats(1024, 1024))
    time_large("a product of 2^24 elements", PRODUCT, floats(1 << 24), floats(1 << 24))
    time_large("a running sum of 2^24 in a memref", RUNNING_SUM, floats(1 << 24), 1 << 24)


if __name__ == "__main__":
    main()
