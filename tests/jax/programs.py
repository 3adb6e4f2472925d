"""JAX programs with symbolic shapes, for comparing Pleat with JAX."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import jax
import jax.numpy as jnp
from jax import lax
from jax.scipy import special

Array = Any


@dataclass(frozen=True)
class Program:
    """`shapes` has one entry for each argument, with a dtype after a colon unless it is float32."""

    function: Callable[..., Any]
    shapes: tuple[str, ...]
    constraints: tuple[str, ...] = ()


def layer_norm(x: Array) -> Array:
    x = x - x.mean(-1, keepdims=True)
    return x * lax.rsqrt((x * x).mean(-1, keepdims=True) + 1e-5)


def transformer_block(x: Array, mixing: Array, output: Array, up: Array, down: Array) -> Array:
    batch, length, width = x.shape
    heads = (layer_norm(x) @ mixing).reshape(batch, length, 3, 4, width // 4)
    scores = jnp.einsum("bqhd,bkhd->bhqk", heads[:, :, 0], heads[:, :, 1]) / width
    weights = jax.nn.softmax(jnp.where(jnp.tri(length, dtype=bool), scores, -1e9))
    x = x + jnp.einsum("bhqk,bkhd->bqhd", weights, heads[:, :, 2]).reshape(x.shape) @ output
    return x + jax.nn.gelu(layer_norm(x) @ up) @ down


def convolve(image: Array, filters: Array) -> Array:
    layout = ("NHWC", "HWIO", "NHWC")
    return lax.conv_general_dilated(image, filters, (1, 1), "SAME", dimension_numbers=layout)


def pooling_gradient(image: Array, filters: Array) -> Array:
    def loss(weights: Array) -> Array:
        window = (1, 2, 2, 1)
        features = convolve(image, weights)
        return lax.reduce_window(features, -jnp.inf, lax.max, window, window, "VALID").sum()

    return jax.grad(loss)(filters)


def recurrence(inputs: Array, weights: Array) -> Array:
    def step(state: Array, row: Array) -> tuple[Array, Array]:
        state = jnp.tanh(state @ weights + row)
        return state, state.sum()

    return lax.scan(step, jnp.zeros(8, jnp.float32), inputs)


def branches(x: Array, index: Array) -> Array:
    chosen = lax.switch(index % 3, [jnp.sin, jnp.cos, jnp.negative], x)
    return lax.cond(chosen[0] > 0, jnp.exp, jnp.abs, chosen)


def windows(x: Array, start: Array) -> Array:
    part = lax.dynamic_slice(x, (start, start), (2, x.shape[1] - 1))
    padded = lax.pad(x, jnp.float32(2), [(-1, x.shape[1], 1), (2, -1, 0)])
    return part, lax.dynamic_update_slice(x, -part, (start, start)), padded, x[::-2, 1:]


def integers(a: Array, b: Array) -> Array:
    small = b % 40
    shifts = (lax.shift_left, lax.shift_right_arithmetic, lax.shift_right_logical)
    return (
        *(shift(a, small) for shift in shifts),
        *(lax.div(a, small), lax.rem(a, small), a // b, ~a, a**3, jnp.sign(a), lax.clz(a)),
        *(lax.population_count(a), a.view(jnp.uint8), jnp.clip(a, 3, 50), jnp.cumsum(a)),
    )


def special_functions(x: Array) -> Array:
    size = jnp.abs(x) + 0.1
    return (
        *(special.erfinv(jnp.tanh(x)), special.gammaln(9 * x), special.digamma(9 * x)),
        *(special.i1e(30 * x), special.zeta(size + 1, size), special.polygamma(3, size)),
        *(special.erf(x), special.erfc(x), jnp.nextafter(x, size), jnp.square(x)),
    )


def complex_functions(z: Array) -> Array:
    names = "arcsin arccos arctan arcsinh arccosh arctanh sinh cosh tan sqrt log1p expm1 conj abs"
    return (*(getattr(jnp, name)(z) for name in names.split()), z**z, z / (z + 1), jnp.sign(z))


def narrow_floats(x: Array) -> Array:
    formats = (jnp.float16, jnp.bfloat16, jnp.float8_e4m3fn, jnp.float8_e5m2, jnp.int8, jnp.uint8)
    rounded = [(100 * x).astype(format_).astype(jnp.float32) for format_ in formats]
    return (*rounded, lax.reduce_precision(x, 3, 2), lax.round(3 * x), jnp.isfinite(1 / x))


def indexing(table: Array, rows: Array) -> Array:
    rows = rows % table.shape[0]
    return table[rows], table.at[rows].add(1.0), jnp.argsort(table, 0), lax.top_k(table, 2)


def solvers(matrix: Array, signal: Array) -> Array:
    return jnp.fft.irfft(jnp.fft.rfft(signal) ** 2), jnp.fft.fft(matrix), jnp.triu(matrix).T


def random_numbers(seed: Array) -> Array:
    key = jax.random.key(seed)
    return jax.random.bits(key, (5,), jnp.uint32), jax.random.normal(key, (3, 4), jnp.float32)


PROGRAMS = {
    "transformer_block": Program(
        transformer_block, ("b, t, 16", "16, 48", "16, 16", "16, 64", "64, 16")
    ),
    "convolution": Program(convolve, ("b, h, w, 3", "3, 3, 3, 4")),
    "pooling_gradient": Program(pooling_gradient, ("b, 6, 8, 3", "3, 3, 3, 4")),
    "recurrence": Program(recurrence, ("t, 8", "8, 8")),
    "branches": Program(branches, ("n", ":int32")),
    "windows": Program(windows, ("m, n", ":int32"), ("m >= 2", "n >= 2")),
    "integers": Program(integers, ("64:int32", "64:int32")),
    "special_functions": Program(special_functions, ("200:float64",)),
    "complex_functions": Program(complex_functions, ("n:complex128",)),
    "narrow_floats": Program(narrow_floats, ("500",)),
    "indexing": Program(indexing, ("n, 4", "k:int32")),
    "solvers": Program(solvers, ("6, 5", "b, 12")),
    "random_numbers": Program(random_numbers, (":int32",)),
}
