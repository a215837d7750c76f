"""Each operator's schema, read from a generated table, because importing onnx takes a second.

A line of the table has, between tabs: `domain:Name`, the first opset, a status, the least numbers
of inputs and outputs, the inputs, the outputs and the attributes. An input or output is
`name:variable:mask`, where bit N of the mask allows element type N and bit 0 a sequence. An
attribute is `name:type`. A `?` after a name makes it optional, and a `*` lets it repeat.
A line for a domain alone gives its newest opset.
"""

from __future__ import annotations

from functools import cache
from pathlib import Path
from typing import NamedTuple

TABLE = Path(__file__).with_name("schemas.txt")


class Parameter(NamedTuple):
    """An input or an output."""

    name: str
    mark: str  # "?", "*" or ""
    variable: str  # those that share one have the same element type
    mask: int

    @property
    def types(self) -> list[int]:
        return [number for number in range(1, self.mask.bit_length()) if self.mask >> number & 1]


class Schema(NamedTuple):
    since: int
    status: str  # "standard", "removed", or "contributed" for one of onnxruntime's own
    least_inputs: int
    least_outputs: int
    inputs: list[Parameter]
    outputs: list[Parameter]
    attributes: dict[str, str]  # the type of each; "*" stands for any other name
    required: list[str]


def versions(domain: str, name: str) -> dict[int, str]:
    """An operator's lines of the table, by first opset, in order. `parse` reads one."""
    table, key = _table(), f"\n{domain}:{name}\t"
    lines, start = {}, table.find(key)
    while name.isidentifier() and start >= 0 and table.startswith(key, start):
        end = table.index("\n", start + 1)
        since, _, line = table[start + len(key) : end].partition("\t")
        lines[int(since)], start = line, end
    return lines


def newest_opset(domain: str) -> int:
    table, key = _table(), f"\n{domain}:\t"
    start = table.index(key) + len(key)
    return int(table[start : table.index("\n", start)])


def parse(since: int, line: str) -> Schema:
    status, counts, inputs, outputs, listed = [*line.split("\t"), "", "", "", ""][:5]
    least_inputs, least_outputs = map(int, counts.split() or "00")
    attributes = dict(each.split(":") for each in listed.split())
    return Schema(
        since,
        status,
        least_inputs,
        least_outputs,
        _parameters(inputs),
        _parameters(outputs),
        {name.rstrip("?"): kind for name, kind in attributes.items()},
        [name for name in attributes if not name.endswith("?")],
    )


def parameter_at(parameters: list[Parameter], index: int) -> Parameter | None:
    if index < len(parameters):
        return parameters[index]
    return parameters[-1] if parameters and parameters[-1].mark == "*" else None


def _parameters(column: str) -> list[Parameter]:
    parameters = []
    for entry in column.split():
        marked, variable, mask = entry.split(":")
        name = marked.rstrip("?*")
        parameters.append(Parameter(name, marked[len(name) :], variable, int(mask, 16)))
    return parameters


@cache
def _table() -> str:
    return TABLE.read_text("utf-8")
