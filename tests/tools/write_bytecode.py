"""write_bytecode.py MLIR_OPT_22 MLIR_OPT_19: writes the binary inputs of tests/ir/bytecode again,
from the text beside them. It needs JAX, for the portable artifacts."""

import subprocess
import sys
from pathlib import Path

from jax.interpreters import mlir
from jaxlib.mlir import ir
from jaxlib.mlir.dialects import stablehlo

INPUTS = Path(__file__).resolve().parents[1] / "ir/bytecode/inputs"


def write_bytecode(mlir_opt: str, text: str, name: str, *flags: str) -> None:
    subprocess.run([mlir_opt, "-allow-unregistered-dialect", "-emit-bytecode", *flags,
                    "-o", str(INPUTS / f"{name}.mlirbc")], input=text.encode(), check=True)


def write_artifact(source: str, name: str, version: str) -> None:
    with mlir.make_ir_context():
        module = ir.Module.parse((INPUTS / source).read_text())
        artifact = stablehlo.serialize_portable_artifact(module, version, True)
        (INPUTS / f"{name}.mlirbc").write_bytes(artifact)


def main(latest: str, older: str) -> None:
    program = (INPUTS / "program.mlir").read_text()
    for version in range(7):
        write_bytecode(latest, program, f"program-v{version}", f"-emit-bytecode-version={version}")
    write_bytecode(older, program, "program-mlir19")
    write_bytecode(latest, (INPUTS / "builtin.mlir").read_text(), "builtin")
    write_bytecode(latest, (INPUTS / "llvm.mlir").read_text(), "llvm")
    write_bytecode(latest, "%x = gpu.thread_id x", "gpu")
    write_bytecode(latest, '%x = "arith.constant"() <{value = 1 : i8}> : () -> i16', "invalid",
                   "-mlir-very-unsafe-disable-verifier-on-parsing", "-verify-each=0")
    write_artifact("model.mlir", "model-1.0", "1.0.0")
    write_artifact("model.mlir", "model-1.17", "1.17.0")
    write_artifact("sharded.mlir", "sharded", "1.17.0")


if __name__ == "__main__":
    main(*sys.argv[1:])
