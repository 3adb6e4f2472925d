"""Ops and external functions that are written in Python."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from ._elements import Array
from ._layout import Data, Layout, has_same_bytes
from .errors import UsageError

Function = Callable[..., Any]
Arrays = tuple[Array | None, ...]


@dataclass(frozen=True)
class Pure:
    """An op that has no effect. See `pure`."""

    function: Function

    def __call__(self, *operands: Any, **attributes: Any) -> Any:
        return self.function(*operands, **attributes)


def pure(function: Function) -> Pure:
    """Says that an op has no effect, so that folding may run it, and remove it if it is unused."""
    return Pure(function)


def _keywords_of(function: Function) -> set[str] | None:
    """The keyword-only parameters that it names, or None if it takes any."""
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:
        return set()
    if any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters):
        return None
    return {parameter.name for parameter in parameters if parameter.kind is parameter.KEYWORD_ONLY}


class Hook:
    """Calls a user's function on the library's data."""

    def __init__(self, name: str, function: Function, is_op: bool) -> None:
        if not callable(function):
            raise UsageError(f"the definition of '{name}' cannot be called")
        self.name = name if is_op else name.removeprefix("@")
        self.is_op = is_op
        self.is_pure = is_op and isinstance(function, Pure)
        self.function = function.function if isinstance(function, Pure) else function
        self._keywords = _keywords_of(self.function) if is_op else set()

    def wants(self, attribute: str) -> bool:
        return self._keywords is None or attribute in self._keywords

    def call(
        self,
        operands: Sequence[tuple[str, Data]],
        result_types: Sequence[str],
        attributes: dict[str, Any],
        layout_of: Callable[[str], Layout],
    ) -> tuple[Arrays, Arrays]:
        """Gives the results, and the new contents of each operand that is a changed buffer."""
        given = [
            _Operand(layout_of(text), data, f"operand {number} of '{self.name}'")
            for number, (text, data) in enumerate(operands)
        ]
        answer = self.function(*[operand.value for operand in given], **attributes)
        results = tuple(
            layout_of(text).store(value, f"a result of '{self.name}'", converts=True)
            for text, value in zip(result_types, self._listed(answer, len(result_types)))
        )
        return results, tuple(operand.new_contents() for operand in given)

    def _listed(self, answer: Any, count: int) -> Sequence[Any]:
        if count == 0:
            return []
        if count == 1 and answer is not None:
            return [answer]
        if isinstance(answer, (tuple, list)) and len(answer) == count:
            return answer
        values = "values" if count > 1 else "value"
        raise UsageError(f"'{self.name}' must return {count} {values}")


class _Operand:
    """A buffer may hold poison, since the function may be what fills it."""

    def __init__(self, layout: Layout, data: Data, what: str) -> None:
        self._layout = layout
        self._what = what
        self._has_poison = data[2] is not None
        self._before = layout.stored(data).copy() if layout.is_buffer else None
        self.value = layout.load((data[0], data[1], None) if layout.is_buffer else data, what)

    def new_contents(self) -> Array | None:
        if self._before is None:
            return None
        after = self._layout.store(self.value, self._what)
        return after if self._has_poison or not has_same_bytes(self._before, after) else None
