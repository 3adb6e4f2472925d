"""A context of the library, with the methods that the extension calls back."""

from __future__ import annotations

import codecs
import functools
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from . import _core
from ._attributes import attribute_value
from ._layout import Data, Layout
from ._sources import Source
from .definitions import Arrays, Hook
from .errors import Diagnostic, Error, UsageError, error_of

Decoder = codecs.getincrementaldecoder("utf-8")

# In the order of pleat_compiling.
COMPILING = ["never", "hot", "always"]


def decoded(text: bytes) -> str:
    return text.decode(errors="replace")


def printable(text: bytes) -> str:
    """For a report, in which a module's own text must not drive the terminal."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "?", decoded(text)).rstrip("\n")


def in_range(name: str, value: int | None, least: int, greatest: int = 2**32 - 1) -> int:
    """An option's value for the library, to which 0 means the default."""
    if value is not None and not least <= value <= greatest:
        raise UsageError(f"{name} must be from {least} to {greatest}")
    return value or 0


@dataclass(frozen=True)
class Settings:
    """All that a context is made from. Zero means the default."""

    index_bits: int = 64
    vscale: int = 0
    threads: int = 0
    memory_limit: int = 0
    growth: int = 0
    compile: str = "hot"
    hooks: tuple[Hook, ...] = ()
    definitions: tuple[Source, ...] = ()

    def layout(self, type_text: str) -> Layout:
        return _layout(type_text, self.index_bits, self.definitions)


class Engine(_core.Engine):
    _settings: Settings
    _decoder: codecs.IncrementalDecoder

    @staticmethod
    def reading(source: Source, settings: Settings) -> Engine:
        engine = Engine(
            settings.index_bits,
            settings.vscale,
            settings.threads,
            settings.memory_limit,
            settings.growth,
            COMPILING.index(settings.compile),
        )
        engine._settings = settings
        engine._decoder = Decoder("replace")
        for number, hook in enumerate(settings.hooks):
            engine.add_hook(number, hook.name, hook.is_op, hook.is_pure)
        for definitions in settings.definitions:
            engine.define(*definitions)
        engine.read(*source)
        return engine

    def _print(self, output: bytes) -> None:
        print(self._decoder.decode(output), end="")

    def _invoke(
        self,
        number: int,
        operands: Sequence[tuple[str, Data]],
        result_types: Sequence[str],
        attributes: Sequence[tuple[str, str]],
    ) -> tuple[Arrays, Arrays]:
        hook = self._settings.hooks[number]
        keywords = {name: _attribute(text) for name, text in attributes if hook.wants(name)}
        return hook.call(operands, result_types, keywords, self._settings.layout)

    def _error(
        self, status: int, text: bytes, diagnostics: Sequence[Any], cause: BaseException | None
    ) -> BaseException:
        """What Python itself raised during the call goes on as it is, with a note of where."""
        message = decoded(text).rstrip("\n")
        if cause is None:
            return error_of(status, message, [Diagnostic(*fields) for fields in diagnostics])
        if status and isinstance(cause, Exception) and not isinstance(cause, RecursionError):
            cause.add_note(message)
        return cause


@functools.lru_cache(maxsize=4096)
def _layout(type_text: str, index_bits: int, definitions: tuple[Source, ...]) -> Layout:
    """A type that the user has defined passes as its representation."""
    if definitions and "!" in type_text:
        settings = Settings(index_bits=index_bits, definitions=definitions)
        type_text = Engine.reading(Source(b"", b""), settings).represented_type(type_text)
    return Layout(type_text, index_bits)


def _read_literal(literal: str, type_text: str) -> Any:
    """Has the library read it, since a float or dense elements may be spelled in many ways."""
    identity = f"func.func @main(%x: {type_text}) -> {type_text} {{ return %x : {type_text} }}"
    engine = Engine.reading(Source(b"<attribute>", identity.encode()), Settings())
    results, _ = engine.run(None, ((None, literal, False),), (), 0)
    return Layout(type_text, 64).load(results[0], "an attribute")


@functools.lru_cache(maxsize=256)
def _attribute(text: str) -> Any:
    try:
        return attribute_value(text, _read_literal)
    except Error:
        return text
