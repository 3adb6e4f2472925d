"""A training step whose loss is finite, and whose gradient is not."""

from typing import Any

import jax
import jax.numpy as jnp


def normalise(rows: Any) -> Any:
    lengths = jnp.sqrt(jnp.sum(rows * rows, axis=1, keepdims=True))
    return rows / (lengths + 1e-6)


def loss(weights: Any, x: Any, labels: Any) -> Any:
    hidden = normalise(jnp.maximum(x @ weights["hidden"], 0))
    scores = jax.nn.log_softmax(hidden @ weights["output"])
    return -jnp.take_along_axis(scores, labels[:, None], axis=1).mean()


step = jax.jit(jax.value_and_grad(loss))
