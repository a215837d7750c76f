"""What onnxruntime's kernels refuse, although the operator's shapes work out."""

from __future__ import annotations

from collections.abc import Callable

from shapelint.graph import Constant
from shapelint.graph import dtype as types
from shapelint.limits import MAX_INTEGER
from shapelint.symbolic import Size, all_of, any_of, at_least, at_most, equal, is_known, product

from ..analysis import Fault, InputAxis
from ..arrays import span_of
from ..contracts import expect_input
from ..facts import Slides
from ..op import Op
from ..tensor import Basis, Shape, counted, write_shape, write_size

# Takes the node, and the shape that its shape rule gave its first output.
_Limit = Callable[[Op, Shape | None], None]
_limits: dict[tuple[str, str], list[_Limit]] = {}
_ML = "ai.onnx.ml"


def _limit(*names: str, domain: str = "") -> Callable[[_Limit], _Limit]:
    def register(check: _Limit) -> _Limit:
        for name in names:
            _limits.setdefault((domain, name), []).append(check)
        return check

    return register


def limits_of(domain: str, name: str) -> list[_Limit]:
    return _limits.get((domain, name), [])


def _within(op: Op, index: int, what: str, low: Size, high: Size) -> None:
    """Demand that the integers in an input, as far as we know them, lie in a range."""
    if op.has(index) and (span := span_of(op.input(index))):
        holds = all_of([at_least(span[0], low), at_most(span[1], high)])
        value = span[1] if at_least(span[0], low) is True else span[0]
        limits = f"{write_size(low)} to {write_size(high)}"
        op.require(holds, Fault.SHAPE, f"has {what} of {write_size(value)}, outside {limits}")


# Windows and resizing


@_limit("AveragePool", "MaxPool")
def _same_padding_is_not_negative(op: Op, _: Shape | None) -> None:
    fact = op.step.fact
    if not isinstance(fact, Slides) or not fact.window.is_same or max(fact.window.dilation) > 1:
        return
    # Only the fast kernel for plain float pools minds.
    is_plain = len(op.node.outputs) == 1 and not op.flag("storage_order")
    is_old = op.node.op == "MaxPool" or op.opset < 19
    if not (is_plain and is_old and op.input(0).dtype == types.FLOAT):
        return
    window = fact.window
    for axis, (size, output, *_rest), kernel, stride in zip(
        fact.axes, fact.placements, window.kernel, window.stride, strict=True
    ):
        if kernel < stride:
            message = (
                f"needs a negative SAME padding for a kernel of {kernel} at stride {stride} over "
                f"{write_size(size)} cells, which onnxruntime refuses"
            )
            holds = at_least((output - 1) * stride + kernel, size)
            if not op.require(holds, Fault.PADDING, message, InputAxis(0, axis), actual=size):
                return


@_limit("AveragePool", "GlobalAveragePool", "GlobalLpPool", "GlobalMaxPool", "LpPool", "MaxPool")
def _at_most_three_spatial_axes(op: Op, _: Shape | None) -> None:
    if (count := len(op.shape()) - 2) > 3:
        op.fail(Fault.SHAPE, f"pools over {count} axes, and onnxruntime over at most 3")


@_limit("AveragePool", "LpPool", "MaxPool", "MaxUnpool")
def _stated_pads_are_below_the_kernel(op: Op, _: Shape | None) -> None:
    for pad, kernel in zip(op.integers("pads", ()), op.integers("kernel_shape") * 2, strict=False):
        if pad >= kernel:
            op.fail(Fault.PADDING, f"has a pad of {pad}, which must be below its kernel ({kernel})")


@_limit("MaxUnpool")
def _unpools_into_enough(op: Op, output: Shape | None) -> None:
    shape = op.shape()
    for size in output or ():
        op.require(at_least(size, 1), Fault.SHAPE, f"gives {write_shape(output)}, which is empty")
    for name, count in (("strides", len(shape) - 2), ("pads", 2 * len(shape) - 4)):
        if (stated := len(op.integers(name, ()))) not in (0, count):
            op.fail(Fault.SHAPE, f"has {stated} {name}, where it needs {count}")
    if output is not None and op.has(2):
        holds = len(output) == len(shape) and all_of(map(equal, output[:2], shape[:2]))
        op.require(holds, Fault.SHAPE, f"unpools {write_shape(shape)} to {write_shape(output)}")
    _within(op, 1, "an index", 0, product(output or (op.unknown(),)) - 1)


@_limit("LRN")
def _takes_images(op: Op, _: Shape | None) -> None:
    op.shape(0, rank=4)


