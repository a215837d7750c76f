"""The parts of TensorFlow's protobuf messages that bear on shapes, and parsing them."""

from __future__ import annotations

import re
from functools import cache
from typing import Any, BinaryIO

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory
from google.protobuf.message import DecodeError

from shapelint.errors import LoadError
from shapelint.loaders.wire import LONGEST_KEPT, Layout, skeleton, too_deep
from shapelint.source import decode

# In the order of their numbers. Each has a `_REF` twin, 100 further on.
_DATA_TYPES = """
    INVALID FLOAT DOUBLE INT32 UINT8 INT16 INT8 STRING COMPLEX64 INT64 BOOL QINT8 QUINT8 QINT32
    BFLOAT16 QINT16 QUINT16 UINT16 COMPLEX128 HALF RESOURCE VARIANT UINT32 UINT64 FLOAT8_E5M2
    FLOAT8_E4M3FN FLOAT8_E4M3FNUZ FLOAT8_E4M3B11FNUZ FLOAT8_E5M2FNUZ INT4 UINT4 INT2 UINT2
    FLOAT4_E2M1FN
"""
DATA_TYPES = _DATA_TYPES.split()

# Each field is `number:name:type`, with `*` for a repeated one. A map is a list of its entries.
_MESSAGES = {
    "SavedModel": "2:meta_graphs:*MetaGraph",
    "MetaGraph": "1:meta_info_def:MetaInfo 2:graph_def:Graph 5:signature_def:*SignatureEntry",
    "MetaInfo": "4:tags:*string",
    "SignatureEntry": "1:key:string 2:value:Signature",
    "Signature": "1:inputs:*TensorInfoEntry 2:outputs:*TensorInfoEntry",
    "TensorInfoEntry": "1:key:string 2:value:Named",
    "Named": "1:name:string",
    "Graph": "1:node:*Node 2:library:Library 4:versions:Versions",
    "Versions": "1:producer:int32",
    "Library": "1:function:*Function",
    "Function": "1:signature:OpDef 3:node_def:*Node 4:ret:*TextEntry",
    "OpDef": "1:name:string 2:input_arg:*Named 3:output_arg:*Named",
    "TextEntry": "1:key:string 2:value:string",
    "Node": "1:name:string 2:op:string 3:input:*string 5:attr:*AttrEntry",
    "AttrEntry": "1:key:string 2:value:Attr",
    "Attr": "1:list:List 2:s:bytes 3:i:int64 4:f:float 5:b:bool 6:type:DataType 7:shape:Shape "
    "8:tensor:Tensor 10:func:Named",
    "List": "2:s:*bytes 3:i:*int64 4:f:*float 5:b:*bool 7:shape:*Shape 9:func:*Named",
    "Shape": "2:dim:*Dim 3:unknown_rank:bool",
    "Dim": "1:size:int64",
    "Tensor": "1:dtype:DataType 2:tensor_shape:Shape 4:tensor_content:bytes 5:float_val:*float "
    "6:double_val:*double 7:int_val:*int32 10:int64_val:*int64 11:bool_val:*bool",
}
_LAYOUT = Layout(
    "a TensorFlow graph",
    b"\x08\x0a",
    {
        "saved model": {2: "meta graph"},
        "meta graph": {2: "graph", 4: "unused", 7: "unused"},
        "graph": {1: "node", 2: "library", 5: "unused"},
        "library": {1: "function"},
        "function": {3: "node"},
        "node": {5: "entry"},
        "entry": {2: "attribute"},
        "attribute": {2: "unused", 8: "tensor"},
        "tensor": dict.fromkeys(range(4, 19), "unused"),
    },
    {"graph": 1, "function": 3},
    {"tensor": (8,)},  # the words of a vocabulary
    lambda _content, _length: b"",
)
# Possessive, so that a weight of megabytes is passed at the speed of a search.
_LONG_CONTENT = rb'tensor_content: *"(?=[^\n]{%d})(?:[^"\\\n]++|\\.)*+"' % (4 * LONGEST_KEPT)


def parse_binary(file: BinaryIO) -> Any:
    """A SavedModel, which opens with its version, or else a GraphDef."""
    is_saved_model = file.read(1) == b"\x08"
    message = _message("SavedModel" if is_saved_model else "Graph")
    try:
        message.ParseFromString(
            skeleton(file, _LAYOUT, "saved model" if is_saved_model else "graph")
        )
    except (DecodeError, UnicodeDecodeError) as error:
        raise _LAYOUT.damaged() from error
    return message


def parse_text(data: bytes) -> Any:
    from google.protobuf import text_format

    data = re.sub(_LONG_CONTENT, b"", data)
    text = decode(data)
    message = _message("SavedModel" if re.search(r"(?m)^meta_graphs\b", text) else "Graph")
    try:
        return text_format.Merge(text, message, allow_unknown_field=True)
    except text_format.ParseError as error:
        # The message quotes its whole line, which may be the whole file.
        cause = re.sub(r"(?s)^[\d: ]*(?:'.*': )?", "", str(error))[:200]
        raise LoadError(f"invalid protobuf text: {cause}", error.GetLine()) from error
    except RecursionError as error:
        raise too_deep() from error


def _message(name: str) -> Any:
    return message_factory.GetMessageClass(_pool().FindMessageTypeByName(name))()


@cache
def _pool() -> Any:
    """A pool of our own, since the program that calls us may have TensorFlow's in the default."""
    file = descriptor_pb2.FileDescriptorProto(name="graph.proto")
    data_types = file.enum_type.add(name="DataType")
    for number, name in enumerate(DATA_TYPES):
        data_types.value.add(name=f"DT_{name}", number=number)
        data_types.value.add(name=f"DT_{name}_REF", number=number + 100)
    for name, fields in _MESSAGES.items():
        message = file.message_type.add(name=name)
        for slot, key, kind in (each.split(":") for each in fields.split()):
            field: Any = message.field.add(name=key, number=int(slot))
            field.label = field.LABEL_REPEATED if kind[0] == "*" else field.LABEL_OPTIONAL
            if (kind := kind.lstrip("*")).islower():
                field.type = getattr(field, f"TYPE_{kind.upper()}")
            else:
                field.type = field.TYPE_ENUM if kind == "DataType" else field.TYPE_MESSAGE
                field.type_name = f".{kind}"
    pool: Any = descriptor_pool.DescriptorPool()
    pool.Add(file)
    return pool
