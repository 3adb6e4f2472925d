#!/usr/bin/env python3
"""Compares the bounds of `pleat analyze` with those of `mlir-opt -int-range-optimizations`.

Each module is printed in generic form, and a probe is put after every integer value. For mlir-opt
the probe is `test.reflect_bounds`, so it needs a build with the test dialect. For Pleat it is an op
that forwards the value, and the test dialect's ops that give bounds are spelled out in `arith`.
"""

from __future__ import annotations

import argparse
import json
import re
import subprocess
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

SEPARATOR = "\n// -----\n"
GENERIC = ["-allow-unregistered-dialect", "-mlir-disable-threading", "-mlir-print-op-generic",
           "-mlir-print-local-scope", "-split-input-file"]
INTEGERS = re.compile(r"(?:vector<(?:\[?\d+\]?x)*)?(?:i([1-9]\d*)|index)>?")
BOUND = re.compile(r"\b([su]m(?:in|ax)) = (-?\d+|true|false)")
TEST_OP = re.compile(r'^\s*(%\w+) = "test\.(with_bounds|reflect_bounds|increment)"'
                     r"\((.*?)\)(.*) : \(.*\) -> (.*)$", re.MULTILINE)
# Ops that have bounds in MLIR, and are opaque to Pleat.
FOREIGN = re.compile(r'"(gpu\.|nvvm\.|llvm\.mlir\.|spirv\.Constant|tosa\.const|'
                     r'test\.(with_bounds_region|constant))')

Value = dict[str, Any]


class Bounds(NamedTuple):
    smin: int
    smax: int
    umin: int
    umax: int

    def within(self, other: Bounds) -> bool:
        return (other.smin <= self.smin and self.smax <= other.smax
                and other.umin <= self.umin and self.umax <= other.umax)


def output_of(command: list[str], text: str) -> str:
    try:
        return subprocess.run(command, input=text, capture_output=True, text=True,
                              errors="replace", timeout=10).stdout
    except subprocess.TimeoutExpired:
        return ""


def through_peer(command: list[str], texts: list[str]) -> list[str]:
    """One output for each text: empty where the peer rejects it, or crashes on it."""
    outputs = re.split(r"^// -----\n", output_of(command, SEPARATOR.join(texts)), flags=re.M)
    if len(outputs) == len(texts):
        return outputs
    if len(texts) <= 1:
        return [""] * len(texts)
    half = len(texts) // 2
    return through_peer(command, texts[:half]) + through_peer(command, texts[half:])


def values_of(pleat: str, text: str) -> list[Value]:
    answer = output_of([pleat, "analyze", "--json", "--index-bits=64"], text)
    return list(json.loads(answer)["values"]) if answer else []


def end_of_definition(lines: list[str], line: int) -> int:
    """The last line of the op or the block label that starts on this one."""
    indent = re.match(" *", lines[line])
    closing = (indent.group() if indent else "") + "})"
    if not lines[line].endswith("({"):
        return line
    return next(i for i in range(line, len(lines)) if lines[i].startswith(closing))


def with_probes(text: str, values: list[Value], probe: Callable[[int, str, str], str]) -> str:
    lines = text.split("\n")
    probed = list(lines)
    for number, value in enumerate(values):
        end = end_of_definition(lines, value["line"] - 1)
        probed[end] += f"\n%probe{number} = {probe(number, value['name'], value['type'])}"
    return "\n".join(probed)


def peer_probe(number: int, name: str, type_: str) -> str:
    return f'"test.reflect_bounds"({name}) {{probe = {number}}} : ({type_}) -> {type_}'


def own_probe(number: int, name: str, type_: str) -> str:
    return f"arith.ori {name}, {name} : {type_}"


def written_bounds(attributes: str) -> dict[str, int]:
    truths = {"true": "1", "false": "0"}
    return {key: int(truths.get(text, text)) for key, text in BOUND.findall(attributes)}


