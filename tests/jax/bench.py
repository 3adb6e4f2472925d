"""Times `pleat run` beside StableHLO's reference interpreter and XLA's CPU back end.

Start-up is left out on every side. Pleat's time is what one more call of the function adds to its
process; the others are timed inside this one. Each figure is the best of several runs, but for the
reference interpreter's, which runs once.
"""

import argparse
import re
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from compare import sample, tensor_type, verified
from jaxlib.mlir import ir
from jaxlib.mlir.dialects import stablehlo
from programs import convolve, transformer_block

WORKLOADS: dict[str, tuple[Callable[..., Any], list[tuple[int, ...]]]] = {
    "matmul": (jnp.matmul, [(128, 128), (128, 128)]),
    "add": (jnp.add, [(1_000_000,), (1_000_000,)]),
    "reduction": (lambda x: x.sum(1), [(1000, 1000)]),
    "convolution": (convolve, [(1, 32, 32, 8), (3, 3, 8, 16)]),
    "transformer block": (
        transformer_block,
        [(1, 32, 64), (64, 192), (64, 64), (64, 256), (256, 64)],
    ),
}
EXTRA_CALLS = 200


def seconds(job: Callable[[], object], runs: int = 5) -> float:
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return min(times)


def repeated(text: str, inputs: list[Any], result: Any, calls: int) -> str:
    types = [tensor_type(array) for array in inputs]
    names = [f"%p{i}" for i in range(len(inputs))]
    parameters = ", ".join(f"{name}: {type_}" for name, type_ in zip(names, types))
    call = f"call @work({', '.join(names)}) : ({', '.join(types)}) -> {tensor_type(result)}"
    body = "".join(f"%r{i} = {call}\n" for i in range(calls))
    functions = text.replace("@main(", "@work(").rstrip().removesuffix("}")
    return f"{functions}func.func @main({parameters}) {{\n{body}return\n}}\n}}"


def time_pleat(pleat: Path, text: str, inputs: list[Any], result: Any) -> float:
    with tempfile.TemporaryDirectory() as folder:
        for i, array in enumerate(inputs):
            np.save(f"{folder}/{i}.npy", array)
        command = [str(pleat), "run", *(f"--arg=@{folder}/{i}.npy" for i in range(len(inputs)))]

        def process(calls: int) -> float:
            module = repeated(text, inputs, result, calls)
            return seconds(lambda: subprocess.run(command, input=module, text=True, check=True))

        return (process(1 + EXTRA_CALLS) - process(1)) / EXTRA_CALLS


def time_reference(text: str, inputs: list[Any]) -> float:
    module = verified(text)
    with module.context, ir.Location.unknown():
        arguments = [ir.DenseElementsAttr.get(array) for array in inputs]
        return seconds(lambda: stablehlo.eval_module(module, arguments), runs=1)


def report(pleat: Path, name: str) -> None:
    function, shapes = WORKLOADS[name]
    inputs = [sample(shape, np.float32) for shape in shapes]
    lowered = jax.jit(function).lower(*inputs)
    compiling = seconds(lowered.compile, runs=1)
    program, placed = lowered.compile(), jax.device_put(inputs)
    xla = seconds(lambda: program(*placed).block_until_ready(), runs=50)
    ours = time_pleat(pleat, lowered.as_text(), inputs, program(*placed))
    others = [time_reference(lowered.as_text(), inputs), xla, xla + compiling]
    cells = [f"{1000 * other:.2f} ms ({other / ours:.2f}x)" for other in others]
    print(f"| {name} | {1000 * ours:.3f} ms | {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pleat", type=Path, default=Path("build/pleat"))
    parser.add_argument("--only", default="", help="a pattern for the names")
    options = parser.parse_args()
    jax.jit(jnp.negative)(1.0)
    print("| Workload | Pleat | `eval_module` | XLA | XLA with compiling |\n|---|---|---|---|---|")
    for name in filter(re.compile(options.only).search, WORKLOADS):
        report(options.pleat, name)


if __name__ == "__main__":
    main()
