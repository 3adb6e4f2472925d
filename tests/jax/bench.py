"""Times Pleat's Python package beside XLA's CPU back end, both in this process.

Each time is the best of several calls, with the arrays in memory. The first call, in the last two
columns, includes reading the module or compiling it.
"""

import argparse
import re
import time
from collections.abc import Callable
from typing import Any

import gpt
import jax
import jax.numpy as jnp
import numpy as np
import programs
from compare import sample

import pleat

Array = Any
Function = Callable[..., Any]
CALLS = 7


def spec(*shape: int, dtype: Any = np.float32) -> jax.ShapeDtypeStruct:
    return jax.ShapeDtypeStruct(shape, dtype)


def block_specs(batch: int, length: int, width: int, dtype: Any = np.float32) -> list[Any]:
    shapes = [(batch, length, width), (width, 3 * width), (width, width), (width, 4 * width),
              (4 * width, width)]
    return [spec(*shape, dtype=dtype) for shape in shapes]


def dropout(x: Array, seed: Array) -> Array:
    return x * jax.random.bernoulli(jax.random.key(seed), 0.9, x.shape)


def segment_sums(x: Array, segments: Array) -> Array:
    return jax.ops.segment_sum(x, segments % 100, 100)


def recurrence(inputs: Array, weights: Array) -> Array:
    """With larger weights, a difference in the last bit could grow from step to step."""
    return programs.recurrence(inputs, weights / 4)


SEED = spec(dtype=np.int32)
WORKLOADS: dict[str, tuple[Function, list[Any]]] = {
    "A GPT training step": (gpt.step, [gpt.weight_shapes(4, 256, 2000, 128),
                                       spec(4, 128, dtype=np.int32), SEED]),
    "A transformer block": (programs.transformer_block, block_specs(4, 256, 256)),
    "The same in `bf16`": (programs.transformer_block, block_specs(4, 256, 256, jnp.bfloat16)),
    "The same on 32 by 64": (programs.transformer_block, block_specs(1, 32, 64)),
    "A 1024³ matmul": (jnp.matmul, [spec(1024, 1024)] * 2),
    "A convolution": (programs.convolve, [spec(8, 56, 56, 64), spec(3, 3, 64, 64)]),
    "The gradient of pooling": (programs.pooling_gradient, [spec(8, 64, 64, 8), spec(3, 3, 8, 32)]),
    "Softmax": (jax.nn.softmax, [spec(2000, 2000)]),
    "Layer norm": (programs.layer_norm, [spec(4000, 1000)]),
    "Dropout": (dropout, [spec(2000, 1000), SEED]),
    "Sums of segments": (segment_sums, [spec(100_000, 32), spec(100_000, dtype=np.int32)]),
    "Sorting rows": (jnp.sort, [spec(1000, 1000)]),
    "FFT": (jnp.fft.rfft, [spec(500, 4096)]),
    "A scan of 10,000 tiny steps": (recurrence, [spec(10_000, 8), spec(8, 8)]),
    "A scan of 1,000,000": (recurrence, [spec(1_000_000, 8), spec(8, 8)]),
}


def milliseconds(job: Callable[[], object], calls: int = 1) -> float:
    times = []
    for _ in range(calls):
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return 1000 * min(times)


def require_near(found: Array, wanted: Array, name: str) -> None:
    """Long sums cancel, so an error is measured against the largest element."""
    tolerance = float(jnp.finfo(wanted.dtype).eps) ** 0.5 * float(np.abs(wanted).max())
    np.testing.assert_allclose(found.astype(complex), wanted.astype(complex), 0, tolerance,
                               err_msg=name)


def report(name: str, function: Function, specs: list[Any]) -> None:
    inputs = jax.tree.map(lambda leaf: sample(leaf.shape, leaf.dtype), specs)
    placed = jax.device_put(inputs)
    lowered = jax.jit(function).lower(*inputs)
    text = lowered.as_text()
    arrays = jax.tree.leaves(inputs)
    our_first = milliseconds(lambda: pleat.read(text).run(*arrays))
    their_first = milliseconds(lambda: jax.block_until_ready(lowered.compile()(*placed)))

    module, program = pleat.read(text), lowered.compile()
    ours = milliseconds(lambda: module.run(*arrays), CALLS)
    theirs = milliseconds(lambda: jax.block_until_ready(program(*placed)), CALLS)
    found, wanted = jax.tree.leaves(module.run(*arrays)), jax.tree.leaves(program(*placed))
    for our_array, their_array in zip(found, wanted, strict=True):
        require_near(np.asarray(our_array), np.asarray(their_array), name)
    print(f"| {name} | {ours:.2f} ms | {theirs:.2f} ms ({theirs / ours:.2f}x) |",
          f"{our_first:.1f} ms | {their_first:.0f} ms ({their_first / our_first:.1f}x) |",
          flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help="a pattern for the names")
    options = parser.parse_args()
    jax.jit(jnp.negative)(1.0)
    print("| Program | Pleat | XLA | Pleat's first call | XLA's |\n|---|---|---|---|---|")
    for name in filter(re.compile(options.only).search, WORKLOADS):
        report(name, *WORKLOADS[name])


if __name__ == "__main__":
    main()
