"""The public API for plugins: lint rules, and shape rules for operators. See docs/plugins.md."""

from .graph import Padding, Placement, Window, WindowKind
from .inference import (
    Basis,
    Fault,
    Op,
    Result,
    Shape,
    Step,
    Tensor,
    Trait,
    shape_rule,
    write_shape,
    write_size,
)
from .inference.facts import Joins, Pads, Permutes, PoolsAll, Projects, Reshapes, Resizes, Slides
from .lint.failure import Failure
from .lint.finding import Severity
from .lint.model import Model
from .lint.phrases import listed, per_axis, write_pads
from .lint.problem import Problem
from .lint.rule import Rule, rule
from .symbolic import Condition, Size, all_of, any_of, at_least, at_most, divisible, equal, product

__all__ = [
    "Basis",
    "Condition",
    "Failure",
    "Fault",
    "Joins",
    "Model",
    "Op",
    "Padding",
    "Pads",
    "Permutes",
    "Placement",
    "PoolsAll",
    "Problem",
    "Projects",
    "Reshapes",
    "Resizes",
    "Result",
    "Rule",
    "Severity",
    "Shape",
    "Size",
    "Slides",
    "Step",
    "Tensor",
    "Trait",
    "Window",
    "WindowKind",
    "all_of",
    "any_of",
    "at_least",
    "at_most",
    "divisible",
    "equal",
    "listed",
    "per_axis",
    "product",
    "rule",
    "shape_rule",
    "write_pads",
    "write_shape",
    "write_size",
]
