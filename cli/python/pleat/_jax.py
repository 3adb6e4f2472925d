"""What JAX has lowered or exported, called with its own pytrees."""

from __future__ import annotations

import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ._layout import Layout
from ._signature import Parameter, Signature
from .errors import UsageError


@dataclass(frozen=True)
class Convention:
    """How the entry's parameters and results follow from those of the Python function."""

    in_tree: Any
    out_tree: Any
    out_dtypes: Sequence[Any]
    leading: Sequence[Any]
    """Arguments that JAX puts before the function's own."""
    kept: Sequence[int]
    """Of those and the leaves together, the ones that the entry takes."""


def _jax() -> Any:
    """Whoever has a thing of JAX's has imported it."""
    return sys.modules.get("jax")


def _of_exported(exported: Any) -> tuple[bytes, Convention]:
    platforms = list(exported.platforms)
    chosen = platforms.index("cpu") if "cpu" in platforms else 0
    leading = [chosen] if len(platforms) > 1 else []
    kept = [*range(len(leading)), *(len(leading) + i for i in exported.module_kept_var_idx)]
    dtypes = [value.dtype for value in exported.out_avals]
    convention = Convention(exported.in_tree, exported.out_tree, dtypes, leading, kept)
    return exported.mlir_module_serialized, convention


def _of_lowered(lowered: Any) -> tuple[bytes, Convention]:
    # JAX has no public way to tell which arguments it has dropped as unused.
    lowering = lowered._lowering
    leading = list(getattr(lowering, "const_args", ()))
    every = range(len(leading) + lowered.in_tree.num_leaves)
    kept = sorted(lowering.compile_args.get("kept_var_idx", every))
    dtypes = [value.dtype for value in _jax().tree.leaves(lowered.out_info)]
    convention = Convention(lowered.in_tree, lowered.out_tree, dtypes, leading, kept)
    return lowered.as_text(debug_info=True).encode(), convention


def program_of(source: Any) -> tuple[bytes, Convention] | None:
    """None unless the source is one of JAX's."""
    jax = _jax()
    if jax and isinstance(source, jax.stages.Lowered):
        return _of_lowered(source)
    if jax and isinstance(source, jax.export.Exported):
        return _of_exported(source)
    return None


def _is_key(dtype: Any) -> bool:
    dtypes = _jax().dtypes
    return not isinstance(dtype, np.dtype) and dtypes.issubdtype(dtype, dtypes.prng_key)


def _taken_in(leaf: Any) -> Any:
    """As JAX would take it: float64 is float32, unless JAX is told otherwise."""
    jax = _jax()
    if isinstance(leaf, (np.ndarray, np.generic)):
        if leaf.dtype == jax.dtypes.float0:
            return np.zeros(leaf.shape, bool)
        if leaf.dtype.kind in "iufc" and leaf.dtype.isnative:
            return leaf.astype(jax.dtypes.canonicalize_dtype(leaf.dtype), copy=False)
    elif hasattr(leaf, "dtype") and _is_key(leaf.dtype):
        is_known = isinstance(leaf, jax.Array)
        return jax.random.key_data(leaf) if is_known else jax.eval_shape(jax.random.key_data, leaf)
    return leaf


def _given_out(result: Any, dtype: Any) -> Any:
    jax = _jax()
    if result.dtype == dtype:
        return result
    if _is_key(dtype):
        return jax.random.wrap_key_data(result, impl=dtype._impl)
    return np.zeros(result.shape, dtype) if dtype == jax.dtypes.float0 else result.astype(dtype)


def _leaves(tree: Any, value: Any, what: str) -> list[Any]:
    if value is None:
        return [None] * int(tree.num_leaves)
    try:
        return list(tree.flatten_up_to(value))
    except (TypeError, ValueError) as error:
        raise UsageError(f"{what} does not have the structure that was traced: {error}") from None


class TreeSignature(Signature):
    def __init__(
        self, parameters: Sequence[Parameter], results: Sequence[Layout], convention: Convention
    ) -> None:
        super().__init__(parameters, results)
        self._convention = convention
        positional, keywords = convention.in_tree.children()
        self._positional = positional.children()
        self._keywords = dict(zip(keywords.node_data()[1], keywords.children()))
        if len(convention.kept) != len(self.parameters):
            raise UsageError("the entry's parameters are not the leaves; call it with entry='main'")

    def spread(self, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Sequence[Any]:
        count = len(self._positional)
        if len(args) > count:
            raise UsageError(f"too many arguments are given: the function was traced with {count}")
        if unknown := kwargs.keys() - self._keywords.keys():
            raise UsageError(f"the function was not traced with the keyword '{min(unknown)}'")
        leaves = list(self._convention.leading)
        for number, tree in enumerate(self._positional):
            value = args[number] if number < len(args) else None
            leaves += _leaves(tree, value, f"argument {number}")
        for key, tree in self._keywords.items():
            leaves += _leaves(tree, kwargs.get(key), f"argument '{key}'")
        return [_taken_in(leaves[number]) for number in self._convention.kept]

    def gather(self, results: list[Any]) -> Any:
        leaves = map(_given_out, results, self._convention.out_dtypes)
        return self._convention.out_tree.unflatten(leaves)
