"""Operators whose shapes one pattern describes. inference/ops/patterns.py has the syntax."""

from __future__ import annotations

import re
from functools import partial

from shapelint.frameworks.layers.kinds import SHAPE, list_of, optional
from shapelint.frameworks.layers.layer import Call, Tensors
from shapelint.graph.dtype import numbered

from .table import attribute, count, flag, integer, raw_op

_SEGMENT_KINDS = ("Max", "Mean", "Min", "Prod", "Sum")
# The operators, their pattern, and the names of their outputs where there are several.
_PATTERNS = [
    (
        "Angle AsString Bucketize ComplexAbs Imag PopulationCount Real StaticRegexFullMatch "
        "StringLength StringToHashBucket StringToHashBucketFast StringToHashBucketStrong "
        "StringToNumber",
        "*any -> *any",
    ),
    (
        "Empty RandomStandardNormal RandomUniform RandomUniformInt StatelessRandomNormal "
        "StatelessRandomNormalV2 StatelessRandomUniform StatelessRandomUniformInt "
        "StatelessRandomUniformIntV2 StatelessRandomUniformV2 StatelessTruncatedNormal "
        "StatelessTruncatedNormalV2 TruncatedNormal",
        "=*shape -> *shape",
    ),
    ("HashTable HashTableV2 MutableHashTableV2 IteratorV2 ReadFile EncodeJpeg EncodePng", "- ->"),
    ("L2Loss LookupTableSizeV2 VarIsInitializedOp IsVariableInitialized", "- ->"),
    ("StatelessRandomGetKeyCounter", "- -> 1, 2", "key counter"),
    ("LookupTableFind LookupTableFindV2", "-, *keys, *value -> *keys *value"),
    ("ScatterNd", "-, -, =*shape -> *shape"),
    ("SparseToDense", "-, =*shape -> *shape"),
    ("Multinomial StatelessMultinomial", "samples _, =draws -> samples draws"),
    ("LinSpace", "-, -, =count -> count"),
    ("MatrixDeterminant", "*rest rows rows -> *rest"),
    ("LowerBound UpperBound", "rows _, rows values -> rows values"),
    ("InTopK InTopKV2", "samples _, samples -> samples"),
    ("Unique", "cells -> ?kinds, cells", "y idx"),
    ("UniqueWithCounts", "cells -> ?kinds, cells, ?kinds", "y idx count"),
    ("ListDiff", "_, _ -> ?kept, ?kept", "out idx"),
    ("Cross", "*rest 3, *rest 3 -> *rest 3"),
    ("MatrixSolve MatrixTriangularSolve", "*rest rows rows, *rest rows sides -> *rest rows sides"),
    (
        "ExtractGlimpse ExtractGlimpseV2",
        "samples _ _ channels, =high wide, samples 2 -> samples high wide channels",
    ),
    ("Bincount", "- -> ?bins"),
    (" ".join(f"Segment{kind}" for kind in _SEGMENT_KINDS), "rows *rest, rows -> ?segments *rest"),
    ("SparseSegmentMean SparseSegmentSqrtN SparseSegmentSum", "_ *rest -> ?segments *rest"),
    ("CropAndResize", "_ _ _ channels, boxes 4, boxes, =high wide -> boxes high wide channels"),
    (
        "ImageProjectiveTransformV2 ImageProjectiveTransformV3",
        "samples _ _ channels, -, =high wide -> samples high wide channels",
    ),
    ("NonMaxSuppression NonMaxSuppressionV2 NonMaxSuppressionV3", "boxes 4, boxes -> ?kept"),
    ("QuantizeV2", "*any, *range -> *any, *range, *range", "output output_min output_max"),
    (
        "SoftmaxCrossEntropyWithLogits",
        "samples classes, _ _ -> samples, samples classes",
        "loss backprop",
    ),
    (
        "SparseSoftmaxCrossEntropyWithLogits",
        "samples classes, samples -> samples, samples classes",
        "loss backprop",
    ),
    (
        "CTCGreedyDecoder",
        "_ samples _, samples -> ?cells 2, ?cells, 2, samples 1",
        "decoded_indices decoded_values decoded_shape log_probability",
    ),
]
_RECURRENT = [
    (
        "BlockLSTM BlockLSTMV2",
        "-, steps samples _, samples units, samples units -> "
        + ",".join(["steps samples units"] * 7),
        "i cs f o ci co h",
    ),
    (
        "LSTMBlockCell",
        "samples _, samples units, samples units -> " + ",".join(["samples units"] * 7),
        "i cs f o ci co h",
    ),
    ("GRUBlockCell", "samples _, samples units -> " + ",".join(["samples units"] * 4), "r u c h"),
]


