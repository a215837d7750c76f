"""Finding the shape rule of an operator, by domain, name and opset."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from importlib import import_module
from typing import TYPE_CHECKING, TypeAlias, TypeVar

from shapelint.graph import LAYER

from .tensor import Shape, Tensor

if TYPE_CHECKING:
    from .op import Op

# One output, or a list of them. Outputs left off the end of the list are unknown.
Output: TypeAlias = Tensor | Shape | None
Result: TypeAlias = Output | list[Output]
ShapeRule: TypeAlias = Callable[["Op"], Result]
_Rule = TypeVar("_Rule", bound=ShapeRule)

NEWEST_OPSET = 1 << 30

# Each package registers its rules when imported, which waits until a model needs the domain.
_BUILT_IN = {
    "": "shapelint.inference.ops",
    "ai.onnx.ml": "shapelint.inference.ops",
    LAYER: "shapelint.inference.ops.layers",
    "com.microsoft": "shapelint.inference.ops.microsoft",
}
_rules: dict[tuple[str, str], dict[int, ShapeRule]] = {}


def shape_rule(*names: str, domain: str = "", since: int = 1) -> Callable[[_Rule], _Rule]:
    """Register a function as the shape rule of these operators, from opset `since` on.

    It takes an `Op` and returns the output's shape, a `Tensor`, or a list of them.
    """

    def register(rule: _Rule) -> _Rule:
        for name in names:
            _rules.setdefault((domain, name), {})[since] = rule
        return rule

    return register


def find_rule(domain: str, name: str, opset: int) -> ShapeRule | None:
    """The newest rule that applies at `opset`."""
    if domain in _BUILT_IN:
        import_module(_BUILT_IN[domain])
    versions = _rules.get((domain, name), {})
    since = max((version for version in versions if version <= opset), default=None)
    return None if since is None else versions[since]


def registered_operators() -> Iterator[tuple[str, str]]:
    """The domain and name of every operator that has a rule."""
    for package in _BUILT_IN.values():
        import_module(package)
    return iter(sorted(_rules))