@_limit("Resize", "Upsample")
def _interpolates_space_only(op: Op, output: Shape | None) -> None:
    mode, shape = op.text("mode", "nearest"), op.shape()
    if mode == "nearest" or output is None or len(shape) in ((2, 3) if mode == "linear" else (2,)):
        return
    if len(shape) not in ((4, 5) if mode == "linear" else (4,)):
        op.fail(Fault.SHAPE, f"has {len(shape)} axes, which onnxruntime refuses in {mode} mode")
    kept = [op.decide(equal(old, new)) for old, new in zip(shape, output, strict=True)]
    scales = op.input(2).values if op.has(2) else None
    if scales and len(scales) == len(shape) and all(isinstance(each, float) for each in scales):
        kept = [each == 1 for each in scales]
    # Exports are channels-first, so a last axis that some size would keep is no way out.
    holds = all_of([kept[0], (len(shape) == 4 and kept[3] is True) or kept[1]])
    if holds is False or all(map(is_known, shape + output)):
        message = (
            f"resizes {write_shape(shape)} to {write_shape(output)}, but onnxruntime's "
            f"{mode} mode cannot change the batch or the channels"
        )
        op.require(holds, Fault.SHAPE, message)


@_limit("AffineGrid")
def _grid_is_not_empty(op: Op, output: Shape | None) -> None:
    for size in (output or ())[1:]:
        op.require(at_least(size, 1), Fault.SHAPE, "asks for an empty grid")


@_limit("Resize")
def _region_has_two_ends(op: Op, _: Shape | None) -> None:
    if op.text("coordinate_transformation_mode", "") == "tf_crop_and_resize" and op.has(1):
        count = len(op.integers("axes", ()) or op.shape())
        holds = any_of(equal(product(op.shape(1)), 2 * n) for n in (count, len(op.shape())))
        op.require(holds, Fault.SHAPE, f"needs {2 * count} numbers in its roi")


@_limit("Resize")
def _options_suit_the_mode(op: Op, output: Shape | None) -> None:
    mode, smooths = op.text("mode", "nearest"), op.flag("antialias")
    rounding = op.text("nearest_mode", "floor")
    if mode == "nearest" and rounding.removeprefix("round_prefer_") not in ("floor", "ceil", ""):
        op.fail(Fault.GRAPH, f"has the unknown nearest_mode {rounding}")
    if smooths and mode == "nearest":
        op.fail(Fault.GRAPH, "has antialias, which needs the linear or the cubic mode")
    if op.flag("exclude_outside") and mode != "cubic" and not smooths:
        op.fail(Fault.GRAPH, "has exclude_outside, which needs antialias or the cubic mode")
    for old, new in zip(op.shape(), output or (), strict=False):
        if new == 0 != old and op.has(3) and 0 in (op.input(3).values or ()):
            op.fail(Fault.SHAPE, f"resizes an axis of {write_size(old)} to 0")


@_limit("GridSample")
def _cubic_is_for_images(op: Op, _: Shape | None) -> None:
    if op.text("mode", "linear") == "cubic":
        op.shape(0, rank=4)


@_limit("RoiAlign")
def _regions_name_an_image(op: Op, _: Shape | None) -> None:
    _within(op, 2, "a batch index", 0, op.shape()[0] - 1)


# Counts of inputs and outputs that depend on an attribute


@_limit("Split")
def _split_says_how(op: Op, _: Shape | None) -> None:
    stated, count = op.optional_integer("num_outputs"), len(op.node.outputs)
    if op.opset >= 18 and op.has(1) == (stated is not None):
        has = "both the input split and" if op.has(1) else "neither the input split nor"
        op.fail(Fault.GRAPH, f"has {has} the attribute num_outputs; from opset 18 it needs one")
    if stated not in (None, count):
        op.fail(Fault.GRAPH, f"has num_outputs {stated}, but {counted(count, 'outputs')}")


@_limit("BatchNormalization")
def _statistics_only_in_training(op: Op, _: Shape | None) -> None:
    count, wanted = len(op.node.outputs), 3 if op.flag("training_mode") else 1
    if count != wanted and op.opset >= 14:
        has = counted(count, "outputs")
        op.fail(Fault.GRAPH, f"has {has}, but its training_mode calls for {wanted}")


@_limit("GRU", "LSTM", "RNN")
def _states_its_size(op: Op, _: Shape | None) -> None:
    if "hidden_size" not in op.attributes:
        op.fail(Fault.GRAPH, "lacks the attribute hidden_size, which onnxruntime needs")
    _within(op, 4, "a sequence length", 0, op.shape()[op.flag("layout")])


