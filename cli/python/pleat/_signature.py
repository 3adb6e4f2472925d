"""Matches Python's arguments with a function's parameters, and gives back its results."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from ._elements import Array
from ._layout import NUMBERS, Data, Layout, has_same_bytes
from .errors import UsageError

# For the library: a name or None, text or a stored array, and whether the array may be lent.
Argument = tuple[str | None, str | Array, bool]


class Parameter(NamedTuple):
    name: str
    layout: Layout


def _is_only_a_shape(value: Any) -> bool:
    """As a jax.ShapeDtypeStruct is."""
    has_elements = hasattr(value, "__array__") or isinstance(value, memoryview)
    return not has_elements and hasattr(value, "shape")


def _may_be_lent(stored: Array) -> bool:
    """Integers may be indices, which no other thread must change between their check and use."""
    return stored.dtype.kind not in "iu" or not stored.flags.writeable


def _argument(value: Any, parameter: Parameter, is_named: bool) -> Argument:
    name = parameter.name if is_named else None
    if not isinstance(value, (np.ndarray, int, float)):
        if isinstance(value, str):
            return name, value, False
        if _is_only_a_shape(value):
            extents = ", ".join("?" if extent is None else str(extent) for extent in value.shape)
            return name, f"shape({extents})" if extents else "?", False
    stored = parameter.layout.store(value, parameter.name)
    return name, stored, _may_be_lent(stored)


class Signature:
    """The entry of a module. Tokens are left out of its parameters and its results."""

    def __init__(self, parameters: Sequence[Parameter], results: Sequence[Layout]) -> None:
        self.parameters = [parameter for parameter in parameters if not parameter.layout.is_token]
        self._results = [
            (number, layout, f"result {number}")
            for number, layout in enumerate(results)
            if not layout.is_token
        ]
        # The place of each memref among the parameters, without the tokens and with them.
        numbers = [number for number, own in enumerate(parameters) if not own.layout.is_token]
        self.buffers = [pair for pair in enumerate(numbers) if parameters[pair[1]].layout.is_buffer]

    def spread(self, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Sequence[Any]:
        """A value for each parameter, with None for one that is not given."""
        count = len(self.parameters)
        if len(args) == count and not kwargs:
            return args
        if len(args) > count:
            raise UsageError(f"too many arguments are given: the entry takes {count}")
        values = [*args, *[None] * (count - len(args))]
        numbers = {parameter.name: number for number, parameter in enumerate(self.parameters)}
        for key, value in kwargs.items():
            name = "%" + key.removeprefix("%")
            if name not in numbers:
                raise UsageError(f"the entry has no parameter {name}")
            if numbers[name] < len(args):
                raise UsageError(f"{name} is given twice")
            values[numbers[name]] = value
        return values

    def gather(self, results: list[Any]) -> Any:
        if not results:
            return None
        return results[0] if len(results) == 1 else tuple(results)

    def arguments(self, values: Sequence[Any]) -> tuple[Argument, ...]:
        arguments = []
        follows_gap = False
        for value, parameter in zip(values, self.parameters):
            if value is None:
                follows_gap = True
            else:
                arguments.append(_argument(value, parameter, follows_gap))
        return tuple(arguments)

    def refuse_missing(self, values: Sequence[Any]) -> None:
        for value, (name, layout) in zip(values, self.parameters):
            if value is None:
                raise UsageError(f"no argument is given for {name}, of type '{layout.text}'")

    def check_result_types(self) -> None:
        """So that a long run does not end in results that cannot be given."""
        for _, layout, _ in self._results:
            layout.element

    def results(self, data: Sequence[Data | None]) -> Any:
        return self.gather([layout.load(data[i], what) for i, layout, what in self._results])

    def write_back(
        self, values: Sequence[Any], arguments: Sequence[Argument], data: Sequence[Data | None]
    ) -> None:
        """Gives each array that was passed as a memref what the program stored in it."""
        arrays = {
            place: np.asarray(values[place])
            for place, _ in self.buffers
            if not isinstance(values[place], (str, *NUMBERS))
        }
        changes = {}
        for place, number in self.buffers:
            (name, layout), after = self.parameters[place], data[number]
            if place not in arrays or not arrays[place].flags.writeable or after is None:
                continue
            before = np.asarray(arguments[place][1])
            if after[2] is not None or not has_same_bytes(before, layout.stored(after)):
                self._refuse_overlap(place, arrays)
                changes[place] = layout.load(after, name)
        for place, contents in changes.items():
            np.copyto(arrays[place], contents, casting="unsafe")

    def _refuse_overlap(self, written: int, arrays: Mapping[int, Array]) -> None:
        """Each memref is a copy, so the program did not see what it wrote through the other."""
        for place, array in arrays.items():
            if place != written and np.shares_memory(arrays[written], array):
                first, second = self.parameters[written].name, self.parameters[place].name
                raise UsageError(f"{first} is written to, so it must not overlap {second}")
