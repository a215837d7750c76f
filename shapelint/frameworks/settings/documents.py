"""Parsing JSON, YAML and TOML within the budgets."""

from __future__ import annotations

import json
from typing import cast

from shapelint.limits import MAX_ALIASED_VALUES
from shapelint.python.costs import MAX_DATA_DEPTH, scan
from shapelint.python.machine import Machine
from shapelint.python.values import Value
from shapelint.tracing.unknown import Kind, Undecided

_TOO_DEEP = f"settings nested more than {MAX_DATA_DEPTH} deep are past the budget"


def parse(vm: Machine, language: str, text: str) -> Value:
    """Raises `Undecided` or `ValueError`."""
    vm.spend(len(text) // 4)
    try:
        return json.loads(text) if language == "json" else _PARSERS[language](vm, text)
    except RecursionError:
        raise Undecided(_TOO_DEEP) from None


def _toml(vm: Machine, text: str) -> Value:
    import tomllib

    # The parser makes every prefix of a dotted key, and walks a table's for each of its entries.
    dots = [line.count(".") for line in text.split("\n")]
    scan(vm, 16 * max(dots) * (sum(dots) + len(dots)))
    return tomllib.loads(text)


def _yaml(vm: Machine, text: str) -> Value:
    import yaml

    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    # The events come first, since building the values would expand aliases and recurse.
    count, opened = 0, []
    sizes: dict[str | None, int] = {}
    try:
        for event in yaml.parse(text, loader):
            if isinstance(event, yaml.CollectionStartEvent):
                opened.append((event.anchor, count))
            elif isinstance(event, yaml.CollectionEndEvent):
                anchor, before = opened.pop()
                sizes[anchor] = count - before
            elif isinstance(event, yaml.AliasEvent):
                count += sizes.get(event.anchor, 0)
            elif isinstance(event, yaml.ScalarEvent):  # `1:2:3` is a number in base 60
                scan(vm, event.value.count(":") ** 2)
            count += 1
            vm.spend(2)
            if len(opened) > MAX_DATA_DEPTH:
                raise Undecided(_TOO_DEEP)
            if count > MAX_ALIASED_VALUES:
                raise Undecided(
                    f"more than {MAX_ALIASED_VALUES:,} settings are past the budget",
                    kind=Kind.BUDGET,
                )
        return cast(Value, yaml.load(text, loader))
    except (yaml.YAMLError, ValueError) as error:
        is_deep = "nesting depth" in str(error)  # libyaml reads ahead, and has a limit of its own
        raise Undecided(
            _TOO_DEEP if is_deep else "the YAML does not parse", kind=Kind.UNREAD_CODE
        ) from None


_PARSERS = {"toml": _toml, "yaml": _yaml}
