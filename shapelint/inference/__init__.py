"""The propagator, and the shape rules of operators."""

from .analysis import Analysis, Fault, InputAxis, Requirement, Step, Violation
from .analyze import analyze
from .op import Op, Undetermined
from .registry import Result, shape_rule
from .tensor import Basis, Shape, Tensor, write_shape, write_size
from .traits import Trait

__all__ = [
    "Analysis",
    "Basis",
    "Fault",
    "InputAxis",
    "Op",
    "Requirement",
    "Result",
    "Shape",
    "Step",
    "Tensor",
    "Trait",
    "Undetermined",
    "Violation",
    "analyze",
    "shape_rule",
    "write_shape",
    "write_size",
]
