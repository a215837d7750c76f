"""Finding the shape rule of an operator, by domain, name and opset."""

from __future__ import annotations

import pkgutil
from collections.abc import Callable, Iterator
from functools import cache, partial
from importlib import import_module
from typing import TypeAlias, TypeVar

from shapelint.graph import LAYER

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
_DOMAINS = ("", "ai.onnx.ml", LAYER)
_VENDORS = {"com.microsoft": "microsoft"}
# Families are imported until one has the operator, so the commonest come first.
_COMMON = """unary arithmetic convolutions pools matmul reshaping normalizing generators gathering
    transposing reductions slicing padding resizing splitting repeating"""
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


layer_rule = partial(shape_rule, domain=LAYER)


def find_rule(domain: str, name: str, opset: int) -> ShapeRule | None:
    """The newest rule that applies at `opset`."""
    if domain in _VENDORS:
        import_module(f"{_OPS}.{_VENDORS[domain]}")
    for family in _families() if domain in _DOMAINS else ():
        if (domain, name) in _built_in_rules:
            break
        import_module(f"{_OPS}.{family}")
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
    for family in (*_families(), *_VENDORS.values()):
        import_module(f"{_OPS}.{family}")
    return iter(sorted(_built_in_rules | _rules))


def _families() -> Iterator[str]:
    yield from _COMMON.split()
    yield from _every_family()


@cache
def _every_family() -> list[str]:
    files = pkgutil.iter_modules(import_module(_OPS).__path__)
    return [each.name for each in files if not each.ispkg]
