"""The text or bytecode of a module, from whatever holds it."""

from __future__ import annotations

import codecs
import os
import re
from pathlib import Path
from typing import Any, NamedTuple

from . import _jax
from .errors import InputError, UsageError

BYTECODE_MAGIC = b"ML\xefR"


class Source(NamedTuple):
    name: bytes
    text: bytes
    dump: int = 0


def _as_utf8(text: bytes, name: str) -> bytes:
    """However it was saved. The library itself takes CRLF and UTF-8's byte-order mark."""
    if text.startswith(BYTECODE_MAGIC):
        return text
    if text.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        try:
            text = text.decode("utf-16").encode()
        except UnicodeError as error:
            raise InputError(f"cannot read {name}: {error}") from None
    return text if b"\n" in text else text.replace(b"\r", b"\n")


def _contents(source: Any) -> bytes:
    if isinstance(source, str):
        if re.fullmatch(r"[^\s{}]*\.(mlir|mlirbc|log|defs)", source[:4096]):
            raise UsageError(f"a str is MLIR's text; to read {source}, give a pathlib.Path")
        return source.encode(errors="surrogatepass")
    if isinstance(source, (bytes, bytearray, memoryview)):
        return bytes(source)
    if isinstance(source, os.PathLike):
        try:
            return Path(source).read_bytes()
        except OSError as error:
            raise InputError(f"cannot read {os.fspath(source)}: {error.strerror}") from error
    if hasattr(source, "operation"):
        return _contents(source.operation.get_asm(enable_debug_info=True))
    raise UsageError(f"a module cannot be read from a '{type(source).__name__}'")


def source_of(given: Any, name: str | None, dump: int) -> tuple[Source, _jax.Convention | None]:
    if program := _jax.program_of(given):
        return Source(os.fsencode(name or "<jax>"), program[0], dump), program[1]
    name = name or (os.fsdecode(given) if isinstance(given, os.PathLike) else "<input>")
    return Source(os.fsencode(name), _as_utf8(_contents(given), name), dump), None
