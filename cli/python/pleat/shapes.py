"""The shape of every value, and which constraints on them hold."""

from __future__ import annotations

import functools
import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape
from typing import Any

from ._records import records_of

# A browser is slow to show more.
MOST_ROWS_SHOWN = 2000


@dataclass(frozen=True)
class Shape:
    """Of a value or a result."""

    type: str
    """With all the extents that are numbers filled in."""
    dims: list[int | str | None] | None
    """Numbers, expressions such as "b + 1", or None where nothing is known. None for a scalar."""
    contents: str | None
    """What is known of an integer, or of a short list of them, such as "[b, 3]"."""
    text: str
    """For people to read, such as "f32[b, 64]"."""
    name: str | None = None
    """This and the rest are None for a result."""
    function: str | None = None
    line: int | None = None
    table: int | None = None
    """A function has a table for each set of shapes that it is called with."""

    def __str__(self) -> str:
        return f"{self.text} = {self.contents}" if self.contents else self.text


@dataclass(frozen=True)
class Constraint:
    status: str
    """Either "proved" or "open"."""
    condition: str | None
    """If it is open: when it holds, such as "k == n", or None if that cannot be said."""
    always_reached: bool
    op: str
    message: str
    function: str
    line: int
    table: int


def _table(caption: str, heads: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    def row(tag: str, cells: Sequence[object]) -> str:
        opening = f'<{tag} style="text-align: left">'
        return "<tr>" + "".join(f"{opening}{escape(str(cell))}</{tag}>" for cell in cells) + "</tr>"

    body = "\n".join(row("td", cells) for cells in rows)
    return f"<b>{escape(caption)}</b><table>\n{row('th', heads)}\n{body}\n</table>\n"


class Shapes:
    """What `Module.shapes` finds. It prints as the command's table, and is HTML in a notebook."""

    def __init__(self, text: str, records: bytes) -> None:
        """Use `Module.shapes`."""
        self._text = text
        self._json = records

    @functools.cached_property
    def _report(self) -> Any:
        return json.loads(self._json)

    @functools.cached_property
    def results(self) -> list[Shape]:
        """Those of the entry."""
        return records_of(Shape, self._report["results"])

    @functools.cached_property
    def values(self) -> list[Shape]:
        """Each value that is reached, with those of the entry first."""
        return records_of(Shape, self._report["values"])

    @functools.cached_property
    def constraints(self) -> list[Constraint]:
        """In the order in which they are met."""
        return records_of(Constraint, self._report["constraints"])

    @property
    def assumes_no_overflow(self) -> bool:
        """Whether it rests on arithmetic on extents that was only assumed not to overflow."""
        return bool(self._report["assumes_no_overflow"])

    def __getitem__(self, name: str) -> Shape:
        """The entry's first value of that name, such as "%x"."""
        for value in self.values:
            if value.table == 0 and value.name == name:
                return value
        raise KeyError(name)

    def __str__(self) -> str:
        return self._text.rstrip("\n")

    __repr__ = __str__

    def _constraints_html(self) -> str:
        rows = [
            (each.line, each.op, each.condition or "?", each.message)
            for each in self.constraints
            if each.status != "proved"
        ]
        caption = f"Constraints: {len(self.constraints) - len(rows)} proved, {len(rows)} open"
        if self.assumes_no_overflow:
            caption += ", if arithmetic on extents and symbols does not overflow"
        return _table(caption, ["line", "op", "holds if", "message"] if rows else [], rows)

    def _values_html(self) -> str:
        shown = self.values[:MOST_ROWS_SHOWN]
        caption = "Values" if len(shown) == len(self.values) else f"The first {len(shown)} values"
        rows = ((f"@{value.function}", value.line, value.name, value) for value in shown)
        return _table(caption, ["function", "line", "value", "shape"], rows)

    def _repr_html_(self) -> str:
        results = _table("Results", ["result", "shape"], enumerate(self.results))
        return results + self._constraints_html() + self._values_html()
