"""Compares `pleat run` with JAX on random inputs, and has jaxlib verify what Pleat prints.

With no files it takes the programs in programs.py. A file is an export with symbolic shapes, and
beside it a .json file whose "cases" each have the argument types in "args".
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import jax
import numpy as np
from jax._src.interpreters import mlir
from jax.extend import backend
from jaxlib.mlir import ir
from programs import PROGRAMS, Program

Array = Any
DTYPES = {"f32": np.float32, "bf16": jax.numpy.bfloat16, "i32": np.int32}
random = np.random.default_rng(1)


def sample(shape: tuple[int, ...], dtype: Any) -> Array:
    kind = np.dtype(dtype).kind
    if kind in "iu":
        return random.integers(-99, 100, shape).astype(dtype)
    numbers = random.normal(size=shape) + (1j * random.normal(size=shape) if kind == "c" else 0)
    return np.asarray(numbers / 2).astype(dtype)


def verified(text: str) -> Any:
    module = ir.Module.parse(text, mlir.make_ir_context())
    module.operation.verify()
    return module


def run_in_xla(text: str, inputs: list[Array]) -> list[Array]:
    """The shapes of the module's arguments are static."""
    client = backend.get_backend("cpu")
    device = client.devices()[0]
    program = client.compile_and_load(text, [device], backend.get_compile_options(1, 1))
    return [np.asarray(x) for x in program.execute([jax.device_put(x) for x in inputs])]


def refined_by_jaxlib(text: str, types: list[str]) -> str:
    """Puts the entry behind one that takes these types, as JAX does to call an export."""
    module = verified(text)
    with module.context:
        signature = ir.SymbolTable(module.operation)["main"].type
        functions = str(module).replace("public @main(", "private @entry(").rstrip()
        results = ", ".join(map(str, signature.results))
        lines = [
            f"%x{i} = stablehlo.convert %p{i} : ({static}) -> {dynamic}"
            for i, (static, dynamic) in enumerate(zip(types, signature.inputs))
        ]
        returned = ", ".join(f"%y{i}" for i in range(len(signature.results)))
        passed = ", ".join(f"%x{i}" for i in range(len(types)))
        lines.append(f"{returned} = call @entry({passed}) : {signature}")
    parameters = ", ".join(f"%p{i}: {type_}" for i, type_ in enumerate(types))
    lines = [f"func.func @main({parameters}) -> ({results}) {{", *lines]
    lines.append(f"return {returned} : {results} }} }}")
    whole = verified(functions.removesuffix("}") + "\n".join(lines))
    return str(mlir.refine_polymorphic_shapes(whole))


def require_agreement(found: Array, wanted: Array, name: str) -> None:
    if found.dtype.kind == "V":
        found = found.view(wanted.dtype)
    assert (found.shape, found.dtype) == (wanted.shape, wanted.dtype), name
    if wanted.dtype.kind in "biu":
        np.testing.assert_array_equal(found, wanted, name)
        return
    tolerance = float(jax.numpy.finfo(wanted.dtype).eps) ** 0.5
    found, wanted = found.astype(complex), wanted.astype(complex)
    np.testing.assert_allclose(found, wanted, tolerance, tolerance, err_msg=name)


class Checker:
    def __init__(self, pleat: Path, folder: Path) -> None:
        self.pleat, self.folder = pleat, folder

    def command(self, text: str, *arguments: str) -> str:
        done = subprocess.run([self.pleat, *arguments], input=text, text=True, capture_output=True)
        assert done.returncode == 0, done.stderr[:600]
        return done.stdout

    def run(self, text: str, inputs: list[Array], wanted: list[Array]) -> None:
        for i, array in enumerate(inputs):
            np.save(self.folder / f"in{i}.npy", array)
        files = [f"--arg=@{self.folder}/in{i}.npy" for i in range(len(inputs))]
        self.command(text, "run", *files, f"--npy={self.folder}/out")
        for i, array in enumerate(map(np.asarray, wanted)):
            require_agreement(np.load(self.folder / f"out{i}.npy"), array, f"result {i}")

    def check(self, text: str, inputs: list[Array], types: list[str], wanted: list[Array]) -> None:
        self.run(text, inputs, wanted)
        verified(self.command(text, "fmt", "--locations"))
        verified(self.command(text, "fmt", "--generic"))
        arguments = [f"--arg={type_}" for type_ in types]
        for folded in (self.command(text, "fold"), self.command(text, "fold", *arguments)):
            verified(folded)
            self.run(folded, inputs, wanted)


Case = tuple[str, list[Array], list[str], list[Array]]


def tensor_type(array: Array) -> str:
    with mlir.make_ir_context(), ir.Location.unknown():
        return str(ir.RankedTensorType.get(array.shape, mlir.dtype_to_ir_type(array.dtype)))


def program_cases(program: Program) -> Iterator[Case]:
    scope = jax.export.SymbolicScope(program.constraints)
    parts = [(shape + ":float32").split(":")[:2] for shape in program.shapes]
    specs = [jax.ShapeDtypeStruct(jax.export.symbolic_shape(s, scope=scope), d) for s, d in parts]
    text = jax.export.export(jax.jit(program.function))(*specs).mlir_module()
    for _ in range(2):
        sizes = {name: int(random.integers(2, 9)) for name in "bhkmntw"}
        shapes = [tuple(sizes.get(str(extent), extent) for extent in spec.shape) for spec in specs]
        inputs = [sample(shape, spec.dtype) for shape, spec in zip(shapes, specs)]
        wanted = jax.tree.leaves(jax.jit(program.function)(*inputs))
        yield text, inputs, [tensor_type(array) for array in inputs], wanted


def file_cases(path: Path, most_elements: int = 1 << 22) -> Iterator[Case]:
    text = path.read_text()
    for case in json.loads(path.with_suffix(".json").read_text())["cases"]:
        shapes = [tuple(map(int, re.findall(r"(\d+)x", type_))) for type_ in case["args"]]
        if max(np.prod(shape) for shape in shapes) > most_elements:
            continue
        dtypes = [DTYPES[re.split("[x<]", type_)[-1].rstrip(">")] for type_ in case["args"]]
        inputs = [sample(shape, dtype) for shape, dtype in zip(shapes, dtypes)]
        yield text, inputs, case["args"], run_in_xla(refined_by_jaxlib(text, case["args"]), inputs)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pleat", type=Path, default=Path("build/pleat"))
    parser.add_argument("--only", default="", help="a pattern for the names")
    parser.add_argument("files", type=Path, nargs="*")
    options = parser.parse_args()
    jax.config.update("jax_enable_x64", True)
    suites = {path.stem: file_cases(path) for path in options.files}
    suites = suites or {name: program_cases(program) for name, program in PROGRAMS.items()}
    failures = 0
    with tempfile.TemporaryDirectory() as folder:
        checker = Checker(options.pleat, Path(folder))
        for name in filter(re.compile(options.only).search, suites):
            try:
                count = 0
                for count, case in enumerate(suites[name], 1):
                    checker.check(*case)
                print(f"{name}: {count} cases agree", flush=True)
            except (AssertionError, ir.MLIRError) as error:
                failures += 1
                print(f"{name}: FAILED: {str(error)[:1000]}", flush=True)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
