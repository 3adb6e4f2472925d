"""Reads MLIR, and runs, folds, analyses, checks or steps through it.

    module = pleat.read(jax.jit(f).lower(x, w))
    y = module.run(x, w, stop_on="nan")
    print(module.fold())
"""

from ._core import version as __version__
from .analysis import Access, Analysis, Block, Facts
from .checking import Bisection, Check, Comparison, Step, bisect, check
from .debugger import Debugger, Frame, Stop, Variable
from .definitions import pure
from .errors import Diagnostic, Error, InputError, LimitError, Location, ProgramError, UsageError
from .module import Module, read
from .shapes import Constraint, Shape, Shapes

__all__ = [
    "Access",
    "Analysis",
    "Bisection",
    "Block",
    "Check",
    "Comparison",
    "Constraint",
    "Debugger",
    "Diagnostic",
    "Error",
    "Facts",
    "Frame",
    "InputError",
    "LimitError",
    "Location",
    "Module",
    "ProgramError",
    "Shape",
    "Shapes",
    "Step",
    "Stop",
    "UsageError",
    "Variable",
    "__version__",
    "bisect",
    "check",
    "pure",
    "read",
]
