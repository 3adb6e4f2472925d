"""Prints a patch embedding, exported for any batch of images whose sides are multiples of 16."""

import jax
import jax.numpy as jnp


def embed(image: jax.Array, weights: jax.Array) -> jax.Array:
    b, h, w, c = image.shape
    patches = image.reshape(b, h // 16, 16, w // 16, 16, c).swapaxes(2, 3)
    tokens = patches.reshape(b, (h // 16) * (w // 16), 16 * 16 * c) @ weights
    return jnp.concatenate([jnp.zeros((b, 1, 64)), tokens], axis=1)


jax.config.update("jax_traceback_in_locations_limit", 0)
image = jax.ShapeDtypeStruct(jax.export.symbolic_shape("b, 16*p, 16*q, 3"), jnp.float32)
weights = jax.ShapeDtypeStruct((768, 64), jnp.float32)
print(jax.export.export(jax.jit(embed))(image, weights).mlir_module(), end="")
