"""What is known of every value and block."""

from __future__ import annotations

import functools
import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from html import escape
from typing import Any

from ._engine import Engine, decoded
from ._records import records_of
from .errors import UsageError

RANGE_MEMBERS = {"smin", "smax", "umin", "umax", "known_zero", "known_one", "multiple_of"}

# In the order of pleat_order.
ORDERS = ["<", "<=", "==", "!=", ">=", ">"]
NAME = r"%[-\w$.#]*[\w$]"
QUANTITY = re.compile(rf"(?:({NAME})|dim\(({NAME}), *(\d{{1,4}})\))(?: *([-+]) *(\d{{1,18}}))?")


@dataclass(frozen=True)
class Facts:
    """What holds of a value each time that it is computed, unless it is poison."""

    function: str | None
    name: str
    line: int
    type: str
    reachable: bool
    constant: str | None
    """A literal, such as "5 : i32". None if it is not a constant, or is elided."""
    forwards: str | None
    """The name of an earlier value that this one always equals."""
    elided_elements: int | None = None
    """The size of a constant that is too long to spell out."""
    smin: int | None = None
    """This and the rest are None unless it is made of integers."""
    smax: int | None = None
    umin: int | None = None
    umax: int | None = None
    known_zero: int | None = None
    known_one: int | None = None
    multiple_of: int | None = None


@dataclass(frozen=True)
class Block:
    function: str | None
    name: str | None
    line: int
    op: str
    """The op that holds it."""
    reachable: bool


@dataclass(frozen=True)
class Access:
    """A load, a store, a slice or the like."""

    function: str | None
    name: str | None
    """Of its first result."""
    line: int
    op: str
    reachable: bool
    verdict: str
    """One of "in bounds", "out of bounds" and "may be out of bounds"."""
    condition: str | None
    """For the last: what would keep it in bounds, or None if that cannot be said."""


def _quantity(text: str) -> tuple[str | None, int, int]:
    """A name, an axis or -1, and an offset."""
    text = text.strip()
    if re.fullmatch(r"-?\d{1,18}", text):
        return None, -1, int(text)
    found = QUANTITY.fullmatch(text)
    if not found:
        raise UsageError(f"expected such as 5, %i, %i + 1 or dim(%t, 0) - 1, but found '{text}'")
    name, shaped, axis, sign, offset = found.groups()
    return name or shaped, int(axis or -1), int(sign + offset) if sign else 0


def _with_numbers(members: dict[str, Any]) -> dict[str, Any]:
    """JSON has wide integers as strings."""
    return members | {name: int(members[name]) for name in RANGE_MEMBERS & members.keys()}


class Analysis:
    """What `Module.analyze` finds. It prints as annotated source, and is HTML in a notebook."""

    def __init__(self, engine: Engine) -> None:
        """Use `Module.analyze`."""
        self._engine = engine

    @functools.cached_property
    def _report(self) -> Any:
        return json.loads(self._engine.report("json", None), object_hook=_with_numbers)

    @functools.cached_property
    def values(self) -> list[Facts]:
        """Each value that has a name, in the order of the text."""
        return records_of(Facts, self._report["values"])

    @functools.cached_property
    def blocks(self) -> list[Block]:
        return records_of(Block, self._report["blocks"])

    @functools.cached_property
    def accesses(self) -> list[Access]:
        return records_of(Access, self._report["accesses"])

    @functools.cached_property
    def _by_name(self) -> dict[str, list[Facts]]:
        names: dict[str, list[Facts]] = {}
        for value in self.values:
            for name in (value.name, f"@{value.function}:{value.name}"):
                names.setdefault(name, []).append(value)
        return names

    def __getitem__(self, name: str) -> Facts:
        """The one value with a name such as "%n" or "@main:%n"."""
        found = self._by_name[name]
        if len(found) > 1:
            lines = ", ".join(f"@{value.function} line {value.line}" for value in found[:8])
            raise UsageError(f"several values are named {name}: in {lines}")
        return found[0]

    def why(self, name: str) -> str:
        """Says why a value, such as "%n" or "@main:%n", is not a constant."""
        text = decoded(self._engine.report("text", name))
        if not text:
            raise UsageError(f"there is no value {name}")
        return text.rstrip("\n")

    def holds(self, relation: str, *, line: int) -> bool | None:
        """Whether a relation always holds at the op on a line, or never does. None if not known.

        It compares two signed quantities, as "%i + 1 <= dim(%t, 0)" does. Each is a number, or else
        an integer or an extent with any offset.
        """
        parts = re.split(r"([<>=!]=|[<>])", relation)
        if len(parts) != 3:
            raise UsageError(f"a relation needs exactly one of {' '.join(ORDERS)}")
        left, order, right = parts
        return self._engine.compare(line, _quantity(left), ORDERS.index(order), _quantity(right))

    def bounds(
        self, quantity: str, *, line: int, terms: Iterable[str] = ()
    ) -> tuple[str | None, str | None]:
        """The least and the greatest that a quantity can be at the op on a line.

        Each is an expression in the terms, such as "min(n - 1, 15)", or None if none was found.
        """
        of, allowed = _quantity(quantity), tuple(map(_quantity, terms))
        least = self._engine.bound(line, of, False, allowed)
        return least, self._engine.bound(line, of, True, allowed)

    def html(self) -> str:
        """A page that needs no other file."""
        return decoded(self._engine.report("html", None))

    def __str__(self) -> str:
        return decoded(self._engine.report("text", None)).rstrip("\n")

    def _repr_html_(self) -> str:
        """In a frame, so that the page's style and script stay out of the notebook's."""
        style = "width: 100%; height: 32em; border: 1px solid #8884; resize: vertical"
        page = escape(self.html())
        return f'<iframe sandbox="allow-scripts" style="{style}" srcdoc="{page}"></iframe>'