def by_pattern(pattern: str, call: Call, op: str = "Pattern") -> Tensors:
    return call.emit(op, outputs=pattern.partition("->")[2].count(",") + 1, pattern=pattern)


for _op, _table in (("Pattern", _PATTERNS), ("RecurrentPattern", _RECURRENT)):
    for _names, _pattern, *_outputs in _table:
        raw_op(_names, 0, *_outputs)(partial(by_pattern, _pattern, op=_op))


def _stated(call: Call, name: str) -> str:
    """A size that an attribute states, unless it leaves that to the data."""
    size = integer(call, name, 0)
    return str(size) if size > 0 else f"?{name}"


@raw_op("DecodeJpeg DecodePng DecodeBmp DecodeAndCropJpeg")
def decode_image(call: Call) -> Tensors:
    return by_pattern(f"- -> ?high ?wide {_stated(call, 'channels')}", call)


@raw_op("DecodeWav", outputs="audio sample_rate")
def decode_wav(call: Call) -> Tensors:
    sizes = (_stated(call, f"desired_{each}") for each in ("samples", "channels"))
    return by_pattern(f"- -> {' '.join(sizes)},", call)


@raw_op("Bitcast")
def bit_cast(call: Call) -> Tensors:
    """A wider type takes the last axis in, and a narrower one adds an axis."""
    labels = (numbered(integer(call, name)).label for name in ("T", "type"))
    widths = [int(digits) for label in labels for digits in re.findall(r"\d+$", label)]
    if len(widths) < 2 or min(widths) < 8:
        call.fail("has a type of unknown width")
    source, result = widths
    reads, writes = (f" {a // b}" * (a > b) for a, b in ((result, source), (source, result)))
    return by_pattern(f"*any{reads} -> *any{writes}", call)


@raw_op("MatrixDiag MatrixDiagV2 MatrixDiagV3")
def diagonal_matrices(call: Call) -> Tensors:
    """Only the plain form: the main diagonal, of matrices that are no larger than it."""
    stated = [each and each.values for each in map(call.builder.constants.get, call.inputs[1:4])]
    if stated not in ([], [(0,), (-1,), (-1,)]):
        call.fail("fills other diagonals")
    return by_pattern("*rest rows -> *rest rows rows", call)


@raw_op("Mfcc")
def mfcc(call: Call) -> Tensors:
    coefficients = count(call, "dct_coefficient_count", 13)
    return by_pattern(f"channels frames _ -> channels frames {coefficients}", call)


@raw_op("NonMaxSuppressionV4", outputs="selected_indices valid_outputs")
def suppress(call: Call) -> Tensors:
    return _suppress(call, outputs=1)


def _suppress(call: Call, outputs: int) -> Tensors:
    kept = "most" if flag(call, "pad_to_max_output_size") else "?kept"
    return by_pattern("boxes 4, boxes, =most ->" + f" {kept}," * outputs, call)


@raw_op("NonMaxSuppressionV5", outputs="selected_indices selected_scores valid_outputs")
def suppress_softly(call: Call) -> Tensors:
    return _suppress(call, outputs=2)


@raw_op(
    "CombinedNonMaxSuppression", outputs="nmsed_boxes nmsed_scores nmsed_classes valid_detections"
)
def suppress_by_class(call: Call) -> Tensors:
    kept = "samples ?kept" if flag(call, "pad_per_class") else "samples most"
    reads = "samples boxes _ 4, samples boxes _, -, =most"
    return by_pattern(f"{reads} -> {kept} 4, {kept}, {kept}, samples", call)


@raw_op(" ".join(f"UnsortedSegment{kind}" for kind in ("Max", "Min", "Sum")), 3)
def segments(call: Call) -> Tensors:
    return call.emit("Segments")


@raw_op("UnsortedSegmentProd", 3)
def segment_products(call: Call) -> Tensors:
    return call.emit("Segments", multiplies=True)


@raw_op("IteratorGetNext", 0)
def next_element(call: Call) -> Tensors:
    shapes = attribute(call, "output_shapes", list_of(optional(SHAPE), ""))
    return call.emit("Supplied", [], outputs=len(shapes), shapes=shapes)
