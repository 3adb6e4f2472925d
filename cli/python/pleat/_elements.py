"""The elements of MLIR's types, as NumPy holds them and as the library does."""

from __future__ import annotations

import importlib
import operator
import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .errors import UsageError

Array = NDArray[Any]

NUMPY_FLOATS = {
    "f16": "float16",
    "f32": "float32",
    "f64": "float64",
    "complex<f32>": "complex64",
    "complex<f64>": "complex128",
}
# NumPy's widest float is the `long double` of the machine, told here by its bits of fraction.
if widest := {63: "f80", 112: "f128"}.get(np.finfo(np.longdouble).nmant):
    NUMPY_FLOATS |= {widest: "longdouble", f"complex<{widest}>": "clongdouble"}

SMALL_INTEGERS = {"int2", "uint2", "int4", "uint4"}


class Element:
    """Converts arrays of one type of element. A *stored* array has the library's layout."""

    dtype: np.dtype[Any]
    """Of a stored array."""
    is_plain = True
    """Whether any array of that dtype is valid as it is."""

    def accepts(self, dtype: np.dtype[Any]) -> bool:
        """Whether an array of that dtype may stand for these elements without being asked to."""
        return dtype.newbyteorder("=") == self.dtype

    def store(self, values: Any) -> Array:
        """Converts an array, a number or nested lists. A number must keep its kind and range."""
        raise NotImplementedError

    def load(self, stored: Array) -> Array:
        return stored


class Float(Element):
    def __init__(self, dtype: np.dtype[Any]) -> None:
        self.dtype = dtype

    def store(self, values: Any) -> Array:
        array = np.asarray(values)
        if not np.can_cast(array.dtype, "G" if self.dtype.kind == "c" else "g", "same_kind"):
            raise TypeError(f"{array.dtype} cannot be converted to {self.dtype}")
        return np.asarray(array, self.dtype, order="C")


class Integer(Element):
    """One of up to 64 bits has the narrowest dtype that holds it. A wider one is a Python int."""

    def __init__(self, width: int, sign: str) -> None:
        """`sign` is "s", "u", or "" for an integer that is signless."""
        self.width = width
        self.is_signed = sign != "u" and (width, sign) != (1, "")
        self.kinds = {"s": "i", "u": "u", "": "iu"}[sign]
        half = 1 << width >> 1
        self.least = 0 if sign == "u" else -half
        self.greatest = max(0, half - 1 if sign == "s" else 2 * half - 1)
        size = next((size for size in (1, 2, 4) if width <= 8 * size), (width + 63) // 64 * 8)
        kind = "V" if size > 8 else "i" if self.is_signed else "u"
        self.dtype = np.dtype("bool" if (width, sign) == (1, "") else f"{kind}{size}")
        self.is_plain = self.dtype == bool or width == 8 * size <= 64

    def accepts(self, dtype: np.dtype[Any]) -> bool:
        if self.width > 64:
            return dtype.kind in "iuO"
        if self.dtype == bool:
            return dtype == bool
        if dtype.name in SMALL_INTEGERS:
            return self.width < 8
        return dtype.kind in self.kinds and dtype.itemsize == self.dtype.itemsize

    def store(self, values: Any) -> Array:
        if type(values) is int and self.width <= 64 and 0 <= values <= self.greatest >> 1:
            return np.array(values, self.dtype)
        if not isinstance(values, (np.ndarray, np.generic)) or self.width > 64:
            return self._store_each(np.array(values, object))
        array = np.asarray(values)
        if array.dtype.name in SMALL_INTEGERS:
            array = array.astype(np.int8)
        if array.dtype.kind not in "biu":
            raise TypeError(f"{array.dtype} cannot be converted to {self.dtype}")
        if self.is_plain and self.accepts(array.dtype):
            return np.asarray(array, array.dtype.newbyteorder("="), order="C").view(self.dtype)
        if array.size > 0:
            self._check_range(int(array.min()))
            self._check_range(int(array.max()))
        return np.asarray(array, self.dtype, order="C")

    def _check_range(self, number: int) -> int:
        if not self.least <= number <= self.greatest:
            raise ValueError(f"{number} is not between {self.least} and {self.greatest}")
        return number

    def _store_each(self, objects: Array) -> Array:
        size, mask = self.dtype.itemsize, (1 << self.width) - 1
        numbers = (int(x) if isinstance(x, np.bool_) else operator.index(x) for x in objects.flat)
        packed = b"".join((self._check_range(n) & mask).to_bytes(size, "little") for n in numbers)
        return np.frombuffer(packed, self.dtype).reshape(objects.shape)

    def load(self, stored: Array) -> Array:
        if self.is_plain:
            return stored
        if self.width > 64:
            numbers = [int.from_bytes(item.tobytes(), "little") for item in stored.flat]
            stored = np.array(numbers, object).reshape(stored.shape)
        sign_bit = -self.least if self.is_signed else 0
        stored ^= np.array(sign_bit, stored.dtype)
        stored -= np.array(sign_bit, stored.dtype)
        return stored


def _small_float(name: str) -> np.dtype[Any]:
    """bf16, or a type such as f8E4M3FN, which ml_dtypes calls float8_e4m3fn."""
    own_name = "bfloat16" if name == "bf16" else f"float{name[1]}_{name[2:].lower()}"
    try:
        return np.dtype(getattr(importlib.import_module("ml_dtypes"), own_name))
    except (ImportError, AttributeError) as error:
        raise UsageError(f"an array of {name} needs {own_name} of the package ml_dtypes") from error


def element_at(text: str, index_bits: int) -> Element | None:
    """The element whose type starts the text, or None if NumPy has nothing for it."""
    if text.startswith("!quant."):
        storage = re.match(r"[^<]*<([su]?)i?(\d+)", text)
        return Integer(int(storage[2]), storage[1]) if storage else None
    found = re.match(r"complex<\w+>|[!.\w]*", text)
    name = found[0] if found else ""
    if name in ("index", "!shape.shape", "!shape.size", "!tosa.shape"):
        return Integer(index_bits, "")
    if integer := re.fullmatch(r"([su]?)i(\d+)", name):
        return Integer(int(integer[2]), integer[1])
    if name in NUMPY_FLOATS:
        return Float(np.dtype(NUMPY_FLOATS[name]))
    return Float(_small_float(name)) if re.fullmatch(r"bf16|f\dE\w+", name) else None
