"""Writes the table of operator schemas: `python -m tests.inference.onnx_file.schema_table`.

The schemas are onnx's, and onnxruntime's for the operators that it adds.
"""

import re

import onnx
import onnxruntime
from onnxruntime.capi._pybind_state import get_all_operator_schema

from shapelint.inference.onnx_file.schemas import TABLE

DOMAINS = ("", "ai.onnx.ml", "com.microsoft")
# Neither library's Python interface shows which schemas allow attributes that they do not list.
TAKE_ANY_ATTRIBUTE = {"Constant", "LayerNormalization"}
VERSIONS = f"onnx {onnx.__version__} and onnxruntime {onnxruntime.__version__}"


def table():
    standard = {_key(each): each for each in onnx.defs.get_all_schemas_with_history()}
    schemas = {_key(each): each for each in get_all_operator_schema()} | standard
    newest = {domain: max(key[2] for key in schemas if key[0] == domain) for domain in DOMAINS}
    lines = [f"# Generated from {VERSIONS}. schemas.py describes the columns."]
    lines += [f"{domain}:\t{version}" for domain, version in newest.items()]
    lines += [_line(schemas[key], key in standard) for key in sorted(schemas) if key[0] in DOMAINS]
    return "\n".join(lines) + "\n"


def _key(schema):
    return schema.domain, schema.name, schema.since_version


def _line(schema, is_standard):
    head = f"{schema.domain}:{schema.name}\t{schema.since_version}"
    if schema.deprecated:
        return f"{head}\tremoved"
    status = "standard" if is_standard else "contributed"
    attributes = [
        f"{name}{'' if each.required else '?'}:{each.type.name.lower()}"
        for name, each in sorted(schema.attributes.items())
    ]
    if schema.name in TAKE_ANY_ATTRIBUTE or not is_standard:
        attributes.append("*?:any")
    types = {each.type_param_str: each.allowed_type_strs for each in schema.type_constraints}
    columns = [
        f"{schema.min_input} {schema.min_output}",
        " ".join(_parameter(each, types) for each in schema.inputs),
        " ".join(_parameter(each, types) for each in schema.outputs),
        " ".join(attributes),
    ]
    return "\t".join([head, status, *columns]).rstrip("\t")


def _parameter(formal, types):
    is_onnx = hasattr(formal, "type_str")
    variable = formal.type_str if is_onnx else formal.typeStr
    is_homogeneous = formal.is_homogeneous if is_onnx else formal.isHomogeneous
    mark = {"Single": "", "Optional": "?", "Variadic": "*"}[formal.option.name]
    allowed = types.get(variable, [variable])
    shared = variable if variable in types and is_homogeneous else ""
    return f"{formal.name.replace(' ', '_')}{mark}:{shared}:{_mask(allowed):x}"


def _mask(allowed):
    mask = 0
    for text in allowed:
        if "map(" in text:
            mask |= 1 << onnx.TensorProto.FLOAT  # we count a map as a vector of its values
        else:
            element = re.findall(r"\w+", text)[-1]
            mask |= 1 << onnx.TensorProto.DataType.Value(element.upper())
        mask |= "seq(" in text
    return mask


if __name__ == "__main__":
    TABLE.write_text(table(), encoding="utf-8")
