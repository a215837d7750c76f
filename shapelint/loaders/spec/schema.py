"""The JSON Schema of a spec, for editors, from the tables that the loader reads.

Running this module prints docs/spec.schema.json.
"""

from __future__ import annotations

import json

from shapelint.frameworks.layers.catalog import Definition, all_types, definitions, ranked
from shapelint.frameworks.layers.kinds import COUNT, SHAPE, Kind, Schema

from .vocabulary import BLOCK_TYPES, ENTRY_KEYS, FRAMEWORKS, HARMLESS, MODULES, TOP_KEYS

_TEXT: Schema = {"type": "string"}
_NAME: Schema = {"type": ["string", "integer"]}
_NAMES: Schema = {"anyOf": [_NAME, {"type": "array", "items": _NAME}]}
_VARIABLES: Schema = {"type": "object", "additionalProperties": {"type": ["number", "string"]}}


def spec_schema() -> Schema:
    kinds: dict[Kind[object], str] = {}
    arguments = [_arguments(each, kinds) for each in definitions()]
    inputs = {"anyOf": [SHAPE.schema, {"type": "object", "additionalProperties": SHAPE.schema}]}
    top = {
        "framework": {"enum": [*FRAMEWORKS], "description": "Sets layout, defaults and rounding."},
        "input": {**inputs, "description": "The input's shape, with the batch."},
        "inputs": {**inputs, "description": "The shape of each input, by name."},
        "layers": _reference("layers"),
        "version": {"enum": [1, "1"]},
        "with": _VARIABLES,
    }
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "shapelint layer spec",
        "type": "object",
        "required": ["framework", "layers"],
        "properties": {key: top.get(key, _TEXT) for key in TOP_KEYS},
        "$defs": {
            "layers": {"type": "array", "minItems": 1, "items": _reference("entry")},
            "entry": {"anyOf": [_reference("type"), _reference("layer"), _reference("block")]},
            "type": _type_name(),
            "layer": {**_entry("type", _reference("type")), "allOf": arguments},
            "block": {
                **_entry("layers", {"enum": [*BLOCK_TYPES]}),
                "propertyNames": {"enum": [*ENTRY_KEYS, "layers"]},
                "allOf": [{"properties": {"layers": _reference("layers")}}],
            },
            "commonKey": {
                "anyOf": [{"enum": [*ENTRY_KEYS, *HARMLESS, "input_shape"]}, {"pattern": "_param$"}]
            },
            **{
                name: {"description": kind.description, "anyOf": [kind.schema, {"type": "null"}]}
                for kind, name in kinds.items()
            },
        },
    }


def _reference(name: str) -> Schema:
    return {"$ref": f"#/$defs/{name}"}


def _type_name() -> Schema:
    """The list lets an editor complete a name. The pattern adds modules and lower case."""
    names = sorted(all_types())
    spellings = "|".join(dict.fromkeys([*names, *map(str.lower, names)]))
    return {"type": "string", "anyOf": [{"enum": names}, {"pattern": f"^{MODULES}({spellings})$"}]}


def _entry(required: str, type_name: Schema) -> Schema:
    keys = {
        "name": _NAME,
        "type": type_name,
        "from": {**_NAMES, "description": "Earlier layers or inputs; by default the layer above."},
        "expect": {**SHAPE.schema, "description": "The output shape to assert."},
        "repeat": COUNT.schema,
        "ignore": {**_NAMES, "description": "Rules to silence here."},
        "with": _VARIABLES,
    }
    properties = {key: keys.get(key, _TEXT) for key in ENTRY_KEYS}
    return {"type": "object", "required": [required], "properties": properties}


def _arguments(definition: Definition, kinds: dict[Kind[object], str]) -> Schema:
    """What the layers of one definition take. Each kind met is added to `kinds`."""
    kind = definition.type
    properties = {
        name: _reference(kinds.setdefault(parameter.kind, f"value{len(kinds)}"))
        for parameter in kind.parameters
        for name in parameter.names
    }
    own = {"enum": [*dict.fromkeys([*properties, *kind.ignored, "type"])]}
    return {
        "if": {"properties": {"type": {"enum": [*dict(ranked(kind, definition.names))]}}},
        "then": {
            "properties": properties,
            "propertyNames": {"anyOf": [own, _reference("commonKey")]},
        },
    }


def write_schema() -> str:
    """One line for each definition and each family of layers, so that changes diff well."""
    return _layout(spec_schema(), levels=4) + "\n"


def _layout(value: object, levels: int, indent: str = "") -> str:
    text = json.dumps(value, ensure_ascii=False)
    if not levels or len(text) < 100:
        return text
    inner = indent + "  "
    if isinstance(value, dict):
        lines = (
            f"{inner}{json.dumps(k)}: {_layout(v, levels - 1, inner)}" for k, v in value.items()
        )
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
    if isinstance(value, list):
        lines = (inner + _layout(each, levels - 1, inner) for each in value)
        return "[\n" + ",\n".join(lines) + f"\n{indent}]"
    return text


if __name__ == "__main__":
    print(write_schema(), end="")
