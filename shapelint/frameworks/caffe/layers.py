"""The layers of BVLC Caffe. A layer's arguments are the fields of its own `_param` group."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from shapelint.frameworks.layers import (
    borders,
    convolutions,
    dense,
    merging,
    normalization,
    pools,
    reshaping,
)
from shapelint.frameworks.layers.catalog import all_types
from shapelint.frameworks.layers.kinds import (
    AMOUNT,
    BLOB_SHAPE,
    COUNT,
    FLAG,
    INTEGER,
    TEXT,
    either,
    one_or_more,
)
from shapelint.frameworks.layers.layer import ONE, Call, LayerType, Lowering, Tensors
from shapelint.frameworks.layers.parameters import AXIS, Parameter
from shapelint.frameworks.layers.windows import read_window
from shapelint.frameworks.layers.wrappers import opaque
from shapelint.graph import Constant, WindowKind

# The domain of layers that have no lowering. A plugin gives one a shape rule under its type.
CUSTOM = "caffe"

SLICE_AXIS = Parameter(INTEGER, "slice_dim axis")
SLICE_POINTS = Parameter(one_or_more(AMOUNT, most=10_000), "slice_point")
TILES = Parameter(COUNT, "tiles")
TOP = Parameter(COUNT, "top_k")
GIVES_VALUES = Parameter(FLAG, "out_max_val")
LEVELS = Parameter(COUNT, "pyramid_height")
UNITS = Parameter(COUNT, "num_output", role="out_features")
EXPOSES_STATE = Parameter(FLAG, "expose_hidden")
SHARES_SLOPE = Parameter(FLAG, "channel_shared")
ENUM = either(TEXT, AMOUNT, "a name")

# The first version's names for layers and fields, and the second's for one layer.
_OLD_TYPES = {
    "conv": "convolution",
    "pool": "pooling",
    "softmaxloss": "softmaxwithloss",
    "images": "imagedata",
}
_OLD_FIELDS = {"kernelsize": "kernel_size", "biasterm": "bias_term", "hole": "dilation"}
_MOST_LEVELS = 16
_LAYERS: dict[str, tuple[LayerType, str]] = {}


def plain_type(written: str) -> str:
    """`InnerProduct` was once `INNER_PRODUCT`."""
    name = written.replace("_", "").lower()
    return _OLD_TYPES.get(name, name)


def find_layer(written: str) -> tuple[LayerType, str]:
    """A type's lowering, and the group that holds its arguments; "" for an unknown one."""
    return _LAYERS.get(plain_type(written), (LayerType(partial(opaque, domain=CUSTOM)), ""))


def layer(
    names: str, group: str = "", bottoms: range = ONE, like: str = ""
) -> Callable[[Lowering], Lowering]:
    """`like` is the layer of a spec whose parameters it has."""

    def register(lower: Lowering) -> Lowering:
        parameters = all_types()[like].parameters if like else (UNITS,) * (group == "recurrent")
        kind = LayerType(partial(_lower_checked, lower), parameters, inputs=bottoms)
        for name in map(plain_type, names.split()):
            _LAYERS[name] = kind, f"{group or name}_param"
        return lower

    return register


def _lower_checked(lower: Lowering, call: Call) -> Tensors:
    takes = call.layer.type.inputs
    if len(call.inputs) not in takes:
        most = f"{takes.start} or more" if len(takes) > 9 else " or ".join(map(str, takes))
        call.fail(f"has {len(call.inputs)} bottoms, but takes {most}")
    arguments = {_OLD_FIELDS.get(key, key): value for key, value in call.layer.arguments.items()}
    return lower(call.wrapping(call.layer._replace(arguments=arguments)))


def _with(call: Call, rank: int | None = None, **arguments: object) -> Call:
    layer = call.layer
    kind = layer.type._replace(rank=rank)
    return call.wrapping(layer._replace(type=kind, arguments={**layer.arguments, **arguments}))


def _enum(call: Call, name: str, words: str, default: str = "") -> str | None:
    """A field that may be written by name or by number. None for a value of some fork's."""
    value, choices = call.get(Parameter(ENUM, name), default or 0), words.split()
    word = dict(enumerate(choices)).get(value) if isinstance(value, int) else value.lower()
    return word if word in choices else None


