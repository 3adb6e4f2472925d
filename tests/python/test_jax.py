import importlib.util
import pickle
import unittest.mock

import numpy as np

import pleat
from programs import Case

if not importlib.util.find_spec("jax"):
    raise unittest.SkipTest("needs JAX")

import jax
import jax.numpy as jnp


def both_forms(function, *args, **kwargs):
    jitted = jax.jit(function)
    sources = jitted.lower(*args, **kwargs), jax.export.export(jitted)(*args, **kwargs)
    return [pleat.read(source) for source in sources]


def step(weights, unused, x, *, rate):
    gradient = jax.grad(lambda w: jnp.sum(jnp.tanh(x @ w["kernel"] + w["bias"])))(weights)
    return {"new": jax.tree.map(lambda w, g: w - rate * g, weights, gradient), "none": None}


WEIGHTS = {"kernel": np.linspace(-1, 1, 12).reshape(3, 4), "bias": jnp.ones(4)}
X = np.ones((2, 3), np.float32)


class Trees(Case):
    def test_pytrees_go_in_and_out(self):
        expected = step(WEIGHTS, [1, 2], X, rate=0.5)
        for module in both_forms(step, WEIGHTS, [1, 2], X, rate=0.5):
            for same in [module, module.fold(), pickle.loads(pickle.dumps(module))]:
                result = same.run(WEIGHTS, [1, 2], X, rate=0.5)
                jax.tree.map(lambda a, b: np.testing.assert_allclose(a, b, 1e-5), result, expected)
            self.assert_refused("argument 0 does not have", module.run, [X], [1, 2], X, rate=0.5)
            self.assert_refused("no argument is given", module.run, WEIGHTS, [1, 2], X)
            self.assert_refused("keyword 'pace'", module.run, WEIGHTS, [1, 2], X, pace=1)

    def test_symbolic_shapes_and_several_platforms(self):
        abstract = jax.ShapeDtypeStruct(jax.export.symbolic_shape("b, 3"), jnp.float32)
        export = jax.export.export(jax.jit(lambda w, x: x @ w["kernel"]), platforms=["tpu", "cpu"])
        module = pleat.read(export(WEIGHTS, abstract))
        self.assertEqual(module.shapes(None, abstract).results[0].dims, ["b", 4])
        self.assertNotIn("?", str(module.fold({"kernel": None, "bias": None}, "shape(8, 3)")))
        np.testing.assert_allclose(module.run(WEIGHTS, X), X @ WEIGHTS["kernel"], atol=1e-6)

    def test_keys_and_small_types(self):
        def draw(key, narrow, half):
            key, other = jax.random.split(key)
            return key, jax.random.bits(other, (3,)), narrow + narrow, half * 2

        args = jax.random.key(7), jnp.array([3, -2], jnp.int4), jnp.array([1.5], jnp.bfloat16)
        key, *expected = draw(*args)
        for module in both_forms(draw, *args):
            own_key, *results = module.run(*args)
            self.assertTrue(own_key == key)
            for result, wanted in zip(results, expected, strict=True):
                self.assert_same(result, np.asarray(wanted))

    def test_tokens_are_left_out(self):
        def noisy(x):
            jax.debug.callback(lambda: None, ordered=True)
            return x + 1

        module = pleat.read(jax.jit(noisy).lower(1))
        with unittest.mock.patch("sys.stdout"):
            self.assertEqual(module.run(1), 2)

    def test_a_module_of_the_bindings_is_read(self):
        module = pleat.read(jax.jit(jnp.negative).lower(X).compiler_ir())
        self.assert_same(module.run(X), -X)
