"""Stepping through a function, forwards and backwards."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ._engine import Engine, Settings, printable
from .errors import Error, Location

# These three are in the order of their enums in pleat.h.
MOTIONS = """step next finish until continue reverse-step reverse-next reverse-finish
reverse-continue pick-true pick-false restart""".split()
REASONS = "stepped breakpoint watchpoint undecided failed paused start end non-finite".split()
GROUPS = "locals parameters operands produced".split()


@dataclass(frozen=True)
class Stop:
    """Where a move ended, and why."""

    reason: str
    """One of "stepped", "breakpoint", "watchpoint", "non-finite", "failed", "undecided", "start"
    and "end"."""
    step: int
    """How many ops have run."""
    breakpoint: int | None
    """The number of the breakpoint or watchpoint."""
    before: str | None
    """This and `after` are what a watchpoint saw."""
    after: str | None
    error: Error | None
    """What `Module.run` would raise at the next op, if it is "failed" or "non-finite"."""


class Frame(NamedTuple):
    """A call in progress, and the op that is next in it."""

    function: str
    op: str
    file: str
    line: int
    column: int
    source_line: str
    locations: Sequence[Location]
    """The line of your own program that the op came from, and then its call sites."""
    iteration: str
    """In a linalg body or a reducer, such as "iteration [2, 5] of linalg.generic"."""


class Variable(NamedTuple):
    """A value as the debugger prints it."""

    name: str
    value: str
    remark: str
    """A range, a summary, or the fold that gave it. May be empty."""
    aligned: str
    """As `value`, but with a line for each row."""

    def __str__(self) -> str:
        opening = f"{self.name} = " if self.name else ""
        text = opening + self.aligned.replace("\n", "\n" + " " * len(opening))
        return f"{text}  // {self.remark}" if self.remark else text


def _literal(value: Any) -> str:
    """In the syntax of `--arg`."""
    if isinstance(value, (np.ndarray, np.generic)):
        value = value.tolist()
    if isinstance(value, (list, tuple)):
        return f"[{', '.join(map(_literal, value))}]"
    if isinstance(value, complex):
        return f"({value.real}, {value.imag})"
    return str(value).lower() if isinstance(value, bool) else str(value)


class Debugger:
    """A run that moves op by op. A program that fails has only stopped, and can be looked into.

    An *expression* is a value with any subscripts: "%x", "%r#1", "%t[2, %i]" or "%t[0, 4:8]". A
    *place* is a line of the module, a line of your own program such as "model.py:41", "@function",
    or the name of an op. Names mean what they do in the selected frame.
    """

    def __init__(self, engine: Engine, settings: Settings) -> None:
        """Use `Module.debug`."""
        self._engine = engine
        self._settings = settings
        self._selected = 0

    def _stop(self, fields: Sequence[Any]) -> Stop:
        reason, step, number, before, after, error = fields
        return Stop(REASONS[reason], step, number or None, before or None, after or None, error)

    def _move(self, motion: str, reverse: bool = False) -> Stop:
        self._selected = 0
        name = f"reverse-{motion}" if reverse else motion
        return self._stop(self._engine.move(MOTIONS.index(name)))

    def step(self, *, reverse: bool = False) -> Stop:
        """Runs one op, going into calls."""
        return self._move("step", reverse)

    def next(self, *, reverse: bool = False) -> Stop:
        """Runs one op, going over calls."""
        return self._move("next", reverse)

    def finish(self, *, reverse: bool = False) -> Stop:
        """Runs until the function returns or, in reverse, back to its call."""
        return self._move("finish", reverse)

    def resume(self, *, reverse: bool = False) -> Stop:
        """Runs to a breakpoint, a failure or the end."""
        return self._move("continue", reverse)

    def until(self, place: str | int | None = None) -> Stop:
        """Runs to a place, or past the end of the loop."""
        if place is None:
            return self._move("until")
        self._selected = 0
        return self._stop(self._engine.run_to(str(place)))

    def pick(self, side: bool) -> Stop:
        """Takes one side of a condition that is unknown."""
        return self._move("pick-true" if side else "pick-false")

    def go_to(self, step: int) -> Stop:
        """Goes to a step, earlier or later, past any breakpoints."""
        self._selected = 0
        return self._stop(self._engine.go_to(min(max(step, 0), 2**63)))

    def restart(self) -> Stop:
        """Forgets all edits and picks, and goes to the start."""
        return self._move("restart")

    def break_at(self, place: str | int, condition: str | None = None) -> int:
        """Sets a breakpoint, and gives its number. A condition is such as "%i == 3 && %x < 0"."""
        return self._engine.add_breakpoint(str(place), condition)

    def watch(self, expression: str) -> int:
        """Stops when a value, or one element of a buffer, changes. Gives a number."""
        return self._engine.add_watchpoint(expression)

    def delete(self, number: int) -> None:
        """Removes a breakpoint or a watchpoint."""
        self._engine.delete(number)

    def _frame(self, number: int) -> Frame:
        *place, lines, iteration = self._engine.select(number)
        return Frame._make([*place, [Location(*each) for each in lines], iteration])

    def select(self, number: int) -> Frame:
        """Selects a frame. They count from 0, the innermost, which each move selects."""
        frame = self._frame(number)
        self._selected = number
        return frame

    @property
    def frame(self) -> Frame:
        """The selected one."""
        return self._frame(self._selected)

    def backtrace(self) -> list[Frame]:
        """The calls in progress, the innermost first."""
        frames = [self._frame(number) for number in range(self._engine.frame_count())]
        self._frame(self._selected)
        return frames

    def _variables(self, group: str) -> list[Variable]:
        return list(map(Variable._make, self._engine.variables(GROUPS.index(group))))

    def locals(self) -> list[Variable]:
        """Every value in scope."""
        return self._variables("locals")

    def parameters(self) -> list[Variable]:
        """Those of the frame's function."""
        return self._variables("parameters")

    def operands(self) -> list[Variable]:
        """Those of the next op."""
        return self._variables("operands")

    def produced(self) -> list[Variable]:
        """The results of the op before or, at the end, of the entry."""
        return self._variables("produced")

    def show(self, expression: str) -> Variable:
        """As the debugger prints it, which it can even if it is unknown or holds poison."""
        return Variable._make(self._engine.show(expression))

    def __getitem__(self, expression: str) -> Any:
        """A copy of the value, as an array or a scalar."""
        type_text, data = self._engine.value(expression)
        return self._settings.layout(type_text).load(data, expression)

    def __setitem__(self, expression: str, value: Any) -> None:
        """Changes a value or some of its elements. The run from here on is forgotten."""
        self._engine.set(expression, _literal(value))

    def evaluate(self, op: str) -> list[Variable]:
        """Runs an op, such as "%y = arith.addi %x, %x : i32", and binds its results."""
        return list(map(Variable._make, self._engine.evaluate(op)))

    def why(self, expression: str) -> str:
        """The ops and elements that a value came from, as an indented tree."""
        return printable(self._engine.why(expression))
