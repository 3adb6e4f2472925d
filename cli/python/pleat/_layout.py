"""How the values of an MLIR type pass between Python and the library."""

from __future__ import annotations

import functools
import re
from typing import Any

import numpy as np

from ._elements import Array, Element, element_at
from .errors import ProgramError, UsageError

# What the library gives: a buffer, its shape, and the first element that is poison.
Data = tuple[Any, list[int], int | None]

NUMBERS = (bool, int, float, complex, np.generic, list, tuple)
# So many elements are compared at a time, which stay in the cache.
PIECE = 8192


class Layout:
    """A shaped value is an array, and a scalar is a NumPy scalar."""

    def __init__(self, text: str, index_bits: int) -> None:
        shaped = re.match(r"(?:tensor|memref|vector)<(?:(?:\d+|\[\d+\]|[?*])x)*", text)
        self.text = text
        self.is_buffer = text.startswith("memref<")
        self.is_token = text.startswith("!") and text.endswith(".token")
        self._element_text = text[shaped.end():] if shaped else text
        self._is_scalar = not shaped
        self._index_bits = index_bits

    @functools.cached_property
    def element(self) -> Element:
        """Found when first needed, since a value of any type can still be given as text."""
        element = element_at(self._element_text, self._index_bits)
        if element is None:
            raise UsageError(f"NumPy has no type for the elements of '{self.text}'")
        return element

    def store(self, value: Any, what: str, converts: bool = False) -> Array:
        """Numbers and lists are converted. So is an array of another dtype, if `converts`."""
        element = self.element
        if type(value) is np.ndarray and value.dtype == element.dtype and element.is_plain:
            return value if value.flags.c_contiguous else value.copy()
        try:
            if not isinstance(value, NUMBERS):
                value = np.asarray(value)
                if not converts and not element.accepts(value.dtype):
                    raise TypeError(f"its dtype is {value.dtype}")
            return element.store(value)
        except (TypeError, ValueError, OverflowError) as error:
            raise UsageError(f"{what} does not fit '{self.text}': {error}") from None

    def stored(self, data: Data) -> Array:
        return np.ndarray(data[1], self.element.dtype, data[0])

    def load(self, data: Data | None, what: str) -> Any:
        if data is None:
            raise UsageError(f"{what} has no value: it is unknown, invalid, or was freed")
        if data[2] is not None:
            place = [int(index) for index in np.unravel_index(data[2], data[1])] if data[1] else []
            raise ProgramError(f"{what} holds poison at {place}" if place else f"{what} is poison")
        array = self.element.load(self.stored(data))
        return array[()] if self._is_scalar and not data[1] else array


def has_same_bytes(first: Array, second: Array) -> bool:
    """Of two stored arrays. Unlike `==`, it holds for a NaN."""
    left, right = first.ravel(), second.ravel()
    pieces = (slice(start, start + PIECE) for start in range(0, left.size, PIECE))
    return all(left[piece].tobytes() == right[piece].tobytes() for piece in pieces)