@_limit("ConvTranspose")
def _states_its_padding_once(op: Op, _: Shape | None) -> None:
    if op.integers("pads", ()) and (mode := op.text("auto_pad", "NOTSET")) not in ("", "NOTSET"):
        op.fail(Fault.PADDING, f"has both pads and auto_pad {mode}, which ONNX forbids")
    if len(op.integers("output_shape", ())) == len(op.shape()):
        op.fail(Fault.SHAPE, "has an output_shape with the batch and the channels in it")


@_limit("ConstantOfShape")
def _fills_with_one_value(op: Op, _: Shape | None) -> None:
    value = op.attributes.get("value")
    if isinstance(value, Constant) and value.shape != (1,):
        op.fail(Fault.GRAPH, f"needs a vector of one as its value, not {write_shape(value.shape)}")


# Types and values


@_limit("Mod")
def _floats_need_fmod(op: Op, _: Shape | None) -> None:
    if op.input(0).dtype in types.FLOATS and not op.flag("fmod") and op.opset < 28:
        op.fail(Fault.TYPE, "gets floats, which before opset 28 need fmod = 1")


@_limit("Div", "Mod")
def _divisor_is_not_zero(op: Op, _: Shape | None) -> None:
    divisor = op.input(1)
    if divisor.basis is Basis.CONSTANT and divisor.holds_indices and 0 in (divisor.values or ()):
        op.fail(Fault.SHAPE, "divides integers by 0")


@_limit("DFT")
def _one_side_is_of_a_real_signal(op: Op, _: Shape | None) -> None:
    if op.flag("onesided"):
        parts = 2 if op.flag("inverse") else 1
        op.match(op.shape()[-1], parts, Fault.SHAPE, "on its last axis, being one-sided")


@_limit("BitCast")
def _keeps_the_width(op: Op, _: Shape | None) -> None:
    old, new = types.numbered(op.input(0).dtype), types.numbered(op.integer("to"))
    if old and new and old.bits != new.bits:
        op.fail(Fault.TYPE, f"reads {old.label} as {new.label}, which has another width")


@_limit("Dropout")
def _ratio_is_a_share(op: Op, _: Shape | None) -> None:
    for ratio in (op.input(1).values or ()) if op.has(1) else ():
        if isinstance(ratio, float) and not 0 <= ratio < 1:
            op.fail(Fault.SHAPE, f"has a ratio of {ratio:g}, which must be from 0 to below 1")


@_limit("BlackmanWindow", "HammingWindow", "HannWindow")
def _is_not_empty(op: Op, output: Shape | None) -> None:
    for size in output or ():
        op.require(at_least(size, 1), Fault.SHAPE, f"has a size of {write_size(size)}")


@_limit("MelWeightMatrix")
def _counts_are_not_negative(op: Op, _: Shape | None) -> None:
    _within(op, 0, "a number of bins", 0, MAX_INTEGER)
    _within(op, 1, "a DFT length", 0, MAX_INTEGER)


@_limit("ReverseSequence")
def _lengths_are_lengths(op: Op, _: Shape | None) -> None:
    _within(op, 1, "a length", 0, op.shape()[op.integer("time_axis", 0)])


@_limit("NegativeLogLikelihoodLoss", "SoftmaxCrossEntropyLoss")
def _labels_are_classes(op: Op, _: Shape | None) -> None:
    classes, ignored = op.shape()[1], op.attributes.get("ignore_index")
    if ignored is None:
        _within(op, 1, "a label", -classes, classes - 1)
        return
    for label in op.values_in(1):
        if isinstance(label, int) and label != ignored:
            holds = all_of([at_least(label, -classes), at_most(label + 1, classes)])
            if not op.require(holds, Fault.SHAPE, f"has the label {label}, but {classes} classes"):
                return


@_limit("TensorScatter")
def _writes_inside(op: Op, _: Shape | None) -> None:
    axis = op.integer("axis", -2)
    if op.text("mode", "linear") == "linear":
        _within(op, 2, "a write index", 0, op.shape()[axis] - op.shape(1)[axis])
    else:
        _within(op, 2, "a write index", 0, MAX_INTEGER)


@_limit("ConstantOfShape", "OneHot")
def _first_input_is_no_scalar(op: Op, _: Shape | None) -> None:
    op.shape(0, min_rank=1)


