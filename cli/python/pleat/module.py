"""Reading a module, and all that is done with one."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable, Mapping
from typing import Any

from ._engine import COMPILING, Engine, Settings, decoded, in_range
from ._jax import Convention, TreeSignature
from ._signature import Argument, Parameter, Signature
from ._sources import Source, source_of
from .analysis import Analysis
from .debugger import Debugger
from .definitions import Function, Hook
from .errors import UsageError
from .shapes import Shapes

Words = str | Iterable[str] | None
Call = tuple[str | None, tuple[Argument, ...], tuple[str, ...], int]

STOP_BITS = {"nan": 1, "inf": 2}
FOLDED = b"<folded>"


def _words(words: Words) -> tuple[str, ...]:
    return (words,) if isinstance(words, str) else tuple(words or ())


def _stop_bits(stop_on: Words) -> int:
    kinds = {kind.strip() for word in _words(stop_on) for kind in word.split(",")}
    if not kinds <= STOP_BITS.keys():
        raise UsageError("stop_on must be 'nan', 'inf' or both")
    return sum(STOP_BITS[kind] for kind in kinds)


def _symbol(entry: str | None) -> str | None:
    return entry and entry.removeprefix("@")


class Module:
    """A module that has been read and verified. It never changes, and threads may share it.

    Each method takes arguments for the entry, by position or by the parameter's name. An argument
    is an array, a number, nested lists, or a str in the syntax of the command's `--arg`, such as
    "shape(b, 3)". Except in `run`, one that is None or left out is unknown. `entry` names the
    function: by default `main`, or else the only public one. `assume` gives conditions on symbols,
    such as "b >= 1".
    """

    def __init__(
        self, origin: Source | Engine, settings: Settings, convention: Convention | None
    ) -> None:
        """Use `pleat.read`."""
        self._origin = origin
        self._settings = settings
        self._convention = convention
        self._signatures: dict[str | None, Signature] = {}
        self._runnable: dict[str | None, Signature] = {}
        # An engine serves one call at a time, so a call that finds none here reads another.
        self._idle: list[Engine] = []

    def _source(self) -> Source:
        """What a fold gave is printed only once it is needed, and is then a module like any."""
        origin = self._origin
        if isinstance(origin, Engine):
            origin = self._origin = Source(FOLDED, origin.print(False, True))
        return origin

    def _take_engine(self) -> Engine:
        try:
            return self._idle.pop()
        except IndexError:
            pass
        return Engine.reading(self._source(), self._settings)

    def _signature(self, engine: Engine, entry: str | None) -> Signature:
        if entry not in self._signatures:
            layout_of = self._settings.layout
            named, types = engine.signature(_symbol(entry))
            parameters = [Parameter(name, layout_of(text)) for name, text in named]
            results = [layout_of(text) for text in types]
            self._signatures[entry] = (
                TreeSignature(parameters, results, self._convention)
                if self._convention and entry is None
                else Signature(parameters, results)
            )
        return self._signatures[entry]

    def _call(
        self,
        engine: Engine,
        args: tuple[Any, ...],
        kwargs: Mapping[str, Any],
        entry: str | None,
        assume: Words = None,
        stop_on: Words = None,
    ) -> Call:
        """With no arguments there need be no entry, as when a whole module is folded."""
        arguments: tuple[Argument, ...] = ()
        if args or kwargs:
            signature = self._signature(engine, entry)
            arguments = signature.arguments(signature.spread(args, kwargs))
        return _symbol(entry), arguments, _words(assume), _stop_bits(stop_on)

    def run(
        self, /, *args: Any, entry: str | None = None, stop_on: Words = None, **kwargs: Any
    ) -> Any:
        """Runs the entry, and gives its result: an array, a tuple of them, None, or JAX's pytree.

        An array that is passed as a memref gets what the program stores in it. With `stop_on` as
        "nan", "inf" or both, the first op that makes one raises a ProgramError.
        """
        engine = self._take_engine()
        try:
            signature = self._runnable.get(entry)
            if signature is None:
                signature = self._signature(engine, entry)
                signature.check_result_types()
                self._runnable[entry] = signature
            values = signature.spread(args, kwargs)
            arguments = signature.arguments(values)
            if len(arguments) < len(values):
                signature.refuse_missing(values)
            stop_bits = _stop_bits(stop_on) if stop_on else 0
            results, buffers = engine.run(_symbol(entry), arguments, (), stop_bits)
        finally:
            self._idle.append(engine)
        answer = signature.results(results)
        if signature.buffers:
            signature.write_back(values, arguments, buffers)
        return answer

    def fold(
        self,
        /,
        *args: Any,
        entry: str | None = None,
        assume: Words = None,
        growth: int | None = None,
        **kwargs: Any,
    ) -> Module:
        """A new module with all that is known folded in, specialised to any arguments.

        A constant above 64 KiB is made only if it is at most `growth` times the size of those that
        it replaces. The default is 1.
        """
        if growth is None:
            engine = self._take_engine()
        else:
            settings = dataclasses.replace(self._settings, growth=in_range("growth", growth, 1))
            engine = Engine.reading(self._source(), settings)
        engine.fold(*self._call(engine, args, kwargs, entry, assume))
        return Module(engine, self._settings, self._convention)

    def shapes(
        self, /, *args: Any, entry: str | None = None, assume: Words = None, **kwargs: Any
    ) -> Shapes:
        """The shape of every value. A constraint that cannot hold raises a ProgramError."""
        engine = self._take_engine()
        text, records = engine.shapes(*self._call(engine, args, kwargs, entry, assume))
        return Shapes(decoded(text), records)

    def analyze(
        self, /, *args: Any, entry: str | None = None, assume: Words = None, **kwargs: Any
    ) -> Analysis:
        """What is known of every value and block."""
        engine = self._take_engine()
        engine.analyze(*self._call(engine, args, kwargs, entry, assume))
        return Analysis(engine)

    def debug(
        self,
        /,
        *args: Any,
        entry: str | None = None,
        assume: Words = None,
        stop_on: Words = None,
        **kwargs: Any,
    ) -> Debugger:
        """A debugger that stands before the entry's first op. It has copies of the arguments."""
        engine = self._take_engine()
        engine.debug(*self._call(engine, args, kwargs, entry, assume, stop_on))
        return Debugger(engine, self._settings)

    def text(self, *, generic: bool = False, locations: bool = False) -> str:
        """The module as MLIR. `str(module)` is the same."""
        origin = self._origin
        if isinstance(origin, Engine):
            return decoded(origin.print(generic, locations))
        engine = self._take_engine()
        text = engine.print(generic, locations)
        self._idle.append(engine)
        return decoded(text)

    def __str__(self) -> str:
        return self.text()

    def __repr__(self) -> str:
        origin = self._origin
        return f"<pleat.Module {decoded(origin.name if isinstance(origin, Source) else FOLDED)}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Module, (self._source(), self._settings, self._convention)


