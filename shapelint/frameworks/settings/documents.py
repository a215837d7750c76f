"""Parsing JSON, YAML and TOML within the budgets."""

from __future__ import annotations

import json
import re
from collections.abc import Callable
from functools import cache, partial
from typing import Any, cast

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


@cache
def _loader(is_omegaconf: bool) -> Any:
    """OmegaConf's takes `1e-3` for a number."""
    import yaml

    loader: Any = type("Loader", (getattr(yaml, "CSafeLoader", yaml.SafeLoader),), {})
    if is_omegaconf:
        exponent = re.compile(r"[-+]?\d[\d_]*+(\.[\d_]*+)?[eE][-+]?\d+$")
        loader.add_implicit_resolver("tag:yaml.org,2002:float", exponent, list("-+0123456789"))
    return loader


def _yaml(vm: Machine, text: str, is_omegaconf: bool = False) -> Value:
    import yaml

    loader = _loader(is_omegaconf)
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


_PARSERS: dict[str, Callable[[Machine, str], Value]] = {
    "toml": _toml,
    "yaml": _yaml,
    "omegaconf": partial(_yaml, is_omegaconf=True),
}
