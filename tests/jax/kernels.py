"""Compares StableHLO's contractions, windows, gathers and the like with XLA, on random attributes.

Each generator gives a function and its inputs. It is lowered as for a TPU, where JAX calls no
library, and the expected results come from running the function on the CPU.
"""

import argparse
import re
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from compare import Checker, random, sample, tensor_type
from jax import lax
from jaxlib.mlir import ir

Array = Any
Trial = tuple[Callable[..., Any], list[Array]]


def between(low: int, high: int, count: int) -> tuple[int, ...]:
    return tuple(int(number) for number in random.integers(low, high + 1, count))


def one_of(*choices: Any) -> Any:
    return choices[random.integers(len(choices))]


def shuffled(count: int) -> tuple[int, ...]:
    return tuple(int(axis) for axis in random.permutation(count))


def paddings(low: int, high: int, count: int) -> list[tuple[int, int]]:
    return list(zip(between(low, high, count), between(low, high, count)))


def laid_out(shape: tuple[int, ...], layout: tuple[int, ...], dtype: Any) -> Array:
    """Axis `layout[i]` of the array has the extent `shape[i]`."""
    return sample(tuple(shape[i] for i in np.argsort(layout)), dtype)


def dot() -> Trial:
    batch, summed, rows, columns = (between(1, 5, one_of(0, 1, 2)) for _ in range(4))
    shapes = [batch + summed + rows, batch + summed + columns]
    layouts = [shuffled(len(shape)) for shape in shapes]
    numbers = (
        tuple(layout[len(batch):len(batch + summed)] for layout in layouts),
        tuple(layout[:len(batch)] for layout in layouts),
    )
    dtype = one_of(np.float32, np.float16, np.int8, np.uint64, np.complex64)
    inputs = [laid_out(shape, layout, dtype) for shape, layout in zip(shapes, layouts)]
    return partial(lax.dot_general, dimension_numbers=numbers), inputs


def convolution() -> Trial:
    """With groups and negative padding together, XLA's own results are wrong."""
    rank = one_of(1, 2, 3)
    by_feature, by_batch = one_of((1, 1), (2, 1), (3, 1), (1, 2))
    batch, features, outputs = between(1, 3, 3)
    layouts = lax.ConvDimensionNumbers(*(shuffled(rank + 2) for _ in range(3)))
    image = (batch * by_batch, features * by_feature, *between(3, 6, rank))
    filters = (outputs * by_feature * by_batch, features, *between(1, 3, rank))
    function = partial(
        lax.conv_general_dilated,
        window_strides=between(1, 3, rank),
        padding=paddings(-1 if by_feature == by_batch else 0, 3, rank),
        lhs_dilation=between(1, 2, rank),
        rhs_dilation=between(1, 2, rank),
        dimension_numbers=layouts,
        feature_group_count=by_feature,
        batch_group_count=by_batch,
    )
    dtype = one_of(np.float32, np.int32)
    return function, [laid_out(image, layouts[0], dtype), laid_out(filters, layouts[1], dtype)]


def reduction() -> Trial:
    axes = shuffled(3)[:one_of(1, 2, 3)]
    x = sample(between(1, 9, 3), one_of(np.float64, np.int16))
    return lambda x: (x.sum(axes), x.max(axes), (x > 0).any(axes), x.argmin(axes[0])), [x]


def windows() -> Trial:
    sizes, strides, padding = between(1, 3, 2), between(1, 3, 2), paddings(0, 2, 2)
    dilations = between(1, 2, 2), between(1, 2, 2)

    def pooled(x: Array) -> Array:
        return lax.reduce_window(x, -jnp.inf, lax.max, sizes, strides, padding).clip(-9).sum()

    def function(x: Array) -> Array:
        sums = lax.reduce_window(x, 0.0, lax.add, sizes, strides, padding, *dilations)
        return sums, jax.grad(pooled)(x)

    return function, [sample(between(3, 8, 2), np.float64)]