def in_arith(match: re.Match[str]) -> str:
    result, op, operand, attributes, type_ = match.groups()
    name = "%in" + result[1:]

    def apply(step: str, to: str, source: str, number: int, flags: str = "") -> str:
        literal = f"dense<{number}>" if "<" in type_ else str(number)
        return (f"{name}{step}c = arith.constant {literal} : {type_}\n"
                f"{to} = arith.{step} {source}, {name}{step}c {flags} : {type_}\n")

    if op == "reflect_bounds":
        return f"{result} = {own_probe(0, operand, type_)}"
    if op == "increment":
        return apply("addi", result, operand, 1, "overflow<nsw, nuw>")
    bounds = written_bounds(attributes)
    return (f'{name} = "any.value"() : () -> {type_}\n'
            + apply("maxsi", name + "a", name, bounds["smin"])
            + apply("minsi", name + "b", name + "a", bounds["smax"])
            + apply("maxui", name + "c", name + "b", bounds["umin"])
            + apply("minui", result, name + "c", bounds["umax"]))


def peer_bounds(output: str, values: list[Value]) -> dict[int, Bounds]:
    found = {}
    for line in output.split("\n"):
        probe, bounds = re.search(r"\{probe = (\d+)", line), written_bounds(line)
        if not probe or len(bounds) != 4:
            continue
        integers = INTEGERS.fullmatch(values[int(probe[1])]["type"])
        size = 1 << int(integers and integers[1] or 64)
        smin, smax = ((bounds[key] + size // 2) % size - size // 2 for key in ("smin", "smax"))
        found[int(probe[1])] = Bounds(smin, smax, bounds["umin"] % size, bounds["umax"] % size)
    return found


def compare_module(pleat: str, text: str, values: list[Value],
                   theirs: dict[int, Bounds]) -> Iterator[tuple[str, str]]:
    own = values_of(pleat, TEST_OP.sub(in_arith, with_probes(text, values, own_probe)))
    for probe in own:
        number = int(probe["name"][6:]) if probe["name"].startswith("%probe") else -1
        if number not in theirs:
            continue
        ours = Bounds(*(int(probe[key]) for key in Bounds._fields))
        if not probe["reachable"] or "poison" in (probe["constant"] or ""):
            verdict = "tighter"
        elif ours == theirs[number]:
            verdict = "equal"
        else:
            verdict = "tighter" if ours.within(theirs[number]) else "looser"
        definition = text.split("\n")[values[number]["line"] - 1].strip()[:150]
        yield verdict, (f"@{probe['function']} {values[number]['name']}: {definition}\n"
                        f"    Pleat {tuple(ours)}\n    peer  {tuple(theirs[number])}")


def compare_file(path: Path, pleat: str, peer: str, counts: Counter[str]) -> None:
    parts = re.split(r"^\s*// -----\s*$", path.read_text(errors="replace"), flags=re.M)
    texts = [text for text in through_peer([peer, *GENERIC], parts)
             if text and not FOREIGN.search(text)]
    values = [[value for value in values_of(pleat, text) if INTEGERS.fullmatch(value["type"])]
              for text in texts]
    probed = [with_probes(text, found, peer_probe) for text, found in zip(texts, values)]
    outputs = through_peer([peer, *GENERIC, "-int-range-optimizations"], probed)
    for text, found, output in zip(texts, values, outputs):
        theirs = peer_bounds(output, found)
        verdicts = list(compare_module(pleat, text, found, theirs)) if theirs else []
        counts["modules"] += bool(verdicts)
        counts["not compared"] += len(found) - len(verdicts)
        for verdict, details in verdicts:
            counts[verdict] += 1
            if verdict == "looser":
                print(f"{path.parent.name}/{path.name} {details}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, help="MLIR files, split at '// -----'")
    parser.add_argument("--pleat", default="build/pleat")
    parser.add_argument("--mlir-opt", default="mlir-opt-22")
    options = parser.parse_args()
    counts: Counter[str] = Counter()
    for path in options.files:
        compare_file(path, options.pleat, options.mlir_opt, counts)
    print(", ".join(f"{key}: {counts[key]}"
                    for key in ("modules", "tighter", "equal", "looser", "not compared")))


if __name__ == "__main__":
    main()
