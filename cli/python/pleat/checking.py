"""Looking for an input on which two modules differ, and for the pass that made them differ."""

from __future__ import annotations

import contextlib
import dataclasses
import math
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from ._engine import Engine, Settings, decoded, in_range, printable
from ._layout import Data
from ._sources import Source, source_of
from .errors import Error, UsageError
from .module import Call, Module

# That of an op or a type, in a file of definitions. Helpers have no dot.
DEFINED_NAME = r'(?m)^\s*(?:func\.func\s+(?:\w+\s+)?@"?|(?=!))(!?\w+\.[\w.$]+)'

# These two are in the order of their enums in pleat.h.
VERDICTS = ["proved", "no difference", "differs", "not compared"]
METHODS = ["inspection", "sampling", "enumeration", "solver"]

Arguments = Sequence[Any] | Mapping[str, Any]


@dataclass(frozen=True, eq=False)
class Comparison:
    """What was found out about one function. From `input` on, it is about a difference."""

    verdict: str
    """One of "proved", "no difference", "differs" and "not compared"."""
    method: str
    """One of "inspection", "sampling", "enumeration" and "solver"."""
    function: str
    summary: str
    """The verdict in words, such as "differs in result 0"."""
    tried: int
    """How many inputs were run."""
    defined: int
    """On how many of those the two were defined and agreed."""
    undecided: int
    input: list[str]
    """The input that shows the difference, with items such as "%n = 5 : i32"."""
    circumstances: str | None
    """What else it takes, such as buffers that overlap."""
    before: str | None
    """This and `after` say what each version made of it."""
    after: str | None
    arguments: list[Any] = field(repr=False)
    """That input as arrays. One that holds poison, or that NumPy has no type for, is None."""
    before_results: list[Any] = field(repr=False)
    after_results: list[Any] = field(repr=False)


@dataclass(frozen=True, eq=False, repr=False)
class Check:
    """What `check` finds. It prints as the command's report, and is true if it is `ok`."""

    ok: bool
    """Every function was compared, and none differs."""
    functions: list[Comparison]
    text: str

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        return self.text


class Step(NamedTuple):
    """What one pass did."""

    name: str
    """The pass, or the name of a source that is no log."""
    symbol: str | None
    """What it ran on, if that was not the whole module."""
    functions: list[Comparison]
    """Empty if it changed nothing."""


@dataclass(frozen=True, eq=False, repr=False)
class Bisection:
    """What `bisect` finds. It prints as the command's report, and is true if it is `ok`."""

    ok: bool
    """Every step was compared, and none is wrong."""
    steps: list[Step]
    wrong_pass: str | None
    """The first that is wrong. Its step is the last."""
    uncompared_pass: str | None
    before: Module | None
    """This and `after` are the versions on either side of the wrong pass."""
    after: Module | None
    text: str

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        return self.text


def _value(type_text: str, data: Data | None, settings: Settings) -> Any:
    try:
        return settings.layout(type_text).load(data, "a value")
    except Error:
        return None


def _comparison(record: Any, settings: Settings) -> Comparison:
    verdict, method, fields, lists = record
    values = [[_value(text, data, settings) for _, text, data in each] for each in lists]
    return Comparison(VERDICTS[verdict], METHODS[method], *fields, *values)


def _options(
    inputs: int | None = None,
    steps: int | None = None,
    seed: int = 0,
    tolerance: float = 0.0,
    poison: bool = False,
    overlap: bool = True,
    proofs: bool = True,
) -> tuple[Any, ...]:
    if not 0 <= tolerance < math.inf:
        raise UsageError("tolerance must be a number that is not negative")
    counts = in_range("inputs", inputs, 1), in_range("steps", steps, 1), in_range("seed", seed, 0)
    return *counts, tolerance, poison, overlap, proofs


def _module(version: Any, settings: Settings) -> Module:
    """It is not read until it is used."""
    if isinstance(version, Module):
        return version
    source, convention = source_of(version, None, 0)
    return Module(source, settings, convention)


def _meanings(settings: Settings) -> dict[str, object]:
    """By the name of each op, type and function that they define, what gives its meaning."""
    meanings: dict[str, object] = {hook.name: hook.function for hook in settings.hooks}
    for file in settings.definitions[::-1]:
        names = re.findall(DEFINED_NAME, decoded(file.text))
        meanings.update(dict.fromkeys(names, file.text))
    return meanings


def _require_same_meanings(every: Sequence[Settings]) -> None:
    """The versions are compared in one context, where a name means one thing."""
    known: dict[str, object] = {}
    for settings in every:
        for name, meaning in _meanings(settings).items():
            if known.setdefault(name, meaning) != meaning:
                raise UsageError(f"the modules were read with different definitions of '{name}'")


def _shared_settings(versions: Sequence[Any]) -> Settings:
    """The first module's, with the definitions of all."""
    every = [version._settings for version in versions if isinstance(version, Module)]
    if len({settings.index_bits for settings in every}) > 1:
        raise UsageError("the modules were read with different index_bits")
    _require_same_meanings(every)
    hooks = {(hook.name, hook.is_op): hook for settings in every[::-1] for hook in settings.hooks}
    files = {file.text: file for settings in every for file in settings.definitions}
    first = every[0] if every else Settings()
    return dataclasses.replace(first, hooks=(*hooks.values(),), definitions=(*files.values(),))


