"""Finding the shape rule of an operator, by domain, name and opset."""

from __future__ import annotations

import pkgutil
from collections.abc import Callable, Iterator
from functools import cache
from importlib import import_module
from typing import TypeAlias, TypeVar

from shapelint.graph import LAYER, TRACED

from .op import Op
from .tensor import Shape, Tensor
from .traits import Trait

# One output, or a list of them. Outputs left off the end of the list are unknown.
Output: TypeAlias = Tensor | Shape | None
Result: TypeAlias = Output | list[Output]
ShapeRule: TypeAlias = Callable[[Op], Result]
_Rule = TypeVar("_Rule", bound=ShapeRule)

NEWEST_OPSET = 1 << 30

_OPS = "shapelint.inference.ops"
# Each package registers its rules when imported, which waits until a model needs the domain.
_PACKAGES = {
    "": _OPS,
    "ai.onnx.ml": _OPS,
    LAYER: f"{_OPS}.layers",
    TRACED: f"{_OPS}.traced",
    "com.microsoft": f"{_OPS}.microsoft",
}
# By domain and operator, then by the first opset that a rule applies to.
_built_in_rules: dict[tuple[str, str], dict[int, ShapeRule]] = {}
_rules: dict[tuple[str, str], dict[int, ShapeRule]] = {}  # those of plugins
_traits: dict[tuple[str, str], Trait] = {}


def shape_rule(
    *names: str, domain: str = "", since: int = 1, traits: Trait = Trait.NONE
) -> Callable[[_Rule], _Rule]:
    """Register a function as the shape rule of these operators, from opset `since` on.

    It takes an `Op` and returns the output's shape, a `Tensor`, or a list of them. A plugin's
    rule wins over a built-in one, and its `traits` add to those that the operator has.
    """

    def register(rule: _Rule) -> _Rule:
        is_built_in = (getattr(rule, "__module__", None) or "").startswith(_OPS)
        rules = _built_in_rules if is_built_in else _rules
        for name in names:
            rules.setdefault((domain, name), {})[since] = rule
            if traits:
                _traits[domain, name] = traits_of(domain, name) | traits
        return rule

    return register


def find_rule(domain: str, name: str, opset: int) -> ShapeRule | None:
    """The newest rule that applies at `opset`."""
    if domain in _PACKAGES:
        import_module(_PACKAGES[domain])
        if _PACKAGES[domain] == _OPS and (domain, name) not in _built_in_rules:
            _import_every_family()
    for rules in (_rules, _built_in_rules):
        versions = rules.get((domain, name), {})
        if applicable := [since for since in versions if since <= opset]:
            return versions[max(applicable)]
    return None


def has_plugin_rule(domain: str, name: str) -> bool:
    return (domain, name) in _rules


def traits_of(domain: str, name: str) -> Trait:
    return _traits.get((domain, name), Trait.NONE)


def registered_operators() -> Iterator[tuple[str, str]]:
    """The domain and name of every operator that has a rule."""
    for package in _PACKAGES.values():
        import_module(package)
    _import_every_family()
    return iter(sorted(_built_in_rules | _rules))


@cache
def _import_every_family() -> None:
    for module in pkgutil.iter_modules(import_module(_OPS).__path__):
        if not module.ispkg:
            import_module(f"{_OPS}.{module.name}")
