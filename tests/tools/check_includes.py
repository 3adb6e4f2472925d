"""Checks that includes between the folders point one way, and that no two types share a name."""

import graphlib
import re
import sys
from pathlib import Path

# A folder may include those that come before it.
ORDER = """
attrs/support attrs/types attrs/number attrs/array attrs/symbolic attrs/lattice attrs/builtin
ops/scalar ops/def ops/ir ops/syntax ops/eval ops/lower ops/kernels ops/common ops/emit
ops/defined ops/dialects
interp/pleat.h interp/executor interp/native interp/solver
interp/relations interp/rewrite interp/api interp/shapes
interp/analysis interp/equivalence interp/debugger
cli/support cli/report cli/repl cli/dap cli/commands cli/install cli/python
""".split()


def folder_of(path: str) -> str:
    return "/".join(path.split("/")[:2])


def dialect_of(path: str) -> str | None:
    parts = path.split("/")
    return parts[2] if folder_of(path) == "ops/dialects" and len(parts) > 3 else None


def fault_of(source: str, header: str) -> str | None:
    if folder_of(source) not in ORDER or folder_of(header) not in ORDER:
        return "one of the two is in no known folder"
    if ORDER.index(folder_of(header)) > ORDER.index(folder_of(source)):
        return "that folder comes later"
    if source.startswith("cli/") and not header.startswith(("cli/", "interp/pleat.h")):
        return "the command is a client of pleat.h alone"
    if dialect_of(header) and not source.startswith("ops/dialects/"):
        return "the core names no dialect"
    return None


def main() -> int:
    faults = []
    type_homes: dict[str, Path] = {}
    dialects: dict[str, set[str]] = {}
    tops = sorted({folder.split("/")[0] for folder in ORDER})
    for path in sorted(path for top in tops for path in Path(top).rglob("*")):
        if path.suffix not in (".c", ".h", ".def"):
            continue
        for name in re.findall(r"^} (\w+);", path.read_text(), re.MULTILINE):
            if type_homes.setdefault(name, path) != path:
                faults.append(f"{path} and {type_homes[name]} both have a type named {name}")
        for header in re.findall(r'^#include "(.*)"', path.read_text(), re.MULTILINE):
            if fault := fault_of(str(path), header):
                faults.append(f"{path} includes {header}, but {fault}")
            user, used = dialect_of(str(path)), dialect_of(header)
            if user and used and user != used:
                dialects.setdefault(user, set()).add(used)
    try:
        graphlib.TopologicalSorter(dialects).prepare()
    except graphlib.CycleError as error:
        faults.append("these dialects include each other: " + ", ".join(error.args[1]))
    for fault in faults:
        print(fault, file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