def indexing() -> Trial:
    """Batching axes come of `vmap`. Some indices are out of bounds."""
    axes, sizes = between(0, 1, 2), between(1, 3, 2)

    def function(x: Array, rows: Array) -> Array:
        part = lax.dynamic_slice(x, (rows[0], rows[1]), sizes)
        picked = x.at[:, rows].get(mode="clip")
        return part, picked, x.at[:, rows].add(picked), x.at[rows[0]].set(x[0] + 1)

    x = sample((3, 3, one_of(3, 7, 20)), one_of(np.float32, np.int8))
    return jax.vmap(function, axes), [x, random.integers(-4, 9, (3, 3))]


def sorting() -> Trial:
    axis, k = between(0, 1, 1)[0], one_of(0, 1, 3, 4)
    keys = sample(between(4, 20, 2), one_of(np.float32, np.uint8, np.int64))
    return lambda x: (jnp.argsort(x // 8, axis), lax.top_k(x // 8, k)), [keys]


def transforms() -> Trial:
    lengths = (*between(1, 5, one_of(0, 1, 2)), one_of(1, 6, 7, 16, 45, 67, 134))
    axes = range(1, len(lengths) + 1)

    def function(x: Array) -> Array:
        spectrum = jnp.fft.rfftn(x, axes=axes)
        back = jnp.fft.irfftn(spectrum, lengths, axes)
        return spectrum, back, jnp.fft.fftn(x, axes=axes), jnp.fft.ifftn(spectrum, axes=axes)

    return function, [sample((2, *lengths), np.float32)]


def solvers() -> Trial:
    flags = ("left_side", "lower", "transpose_a", "conjugate_a", "unit_diagonal")
    chosen = {flag: one_of(False, True) for flag in flags}
    dtype = one_of(np.float32, np.float64, np.complex64)
    a = sample((2, 4, 4), dtype)
    b = sample((2, 4, 3) if chosen["left_side"] else (2, 3, 4), dtype)
    definite = a @ a.conj().mT + np.eye(4, dtype=dtype)

    def function(a: Array, b: Array, definite: Array) -> Array:
        return lax.linalg.triangular_solve(a, b, **chosen), jnp.linalg.cholesky(definite)

    return function, [a + 2 * np.eye(4, dtype=dtype), b, definite]


def random_bits() -> Trial:
    function = partial(
        lax.rng_bit_generator,
        shape=between(1, 5, one_of(0, 1, 2, 3)),
        dtype=one_of(np.uint8, np.uint16, np.uint32, np.uint64),
        algorithm=one_of(*lax.RandomAlgorithm),
    )
    return function, [random.integers(0, 2**64, 2, np.uint64)]


def ragged_dot() -> Trial:
    def function(rows: Array, weights: Array, sizes: Array) -> Array:
        product, backwards = jax.vjp(lambda w: lax.ragged_dot(rows, w, sizes), weights)
        return product, backwards(product)

    sizes = np.array(between(0, 3, 3), np.int32)
    return function, [sample((9, 4), np.float32), sample((3, 4, 2), np.float32), sizes]


GENERATORS = [
    dot, convolution, reduction, windows, indexing, sorting, transforms, solvers, random_bits,
    ragged_dot,
]


def check(checker: Checker, function: Callable[..., Any], inputs: list[Array]) -> None:
    compiled = jax.jit(function, keep_unused=True)
    text = compiled.trace(*inputs).lower(lowering_platforms=("tpu",)).as_text()
    wanted = jax.tree.leaves(compiled(*inputs))
    try:
        checker.check(text, inputs, [tensor_type(array) for array in inputs], wanted)
    except (AssertionError, ir.MLIRError) as error:
        raise AssertionError(f"{error}\n{text}") from error


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pleat", type=Path, default=Path("build/pleat"))
    parser.add_argument("--only", default="", help="a pattern for the names")
    parser.add_argument("--trials", type=int, default=12)
    options = parser.parse_args()
    jax.config.update("jax_enable_x64", True)
    failures = 0
    with tempfile.TemporaryDirectory() as folder:
        for generator in (g for g in GENERATORS if re.search(options.only, g.__name__)):
            try:
                for _ in range(options.trials):
                    check(Checker(options.pleat, Path(folder)), *generator())
                print(f"{generator.__name__}: {options.trials} cases agree", flush=True)
            except AssertionError as error:
                failures += 1
                print(f"{generator.__name__}: FAILED: {str(error)[:3000]}", flush=True)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