@_limit("OneHot")
def _old_indices_are_not_negative(op: Op, _: Shape | None) -> None:
    # Only stored indices are refused, when the model is loaded.
    is_refused = op.opset < 11 and op.input(0).basis is Basis.CONSTANT
    if is_refused and (span := span_of(op.input(0))):
        message = f"has an index of {write_size(span[0])}, which needs opset 11"
        op.require(at_least(span[0], 0), Fault.SHAPE, message)


@_limit("ScatterND")
def _indices_are_no_scalar(op: Op, _: Shape | None) -> None:
    op.shape(1, min_rank=1)


@_limit("BatchNormalization")
def _a_vector_is_one_channel(op: Op, _: Shape | None) -> None:
    if len(op.shape()) == 1:
        expect_input(op, 1, "a scale", (1,), Fault.CHANNELS)


@_limit("Squeeze")
def _axes_are_not_blank(op: Op, _: Shape | None) -> None:
    if len(op.inputs) == 2 and not op.has(1):
        op.fail(Fault.GRAPH, "has a blank input for its axes, which onnxruntime refuses")


@_limit("NonMaxSuppression")
def _overlap_is_a_share(op: Op, _: Shape | None) -> None:
    for share in (op.input(3).values or ()) if op.has(3) else ():
        if isinstance(share, float) and not 0 <= share <= 1:
            op.fail(Fault.SHAPE, f"has an iou_threshold of {share:g}, which must be from 0 to 1")


@_limit("Scan")
def _one_direction_each(op: Op, _: Shape | None) -> None:
    inputs = op.integer("num_scan_inputs")
    outputs = len(op.node.outputs) - len(op.inputs) + inputs
    counts = {"input_directions": inputs, "output_directions": outputs, "output_axes": outputs}
    for name, count in counts.items():
        if (stated := len(op.integers(f"scan_{name}", ()))) not in (0, count):
            op.fail(Fault.GRAPH, f"has {stated} scan_{name}, where it needs {count}")


@_limit("Flatten")
def _negative_axis_is_newer(op: Op, _: Shape | None) -> None:
    if op.opset < 11 and op.integer("axis", 1) < 0:
        op.fail(Fault.GRAPH, "has a negative axis, which came with opset 11")


# Products and attention


@_limit("Einsum")
def _ellipses_are_alike(op: Op, _: Shape | None) -> None:
    operands, arrow, result = "".join(op.text("equation").split()).partition("->")
    terms = operands.split(",")
    spans = {len(op.shape(i)) - len(term) + 3 for i, term in enumerate(terms) if "..." in term}
    if len(spans) > 1:
        both = f"{min(spans)} in one input and {max(spans)} in another"
        op.fail(Fault.SHAPE, f"has an ellipsis whose number of axes is {both}")
    if any(spans) and arrow and "..." not in result:
        op.fail(Fault.SHAPE, "has an ellipsis in its inputs, but none in its result")


@_limit("Attention")
def _mask_is_not_broadcast(op: Op, _: Shape | None) -> None:
    for index, name in ((0, "q_num_heads"), (1, "kv_num_heads")):
        if len(op.shape(index)) == 4 and (heads := op.integer(name, 0)) > 0:
            op.match(
                op.shape(index)[1], heads, Fault.SHAPE, f"heads, its {name}", InputAxis(index, 1)
            )
    if op.has(3) and op.opset < 25 and not op.has(6):
        keys = op.shape(1)[-2] + (op.shape(4)[2] if op.has(4) else 0)
        leading = [None] * (len(op.shape(3, min_rank=2)) - 2)
        expect_input(op, 3, "a mask", (*leading, op.shape(0)[-2], keys), Fault.MERGE)


@_limit("Attention")
def _caches_come_in_pairs(op: Op, _: Shape | None) -> None:
    if op.has(4):
        _both_or_neither(op, is_needed=True)


@_limit("GroupQueryAttention", domain="com.microsoft")
def _caches_and_keys_come_in_pairs(op: Op, _: Shape | None) -> None:
    _both_or_neither(op, is_needed=False)
    if op.has(1) != op.has(2):
        op.fail(Fault.GRAPH, "needs both its key and its value, or neither")
    if op.has(3) != op.has(4):
        op.fail(Fault.GRAPH, "needs both its past keys and its past values, or neither")


def _both_or_neither(op: Op, is_needed: bool) -> None:
    keys, values = map(bool, (*op.node.outputs, "", "")[1:3])
    if keys != values or (is_needed and not keys):
        op.fail(Fault.GRAPH, "needs the outputs present_key and present_value together")


@_limit("RotaryEmbedding")
def _tables_are_alike(op: Op, _: Shape | None) -> None:
    expect_input(op, 2, "sines", op.shape(1))
    _within(op, 3, "a position", 0, op.shape(1)[0] - 1)