_ANY, _TWO, _ONE_OR_TWO = range(1, 10_000), range(2, 3), range(1, 3)

layer("InnerProduct", "inner_product", like="InnerProduct")(dense.inner_product)
layer("Embed", like="Embed")(dense.embedding)
layer("BatchNorm", "batch_norm")(normalization.batch_norm)
layer("Scale", bottoms=_ONE_OR_TWO)(normalization.scale)
layer("Bias", bottoms=_ONE_OR_TWO)(normalization.scale)
layer("Concat", bottoms=_ANY, like="Concat")(merging.concatenate)
layer("Flatten")(reshaping.flatten)
layer("Reshape", like="Reshape")(reshaping.reshape)


@layer("AbsVal BNLL Clip Dropout ELU Exp Log MVN Power ReLU Sigmoid Swish TanH Threshold")
def elementwise(call: Call) -> Tensors:
    return call.emit("Elementwise")


@layer("LRN")
def local_response_norm(call: Call) -> Tensors:
    return call.emit("Elementwise", rank=4)


@layer("Softmax")
def softmax(call: Call) -> Tensors:
    return call.emit("Elementwise", axes=(call.get(AXIS, 1),))


@layer("PReLU")
def prelu(call: Call) -> Tensors:
    return normalization.prelu(_with(call, num_parameters=1) if call.get(SHARES_SLOPE) else call)


def _convolve(lower: Lowering, call: Call) -> Tensors:
    """Each bottom gives a top. The axes before `axis` are all batch."""
    if len(call.inputs) > 1:
        calls = (call.piece([each])._replace(is_reused=i > 0) for i, each in enumerate(call.inputs))
        return call.expose(tuple(_convolve(lower, each)[0] for each in calls))
    if (axis := call.get(AXIS, 1)) == 2:
        folded = lower(call.piece(call.piece().emit("FoldTime")))
        return call.emit("UnfoldTime", [*call.inputs, *folded])
    return lower(call) if axis == 1 else opaque(call, CUSTOM)


layer("Convolution", bottoms=_ANY, like="Convolution")(partial(_convolve, convolutions.convolution))
layer("Deconvolution", "convolution", _ANY, like="Deconvolution")(
    partial(_convolve, convolutions.transposed_convolution)
)


@layer("Im2col", "convolution", like="Convolution")
def patches(call: Call) -> Tensors:
    return call.emit("Patches", window=read_window(call, WindowKind.CONV, rank=2))


@layer("Pooling", like="Pooling")
def pool(call: Call) -> Tensors:
    """A second top holds the places of the maxima."""
    method, rounding = (
        _enum(call, "pool", "max ave stochastic"),
        _enum(call, "round_mode", "ceil floor"),
    )
    if method is None or rounding is None:
        return opaque(call, CUSTOM)
    call = _with(call, rank=2, pool=method, round_mode=rounding)
    if call.outputs_read < 2:
        return pools.caffe_pool(call)
    return call.expose(pools.caffe_pool(call.piece()) * 2)


@layer("SPP")
def pyramid_pool(call: Call) -> Tensors:
    levels = call.need(LEVELS)
    if levels > _MOST_LEVELS:
        call.refuse(LEVELS, f"is above {_MOST_LEVELS}, the limit")
    if levels == 1:
        return pools.caffe_pool(_with(call, rank=2, global_pooling=True, pool=None))
    return call.emit("PyramidPool", levels=levels)


@layer("Eltwise", bottoms=range(2, 10_000))
def merge(call: Call) -> Tensors:
    return merging.merge(_with(call, operation=_enum(call, "operation", "prod sum max", "sum")))


@layer("Crop", bottoms=_TWO)
def crop(call: Call) -> Tensors:
    return borders.crop_like(_with(call, axis=call.get(AXIS, 2)))


@layer("Split")
def split(call: Call) -> Tensors:
    return call.expose(call.inputs * call.outputs_read)


@layer("Slice")
def slice_axis(call: Call) -> Tensors:
    axis, points, parts = call.get(SLICE_AXIS, 1), call.get(SLICE_POINTS), call.outputs_read
    if not points:
        return call.emit("Split", outputs=parts, domain="", axis=axis)
    sizes = tuple(end - start for start, end in zip((0, *points), points, strict=False))
    if len(points) != parts - 1 or min(sizes) < 1:
        call.refuse(SLICE_POINTS, f"must be {parts - 1} rising numbers, for {parts} tops")
    inputs = [*call.inputs, call.constant(Constant((parts,), values=(*sizes, -1)))]
    return call.emit("SplitInto", inputs, outputs=parts, axis=axis)


