"""Errors, which carry the messages of the `pleat` command."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple


class Diagnostic(NamedTuple):
    """An error, or a note on one. `file` is None if it is not about a place."""

    message: str
    file: str | None
    line: int
    column: int


class Location(NamedTuple):
    """A line of the program that the IR was made from."""

    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


class Error(Exception):
    """The base of Pleat's errors. Its text is what the command would print."""

    diagnostics: Sequence[Diagnostic] = ()
    """The error and then its notes, if it came from the library."""

    @property
    def location(self) -> Location | None:
        """The line of your own program that the op at fault came from, if the IR says."""
        for _, file, line, column in self.diagnostics:
            if file is not None and column == 0:
                return Location(file, line)
        return None


class InputError(Error):
    """The input cannot be read, or is not valid."""


class UsageError(InputError):
    """The entry, the arguments or an option do not fit the module."""


class ProgramError(Error):
    """The program failed: undefined behaviour, an assertion, a shape constraint or a NaN."""


class LimitError(Error):
    """A limit was reached, or an op without a meaning had to be run."""


# A traceback then names them as their users do.
for _kind in (Error, InputError, UsageError, ProgramError, LimitError):
    _kind.__module__ = "pleat"


def error_of(status: int, text: str, diagnostics: Sequence[Diagnostic]) -> Error:
    """The error for a status of the library."""
    kind = {1: InputError, 2: UsageError, 3: ProgramError}.get(status, LimitError)
    error = kind(text)
    error.diagnostics = diagnostics
    return error