def read(
    source: Any,
    *,
    name: str | None = None,
    dump: int | None = None,
    define: Any = (),
    functions: Mapping[str, Function] | None = None,
    ops: Mapping[str, Function] | None = None,
    index_bits: int = 64,
    vscale: int | None = None,
    threads: int | None = None,
    memory_limit: int | None = None,
    compile: str = "hot",
) -> Module:
    """Reads and verifies a module.

    The source is text, bytes, a pathlib.Path, a module of MLIR's own bindings, or what
    `jax.jit(f).lower(...)` or `jax.export` gives. `name` stands for it in messages. Of a log of IR
    dumps, `dump` is the one to read, counting from 1; by default the last.

    `define` is MLIR whose functions say what the ops of your own dialect do: text, bytes, a
    pathlib.Path, or a list of those. `ops` says so with Python's functions, by name, and
    `functions` gives bodies to declarations.

    `memory_limit` is in bytes. The other options are those of the command. So loops that take long
    are compiled by the system's C compiler, unless `compile` is "never".
    """
    if compile not in COMPILING:
        raise UsageError("compile must be 'hot', 'never' or 'always'")
    hooks = [Hook(key, function, is_op=False) for key, function in (functions or {}).items()]
    hooks += [Hook(key, function, is_op=True) for key, function in (ops or {}).items()]
    files = define if isinstance(define, (list, tuple)) else [define]
    settings = Settings(
        index_bits=in_range("index_bits", index_bits, 1, 64),
        vscale=in_range("vscale", vscale, 1),
        threads=in_range("threads", threads, 1),
        memory_limit=in_range("memory_limit", memory_limit, 1, 2**63),
        compile=compile,
        hooks=tuple(hooks),
        definitions=tuple(source_of(file, None, 0)[0] for file in files),
    )
    text, convention = source_of(source, name, in_range("dump", dump, 1))
    module = Module(text, settings, convention)
    module._idle.append(module._take_engine())
    return module
