"""Has `make` build the extension and the command for a wheel. CC and CFLAGS pass through to it."""

import re
import subprocess
import sys
from pathlib import Path
from typing import Any

import setuptools

COMMAND = "build/pleat"
EXTENSION = "build/python/pleat/_core.abi3.so"

BuildExtension: Any = setuptools.Distribution().get_command_class("build_ext")
BuildScripts: Any = setuptools.Distribution().get_command_class("build_scripts")


def make(goal: str, destination: Path) -> None:
    subprocess.run(["make", "BUILD=build", f"PYTHON={sys.executable}", goal], check=True)
    destination.parent.mkdir(parents=True, exist_ok=True)
    # Debugging information would be most of the wheel.
    subprocess.run(["strip", "--strip-debug", goal, "-o", destination], check=True)


class MakeExtension(BuildExtension):
    def build_extension(self, extension: Any) -> None:
        make(EXTENSION, Path(self.get_ext_fullpath(extension.name)))


class MakeCommand(BuildScripts):
    """The command itself is the script, so it starts without Python."""

    def run(self) -> None:
        make(COMMAND, Path(self.build_dir, "pleat"))


def sources() -> list[str]:
    """All that `make` reads, for a source distribution."""
    patterns = ["Makefile", "rules.mk", "tests/*/*.mk", "attrs/**/*.*", "ops/**/*.*"]
    patterns += ["interp/**/*.*", "cli/**/*.[ch]", "cli/*/*.def", "cli/*/*.mk"]
    return sorted(str(path) for pattern in patterns for path in Path().glob(pattern))


setuptools.setup(
    version=re.findall(r'PLEAT_VERSION "(.*)"', Path("interp/pleat.h").read_text())[0],
    ext_modules=[setuptools.Extension("pleat._core", sources(), py_limited_api=True)],
    # There must be one for MakeCommand to be run.
    scripts=["cli/commands/main.c"],
    cmdclass={"build_ext": MakeExtension, "build_scripts": MakeCommand},
    options={"bdist_wheel": {"py_limited_api": "cp311"}},
)
