"""The attributes of an op, from their text to Python's values."""

import re
from collections.abc import Callable
from typing import Any


def _unquoted(text: str) -> str:
    def unescaped(match: re.Match[bytes]) -> bytes:
        return bytes.fromhex(match[1].decode()) if len(match[1]) == 2 else match[1]

    return re.sub(rb'\\([0-9A-Fa-f]{2}|[\\"])', unescaped, text.encode()).decode(errors="replace")


def attribute_value(text: str, read_literal: Callable[[str, str], Any]) -> Any:
    """A bool, a number, an array, a tuple of integers or a string. Any other stays as its text.

    `read_literal` is given a literal and its type.
    """
    if text in ("true", "false", "unit"):
        return text != "false"
    if string := re.fullmatch(r'"((?:[^"\\]|\\.)*)"', text):
        return _unquoted(string[1])
    if listed := re.fullmatch(r"(?:\[|array<i\d+:?)((?: ?-?\d+(?: : \w+)?,?)*)[]>]", text):
        return tuple(int(item.partition(":")[0]) for item in listed[1].split(",") if item.strip())
    if dense := re.fullmatch(r"(dense<[^<>]*>) : (.+)", text):
        array = read_literal(dense[1], dense[2])
        # Every call of the op is given this one array.
        array.flags.writeable = False
        return array
    if number := re.fullmatch(r"(-?\d\S*)(?: : (.+))?", text):
        is_integer = number[1].lstrip("-").isdigit()
        return int(number[1]) if is_integer else float(read_literal(number[1], number[2] or "f64"))
    return text