@_limit("QLinearConv")
@_limit("QLinearConv", domain="com.microsoft")
def _one_scale_per_filter(op: Op, _: Shape | None) -> None:
    _one_or_each(op, 4, "weight scales", op.shape(3)[0])
    _one_or_each(op, 5, "weight zero points", op.shape(3)[0])


@_limit("ConvInteger")
def _one_zero_point_per_filter(op: Op, _: Shape | None) -> None:
    _one_or_each(op, 3, "weight zero points", op.shape(1)[0])


@_limit("MatMulInteger")
def _one_zero_point_per_column(op: Op, _: Shape | None) -> None:
    _one_or_each_column(op, 3, "weight zero points", op.shape(1))


@_limit("QLinearMatMul")
def _one_scale_per_column(op: Op, _: Shape | None) -> None:
    _one_or_each_column(op, 4, "weight scales", op.shape(3))
    _one_or_each_column(op, 5, "weight zero points", op.shape(3))


@_limit("QGemm", domain="com.microsoft")
def _one_scale_per_feature(op: Op, output: Shape | None) -> None:
    _one_or_each(op, 4, "weight scales", (output or (1,))[-1])
    expect_input(op, 5, "weight zero points", op.shape(4), Fault.CHANNELS)


def _one_or_each(op: Op, index: int, what: str, count: Size) -> None:
    if op.has(index) and (shape := op.shape(index)):
        holds = len(shape) == 1 and any_of([equal(shape[0], 1), equal(shape[0], count)])
        message = f"needs 1 or {write_size(count)} {what}, but gets {write_shape(shape)}"
        op.require(holds, Fault.CHANNELS, message, advice="quantise the weights again")


def _one_or_each_column(op: Op, index: int, what: str, weights: Shape) -> None:
    if op.has(index) and len(op.shape(index)) > 1 and len(weights) > 1:
        expect_input(op, index, what, (*weights[:-2], 1, weights[-1]), Fault.CHANNELS)
    else:
        _one_or_each(op, index, what, weights[-1] if len(weights) == 2 else 1)


@_limit("DequantizeLinear", "QuantizeLinear")
@_limit("DequantizeLinear", "QuantizeLinear", domain="com.microsoft")
def _one_zero_point_per_scale(op: Op, _: Shape | None) -> None:
    scales = op.shape(1)
    if scales not in ((), (1,)):
        expect_input(op, 2, "zero points", scales, Fault.CHANNELS)
    elif op.has(2) and op.shape(2) != ():
        expect_input(op, 2, "zero points", (1,), Fault.CHANNELS)
    if len(scales) > 1 and not op.integer("block_size", 0):
        op.fail(Fault.CHANNELS, f"has scales of {write_shape(scales)}, but no block_size")
    if not scales and op.integer("block_size", 0):
        op.fail(Fault.CHANNELS, "has a block_size, but only one scale")


# ai.onnx.ml

# Lists that describe the same things, each by a prefix of its name or in full.
_PARALLEL_LISTS: dict[str, tuple[str | tuple[str, ...], ...]] = {
    "CategoryMapper": ("cats_",),
    "SVMClassifier": ("prob_",),
    "Scaler": (("scale", "offset"),),
    "TreeEnsemble": (("nodes_f", "nodes_t"),),
    "TreeEnsembleClassifier": ("nodes_", "class_"),
    "TreeEnsembleRegressor": ("nodes_", "target_"),
}


@_limit(*_PARALLEL_LISTS, domain=_ML)
def _lists_are_parallel(op: Op, _: Shape | None) -> None:
    lists = {k: len(v) for k, v in op.attributes.items() if isinstance(v, tuple) and v}
    lists.pop("nodes_missing_value_tracks_true", None)
    for prefix in _PARALLEL_LISTS[op.node.op]:
        names = sorted((name for name in lists if name.startswith(prefix)), key=lists.__getitem__)
        if names and lists[names[0]] != lists[names[-1]]:
            short, long = (f"{lists[name]} {name}" for name in (names[0], names[-1]))
            op.fail(Fault.GRAPH, f"has {short}, but {long}")


@_limit("TreeEnsemble", domain=_ML)
def _takes_a_matrix(op: Op, _: Shape | None) -> None:
    op.shape(0, rank=2)


@_limit("ArrayFeatureExtractor", domain=_ML)
def _columns_count_from_the_front(op: Op, _: Shape | None) -> None:
    _within(op, 1, "an index", 0, op.shape()[-1] - 1)