@layer("Tile")
def tile(call: Call) -> Tensors:
    times = call.constant(Constant((1,), values=(call.need(TILES),)))
    return call.emit("Repeat", [*call.inputs, times], axis=call.get(AXIS, 1))


@layer("Reduction")
def reduction(call: Call) -> Tensors:
    """Over `axis` and all that follow it."""
    flat = call.piece().emit("Flatten", start=call.get(AXIS, 0), end=-1)
    return call.emit("ReduceSum", flat, domain="", axes=(-1,), keepdims=False)


@layer("ArgMax")
def top_positions(call: Call) -> Tensors:
    return call.emit(
        "TopPositions", axis=call.get(AXIS), count=call.get(TOP, 1), pairs=call.get(GIVES_VALUES)
    )


@layer("BatchReindex", bottoms=_TWO)
def reindex(call: Call) -> Tensors:
    return call.emit("Pattern", pattern="_ *rest, rows -> rows *rest")


@layer("Filter", bottoms=range(2, 10_000))
def filter_samples(call: Call) -> Tensors:
    """The last bottom says which samples of the others to keep."""
    rests = [f"*rest{index}" for index in range(len(call.inputs))]
    reads = ", ".join(f"samples {rest}" for rest in rests)
    writes = ", ".join(f"?kept {rest}" for rest in rests[:-1])
    return call.emit("Pattern", outputs=len(rests) - 1, pattern=f"{reads} -> {writes}")


@layer("Parameter", bottoms=range(1))
def parameter(call: Call) -> Tensors:
    weights = call.constant(Constant(call.get(Parameter(BLOB_SHAPE, "shape"), ())))
    return call.emit("Identity", [weights], domain="")


@layer("Silence HDF5Output", bottoms=_ANY)
def sink(_call: Call) -> Tensors:
    return ()


def _recur(gates: int, call: Call) -> Tensors:
    """The bottoms are the sequence, where sequences begin, any static input, and any states."""
    states = (2 if gates == 4 else 1) * call.get(EXPOSES_STATE, False)
    units, given = call.need(UNITS), call.inputs[len(call.inputs) - states :]
    steps = call.piece(call.inputs[: len(call.inputs) - states]).emit("Steps")
    return call.emit(
        "Recurrent",
        [*steps, *given],
        outputs=1 + states,
        cells=((gates, units, units, 1),),
        directions=1,
        returns_sequences=True,
        stacks_states=True,
    )


layer("LSTM", "recurrent", range(2, 6))(partial(_recur, 4))
layer("RNN", "recurrent", range(2, 5))(partial(_recur, 1))


@layer("LSTMUnit", bottoms=range(3, 4))
def lstm_unit(call: Call) -> Tensors:
    pattern = "1 samples units, 1 samples _, 1 samples -> 1 samples units, 1 samples units"
    return call.emit("RecurrentPattern", outputs=2, pattern=pattern)


def _score(second_top: str, call: Call) -> Tensors:
    outputs = max(call.outputs_read, 1)
    axis, count = call.get(AXIS, 1), call.get(TOP, 1)
    return call.emit("ClassScore", outputs=outputs, axis=axis, count=count, second=second_top)


layer("SoftmaxWithLoss", "softmax", _TWO)(partial(_score, "scores"))
layer("InfogainLoss", "infogain_loss", range(2, 4))(partial(_score, "scores"))
layer("Accuracy", bottoms=_TWO)(partial(_score, "classes"))


@layer("EuclideanLoss SigmoidCrossEntropyLoss", bottoms=_TWO)
def cell_loss(call: Call) -> Tensors:
    return call.emit("SampleScore", pairs_cells=True)


@layer("HingeLoss MultinomialLogisticLoss", bottoms=_TWO)
@layer("ContrastiveLoss", bottoms=range(3, 4))
def sample_loss(call: Call) -> Tensors:
    return call.emit("SampleScore", pairs_cells=len(call.inputs) > 2)
