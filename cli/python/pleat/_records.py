"""Turns the command's JSON into objects."""

import dataclasses
from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

Record = TypeVar("Record")


def records_of(kind: type[Record], objects: Iterable[Mapping[str, Any]]) -> list[Record]:
    """`kind` is a dataclass whose fields are named as the members are."""
    names = {field.name for field in dataclasses.fields(kind)}
    return [kind(**{name: members[name] for name in names & members.keys()}) for members in objects]
