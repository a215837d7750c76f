"""Finding rules, ours and anyone's, through the `shapelint.rules` entry point."""

from __future__ import annotations

import pkgutil
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from types import ModuleType
from typing import NamedTuple

from .entry_points import find_entry_points
from .rule import Rule

ENTRY_POINT_GROUP = "shapelint.rules"
BUILT_IN = "builtin"


class Plugins(NamedTuple):
    rules: dict[str, Rule]  # by name, sorted
    failures: list[str]  # a line for each plugin that did not load; any makes the run exit 2


@cache
def load_plugins() -> Plugins:
    """Import every plugin, which also registers its shape rules and layers."""
    rules: dict[str, Rule] = {}
    failures = []
    entries = sorted(find_entry_points(ENTRY_POINT_GROUP), key=lambda e: (e.name != BUILT_IN, e))
    providers = set()
    for entry in entries:
        try:
            for found in _rules_in(entry.load()):
                providers.add(entry.name)
                if rules.setdefault(found.name, found) is not found:
                    failures.append(
                        f"plugin {entry.name} defines {found.name}, a name already taken"
                    )
        except (Exception, SystemExit) as error:
            failures.append(f"plugin {entry.name} failed to load: {type(error).__name__}: {error}")
    if BUILT_IN not in providers:
        failures.append("the built-in rules are missing; install shapelint again with pip")
    return Plugins(dict(sorted(rules.items())), failures)


def _rules_in(plugin: object) -> Iterator[Rule]:
    """The rules of a module, and of each module in it if it is a package."""
    if isinstance(plugin, Rule):
        yield plugin
        return
    if not isinstance(plugin, ModuleType):
        raise TypeError("the entry point names neither a module nor a rule")
    yield from (value for value in list(vars(plugin).values()) if isinstance(value, Rule))
    for module in pkgutil.iter_modules(getattr(plugin, "__path__", [])):
        if not module.name.startswith("_"):
            yield from _rules_in(import_module(f"{plugin.__name__}.{module.name}"))
