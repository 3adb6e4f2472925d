"""Compares `pleat shapes` with the shapes that JAX finds, and has jaxlib verify what
`pleat fold --arg` prints when all of the extents are given, or only some.

With --time FILE it instead times specialising an export beside jaxlib. The arguments are those of
the first case in the .json file beside it.
"""

import argparse
import json
import random
import re
import subprocess
import timeit
from pathlib import Path
from typing import Any

import jax
import jax.numpy as jnp
from compare import refined_by_jaxlib, verified
from jax import lax
from programs import PROGRAMS, Program

LAYOUT = ("NHWC", "HWIO", "NHWC")
DYNAMIC = r"tensor<[\dx]*\?|real_dynamic_slice|stablehlo\.dynamic_(?!slice|update)|shape_assertion"


def upsample(x: Any, kernel: Any) -> Any:
    return lax.conv_transpose(x, kernel, (2, 3), "SAME", dimension_numbers=LAYOUT)


def downsample(x: Any, kernel: Any) -> Any:
    for stride in (3, 2, 2):
        x = lax.conv_general_dilated(x, kernel, (stride, stride), "SAME", dimension_numbers=LAYOUT)
    return x


def recur(xs: Any, state: Any) -> Any:
    return lax.scan(lambda h, x: (jnp.tanh(h + x), jnp.concatenate([h, x])), state, xs)


def thirds(x: Any) -> Any:
    return x.reshape(x.shape[0], x.shape[1] // 3, 3).sum(2)


MODELS = {
    "transposed convolution": Program(upsample, ("b, h, w, 2", "3, 3, 2, 4")),
    "strided convolutions": Program(downsample, ("b, h, w, 2", "3, 3, 2, 2")),
    "scan": Program(recur, ("t, b, 4", "b, 4")),
    "heads": Program(lambda x: x.reshape(x.shape[0], 4, -1), ("b, 4*k",)),
    "divisible": Program(thirds, ("b, n",), ("3*floordiv(n, 3) == n",)),
    "strides": Program(lambda x: (x[::2], x[1::3], x[::-1], jnp.tile(x, 3)), ("n",)),
    "negative quotient": Program(lambda x: jnp.zeros((x.shape[0] - 9) // 4 + 5), ("n",)),
    **PROGRAMS,
}


def output_of(pleat: Path, text: str, *arguments: str) -> str:
    done = subprocess.run([pleat, *arguments], input=text, text=True, capture_output=True)
    assert done.returncode == 0, done.stderr[:600]
    return done.stdout


def evaluate(extent: object, sizes: dict[str, int]) -> object:
    return eval(str(extent), {"min": min, "max": max}, sizes)


def as_arguments(shapes: list[list[Any]]) -> list[str]:
    return [f"--arg=shape({', '.join(map(str, shape))})" for shape in shapes]


def check(pleat: Path, program: Program) -> None:
    scope = jax.export.SymbolicScope(program.constraints)
    parts = [(shape + ":float32").split(":")[:2] for shape in program.shapes]
    specs = [jax.ShapeDtypeStruct(jax.export.symbolic_shape(s, scope=scope), d) for s, d in parts]
    text = jax.export.export(jax.jit(program.function))(*specs).mlir_module()
    symbolic = as_arguments([list(spec.shape) for spec in specs])
    report = json.loads(output_of(pleat, text, "shapes", "--json", *symbolic))
    for _ in range(3):
        sizes = {name: random.randint(2, 30) for name in "bhkmtw"} | {"n": 3 * random.randint(2, 9)}
        shapes = [[evaluate(extent, sizes) for extent in spec.shape] for spec in specs]
        inputs = [jax.ShapeDtypeStruct(shape, spec.dtype) for shape, spec in zip(shapes, specs)]
        wanted = [list(x.shape) for x in jax.tree.leaves(jax.eval_shape(program.function, *inputs))]
        found = [[evaluate(extent, sizes) for extent in x["dims"]] for x in report["results"]]
        assert found == wanted, f"{report['results']} at {sizes} is not {wanted}"
        static = output_of(pleat, text, "fold", *as_arguments(shapes))
        verified(static)
        assert not re.search(DYNAMIC, static), re.findall(f".*(?:{DYNAMIC}).*", static)[0][:300]
        partial = [[random.choice([extent, "?"]) for extent in shape] for shape in shapes]
        verified(output_of(pleat, text, "fold", *as_arguments(partial)))
    verified(output_of(pleat, text, "fold", *symbolic))


def time_both(pleat: Path, export: Path) -> None:
    types = json.loads(export.with_suffix(".json").read_text())["cases"][0]["args"]
    command = [str(pleat), "fold", str(export), *(f"--arg={type_}" for type_ in types)]
    text = export.read_text()
    ours = min(timeit.repeat(lambda: subprocess.check_output(command), number=1, repeat=20))
    theirs = min(timeit.repeat(lambda: refined_by_jaxlib(text, types), number=1))
    print(f"pleat {ours * 1e3:.1f} ms, jaxlib {theirs * 1e3:.1f} ms: {theirs / ours:.1f}x")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pleat", type=Path, required=True)
    parser.add_argument("--time", type=Path, metavar="FILE")
    options = parser.parse_args()
    if options.time:
        time_both(options.pleat, options.time)
        return 0
    random.seed(1)
    failures = 0
    for name, program in MODELS.items():
        try:
            check(options.pleat, program)
        except Exception as error:  # One model's failure should not hide the next one's.
            failures += 1
            print(f"{name}: {str(error)[:800]}")
    print(f"{len(MODELS) - failures} of {len(MODELS)} models agree")
    return failures > 0


if __name__ == "__main__":
    raise SystemExit(main())