def _call(module: Module, engine: Engine, args: Arguments, entry: str | None) -> Call:
    if isinstance(args, Mapping):
        return module._call(engine, (), args, entry)
    if not isinstance(args, (tuple, list)):
        raise UsageError("args must be a tuple, a list or a dict")
    return module._call(engine, tuple(args), {}, entry)


def check(
    before: Any, after: Any, args: Arguments = (), *, entry: str | None = None, **options: Any
) -> Check:
    """Compares each public function of `before`, or the `entry`, with its namesake in `after`.

    Each is a Module, or anything that `read` takes. `args` fixes some inputs or their shapes, by
    position or by name. The options are those of the command:

    inputs: the most inputs that a function is tried on.
    steps: the most steps that one run of the first version takes.
    seed: for the choice of inputs.
    tolerance: a float may differ by this times the largest magnitude in its value.
    poison: whether poison is among the inputs. By default it is not.
    overlap: whether buffers may overlap. By default they may.
    proofs: whether a solver may be asked. By default it may.
    """
    chosen = _options(**options)
    settings = _shared_settings([before, after])
    first, second = _module(before, settings), _module(after, settings)
    engine = Engine.reading(first._source(), settings)
    call = _call(first, engine, args, entry)
    text, (error, records) = engine.check(second._source(), call, chosen)
    functions = [_comparison(record, settings) for record in records]
    if error and all(function.verdict in VERDICTS[:2] for function in functions):
        raise error
    return Check(error is None, functions, printable(text))


def _order_of_passes(path: Path) -> tuple[list[int], list[str | int]]:
    """`--mlir-print-ir-tree-dir` numbers its files in the order of the passes, in any folder."""
    numbers = re.findall(r"\d+", re.sub(r"^((?:\d+_)*).*", r"\1", path.name, flags=re.DOTALL))
    parts = re.split(r"(\d+)", str(path))
    return list(map(int, numbers)), [int(part) if i % 2 else part for i, part in enumerate(parts)]


def _expanded(versions: Sequence[Any]) -> Iterator[Any]:
    for version in versions:
        if isinstance(version, os.PathLike) and os.path.isdir(version):
            files = (path for path in Path(version).rglob("*") if not path.is_dir())
            modules = (path for path in files if path.suffix in (".mlir", ".mlirbc"))
            yield from sorted(modules, key=_order_of_passes)
        else:
            yield version


def _first_engine(source: Source, settings: Settings) -> Engine:
    """A log's first dump, whose parameters are the ones that `args` is for."""
    with contextlib.suppress(UsageError):
        return Engine.reading(source._replace(dump=1), settings)
    return Engine.reading(source, settings)


def _step_source(version: Any, number: int) -> Source:
    """A Module is one version, even if it came from a log. One without a name gets its number."""
    if isinstance(version, Module):
        source = Source(version._source().name, version.text(locations=True).encode())
    else:
        source = source_of(version, None, 0)[0]
    is_named = not source.name.startswith(b"<")
    return source if is_named else source._replace(name=b"<version %d>" % number)


def _conclusion(ok: bool, wrong: str | None, uncompared: str | None, first: str | None) -> str:
    """The last lines of a bisection's report. The others are the names of passes."""
    lines = []
    if first and not wrong:
        lines.append(f"give the pipeline's input first to check its first pass: {first}")
    if uncompared:
        lines.append(f"first pass that was not compared: {uncompared}")
    if wrong:
        lines.append(f"first wrong pass: {wrong}")
    elif ok:
        lines.append("no later pass is wrong" if first else "no pass is wrong")
    return "\n".join(lines)


def bisect(
    *versions: Any, args: Arguments = (), entry: str | None = None, **options: Any
) -> Bisection:
    """Finds the first pass of a pipeline that changes what a module does.

    Each version, in the order of the passes, is a Module, anything that `read` takes, such as a log
    of IR dumps, or the pathlib.Path of a folder of those. The rest is as for `check`.
    """
    chosen = _options(**options)
    settings = _shared_settings(versions)
    listed = list(_expanded(versions))
    if not listed:
        raise UsageError("there are not two versions to compare")
    sources = tuple(_step_source(version, number) for number, version in enumerate(listed))
    engine = _first_engine(sources[0], settings)
    call = _call(_module(listed[0], settings), engine, args, entry)
    report, findings = engine.bisect(sources, call, chosen)
    error, records, wrong, uncompared, first, texts = findings
    if error and not wrong and not uncompared:
        raise error
    steps = [
        Step(name, symbol, [_comparison(record, settings) for record in comparisons])
        for name, symbol, comparisons in records
    ]
    before, after = (_module(text, settings) for text in texts) if wrong else (None, None)
    text = printable(report + _conclusion(error is None, wrong, uncompared, first).encode())
    return Bisection(error is None, steps, wrong, uncompared, before, after, text)
