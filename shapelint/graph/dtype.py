"""Element types, numbered as ONNX numbers them."""

import re
from enum import IntEnum


class DType(IntEnum):
    UNKNOWN = 0  # the file does not say, and nothing may rest on it
    FLOAT = 1
    UINT8 = 2
    INT8 = 3
    UINT16 = 4
    INT16 = 5
    INT32 = 6
    INT64 = 7
    STRING = 8
    BOOL = 9
    FLOAT16 = 10
    DOUBLE = 11
    UINT32 = 12
    UINT64 = 13
    COMPLEX64 = 14
    COMPLEX128 = 15
    BFLOAT16 = 16
    FLOAT8E4M3FN = 17
    FLOAT8E4M3FNUZ = 18
    FLOAT8E5M2 = 19
    FLOAT8E5M2FNUZ = 20
    UINT4 = 21
    INT4 = 22
    FLOAT4E2M1 = 23
    FLOAT8E8M0 = 24
    UINT2 = 25
    INT2 = 26
    FLOAT6E2M3 = 27
    FLOAT6E3M2 = 28

    @property
    def label(self) -> str:
        """The name that numpy and the frameworks use: `float32`, `int64`."""
        return {"FLOAT": "float32", "DOUBLE": "float64"}.get(self.name, self.name.lower())

    @property
    def bits(self) -> int:
        width = re.search(r"\d+", self.label)
        return int(width[0]) if width else 8


UNDEFINED = DType.UNKNOWN
FLOAT = DType.FLOAT
UINT8 = DType.UINT8
INT8 = DType.INT8
UINT16 = DType.UINT16
INT16 = DType.INT16
INT32 = DType.INT32
INT64 = DType.INT64
STRING = DType.STRING
BOOL = DType.BOOL
FLOAT16 = DType.FLOAT16
DOUBLE = DType.DOUBLE
UINT32 = DType.UINT32
UINT64 = DType.UINT64
BFLOAT16 = DType.BFLOAT16

INTEGERS = frozenset({UINT8, INT8, UINT16, INT16, INT32, INT64, UINT32, UINT64})
FLOATS = frozenset({FLOAT16, BFLOAT16, FLOAT, DOUBLE})

_BY_NUMBER = {member.value: member for member in DType}


def numbered(number: int) -> DType:
    """The type that ONNX gives this number; unknown for one that is newer than we are."""
    return _BY_NUMBER.get(number, UNDEFINED)
