"""Runs the RUN lines of each file here, with `pleat` and LLVM's test tools on the path."""

import os
from pathlib import Path

import lit.formats

config.name = "pleat"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".mlir", ".test"]
config.excludes = ["inputs"]
config.test_source_root = os.path.dirname(__file__)
config.test_exec_root = os.path.join(lit_config.params["build"], "lit")
config.substitutions.append(("%python", lit_config.params.get("python", "/usr/bin/python3")))
config.substitutions.append(("%root", os.path.dirname(os.path.dirname(config.test_source_root))))


def emulated(build: str, emulator: str) -> str:
    """A folder of scripts that run the built commands under an emulator."""
    folder = Path(build, "emulated")
    folder.mkdir(exist_ok=True)
    for name in ["pleat", "pleat-starved"]:
        script = folder / name
        script.write_text(f'#!/bin/sh\nexec {emulator} "{build}/{name}" "$@"\n')
        script.chmod(0o755)
    return str(folder)


commands = lit_config.params["build"]
if lit_config.params.get("emulator"):
    commands = emulated(commands, lit_config.params["emulator"])
    config.environment["EMULATED"] = "1"
else:
    config.available_features.add("native")
config.environment["PLEAT_CC"] = lit_config.params.get("cc", "cc")
config.environment["PATH"] = os.pathsep.join(
    [
        commands,
        os.path.join(config.test_source_root, "inputs"),
        lit_config.params["llvm_bin"],
        os.environ["PATH"],
    ]
)
