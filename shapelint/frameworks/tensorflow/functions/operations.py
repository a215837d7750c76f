"""Functions that no saved model names, or that take sizes which the source computed."""

from __future__ import annotations

from typing import Any

from shapelint.frameworks.arrays.arguments import integer, need_rank, replaced, sequence
from shapelint.frameworks.arrays.creation import data_dependent, grids, to_sizes
from shapelint.graph import LAYER
from shapelint.symbolic import is_known
from shapelint.tracing.recorder import Argument, Array, Dim, Recorder
from shapelint.tracing.unknown import Undecided, Unknown

from .creation import as_tensor, broadcast, shaped
from .table import lowers


@lowers(tf="reshape")
def reshape(rec: Recorder, tensor: Argument, shape: Argument) -> Array:
    if isinstance(shape, Array) and shape.rank == 1 and rec.values(shape) is None:
        return rec.onnx("Reshape", as_tensor(rec, tensor), shape, allowzero=1)
    sizes = sequence(shape)
    if any(isinstance(each, float) for each in sizes):
        raise Undecided("a size is a float")
    return to_sizes("View", rec, as_tensor(rec, tensor), sizes)


lowers(ops="reshape")(lambda rec, x, newshape: reshape(rec, x, newshape))


@lowers(tf="meshgrid", ops="meshgrid")
def meshgrid(rec: Recorder, *xs: Argument, indexing: Argument = "xy") -> list[Array]:
    arrays = (as_tensor(rec, each) for each in xs)
    return [*grids(rec, [x if x.rank < 2 else rec.emit("Ravel", x) for x in arrays], indexing)]


@lowers(ops="inner")
def inner(rec: Recorder, x1: Argument, x2: Argument) -> Array:
    pair = as_tensor(rec, x1), as_tensor(rec, x2)
    axes = () if () in (pair[0].sizes, pair[1].sizes) else (-1,)
    return rec.emit("Contract", *pair, left=axes, right=axes)


@lowers(ops="dot_product_attention")
def attention(
    rec: Recorder, query: Argument, key: Argument, value: Argument, *_: Argument, **__: Argument
) -> Array:
    queries, keys, values = (as_tensor(rec, each) for each in (query, key, value))
    need_rank(rec, queries, 4)
    return rec.shaped(queries, (*queries.shape[:-1], *values.shape[-1:]), keys, values)


@lowers(tf="ensure_shape")
def ensure_shape(rec: Recorder, x: Argument, shape: Argument) -> Array:
    if shape is None or isinstance(shape, Unknown):
        return as_tensor(rec, x)
    return fit_input(rec, x, sequence(shape), "a tensor", holds_sizes=True, evens_ranks=False)


@lowers(
    tf="linalg.inv linalg.cholesky matrix_inverse reverse_sequence "
    "nn.lrn random.shuffle check_numerics image.random_brightness "
    "image.random_contrast image.random_hue image.random_saturation image.random_flip_up_down "
    "image.random_flip_left_right",
    ops="random.dropout random.shuffle",
    native="unchanged",
)
def unchanged(rec: Recorder, x: Argument, *_: Argument, **__: Argument) -> Array:
    return rec.emit("Elementwise", as_tensor(rec, x))


lowers(tf="nn.l2_loss")(lambda rec, t: rec.shaped(as_tensor(rec, t), ()))


@lowers(tf="nn.batch_normalization")
def batch_normalization(
    rec: Recorder,
    x: Argument,
    mean: Argument,
    variance: Argument,
    offset: Argument,
    scale: Argument,
    variance_epsilon: Argument,
) -> Array:
    return broadcast(rec, unchanged(rec, x), mean, variance, offset, scale)


lowers(ops="rms_normalization")(
    lambda rec, x, scale=None, axis=-1, epsilon=None: broadcast(
        rec, unchanged(rec, x), scale if axis == -1 else None
    )
)
lowers(ops="clip")(lambda rec, x, x_min, x_max: broadcast(rec, unchanged(rec, x), x_min, x_max))


@lowers(tf="image.random_crop")
def random_crop(rec: Recorder, value: Argument, size: Argument, seed: Argument = None) -> Array:
    source, sizes = as_tensor(rec, value), sequence(size)
    if source.sizes is not None:
        need_rank(rec, source, len(sizes))
        for whole, part in zip(source.shape, sizes, strict=True):
            if isinstance(part, int | Dim):
                rec.require(whole >= part, "cannot cut {} out of {}", tuple(sizes), source.shape)
    return rec.shaped(source, sizes)


@lowers(tf="boolean_mask")
def boolean_mask(rec: Recorder, tensor: Argument, mask: Argument, axis: Argument = None) -> Array:
    source, flags = as_tensor(rec, tensor), as_tensor(rec, mask)
    first = 0 if axis is None else integer(axis)
    if first < 0:
        raise Undecided("boolean_mask is not modelled for a negative axis")
    after = first + flags.rank
    message, shapes = "gets a mask of {} for a tensor of {}", (flags.shape, source.shape)
    rec.require(after <= source.rank, message, *shapes)
    for size, masked in zip(source.shape[first:after], flags.shape, strict=True):
        rec.require(size == masked, message, *shapes)
    return data_dependent(rec, source, (*source.shape[:first], None, *source.shape[after:]))


@lowers(tf="random.categorical", ops="random.categorical")
def categorical(
    rec: Recorder,
    logits: Argument,
    num_samples: Argument,
    dtype: Argument = None,
    seed: Argument = None,
) -> Array:
    scores = as_tensor(rec, logits)
    return rec.shaped(scores, (*scores.shape[:-1], num_samples)).alias(None)


@lowers(native="need_matrices")
def need_matrices(rec: Recorder, *factors: Argument) -> None:
    """Unlike NumPy's, TensorFlow's product takes no vector."""
    for each in factors:
        if isinstance(each, Array) and each.sizes is not None and each.rank < 2:
            rec.refuse("needs matrices, but gets a tensor of ({},)", *each.shape or (1,))


@lowers(native="select_rows")
def select_rows(rec: Recorder, condition: Argument, x: Argument, y: Argument) -> Array:
    return rec.emit("Select", *(as_tensor(rec, each) for each in (condition, x, y)))


@lowers(native="batch_dot")
def batch_dot(rec: Recorder, x: Argument, y: Argument, axes: Argument = None) -> Array:
    left, right = rec.array(x), rec.array(y)
    pair = (left.rank - 1, max(right.rank - 2, 1)) if axes is None else sequence(axes)
    return rec.emit("BatchDot", left, right, axes=tuple(map(integer, (pair * 2)[:2])))


@lowers(native="with_last_axis")
def with_last_axis(rec: Recorder, x: Argument, size: Argument) -> Array:
    source = rec.array(x)
    return rec.shaped(source, replaced(source.shape, source.rank - 1, size))


lowers(native="with_new_axis")(lambda rec, x, size: rec.shaped(x, (*rec.array(x).shape, size)))
lowers(native="fold_time")(lambda rec, x: rec.emit("FoldTime", x))
lowers(native="unfold_time")(lambda rec, x, y: rec.emit_many("UnfoldTime", LAYER, 1, [x, y], {})[0])


@lowers(native="fit_input")
def fit_input(
    rec: Recorder,
    x: Argument,
    declared: Any,
    name: str,
    holds_sizes: bool,
    evens_ranks: bool,
    source: Argument = None,
) -> Array:
    """Data for `source`, an `Input` or a placeholder. `declared` has None for an open size."""
    array = as_tensor(rec, x)
    if array.sizes is None:  # it has to be what is declared
        return shaped(rec, array, [rec.item(array) if n is None else n for n in declared])
    spare = array.rank - len(declared)
    if evens_ranks and spare == 1 and (array.sizes[-1] == 1 or type(array.sizes[-1]) is not int):
        array = rec.onnx("Squeeze", array, axes=(-1,))
    elif evens_ranks and spare == -1 and declared[-1] == 1:
        array = rec.onnx("Unsqueeze", array, axes=(-1,))
    label = name.replace("{", "{{").replace("}", "}}")
    written = "({},)" if array.rank == 1 else "{}"
    message, given = f"takes {label} of {tuple(declared)}, but gets {written}", array.shape
    own = _axes(source) if isinstance(source, Array) else ()
    if array.rank != len(declared):
        rec.refuse(message, given, own)
    rec.note_test()
    for axis, (size, wanted) in enumerate(zip(array.shape, declared, strict=True)):
        if wanted is not None and holds_sizes:
            fault = "channels" if axis == len(declared) - 1 > 2 else "shape"
            is_wrong = type(number := (array.sizes or ())[axis]) is int and number != wanted
            # A refusal reads the declaration too, which is as likely at fault as the data.
            rec.require(
                size == (own[axis] if is_wrong and own else wanted), message, given, fault=fault
            )
    if declared and declared[0] is None and array.sizes and not is_known(array.sizes[0]):
        return data_dependent(rec, array, (None, *array.shape[1:]))  # as many samples as come
    return array


def _axes(array: Array) -> tuple[Dim, ...]:
    """Its sizes as formulas, even if it is a weight."""
    sizes = enumerate(array.sizes or ())
    return tuple(Dim(array.recorder, size, ("axis", array.name, at)) for at, size in sizes)


@lowers(native="same_variable")
def same_variable(rec: Recorder, new: Array, old: Array, *made_for: Array) -> None:
    pair, message = (_axes(new), _axes(old)), "asks for {}, but reuses a variable of {}"
    sizes = zip(new.sizes or (), old.sizes or (), strict=False)
    if new.rank != old.rank or any(type(a) is type(b) is int and a != b for a, b in sizes):
        rec.refuse(message, *pair, *map(_axes, made_for))


lowers(native="other_weights")(
    lambda rec, setting, now, before: rec.refuse(
        f"has {setting}={{}}, but reuses weights that were made for {{}}", now, before
    )
)


@lowers(native="same_count")
def same_count(rec: Recorder, first: Argument, other: Argument, fault: str) -> None:
    arrays = rec.array(first), rec.array(other)
    if all(each.sizes for each in arrays):
        counts = [each.shape[0] for each in arrays]
        message = "gets arrays of {} and of {} samples"
        rec.require(counts[0] == counts[1], message, *counts, fault=fault)


@lowers(native="need_rank")
def need_axes(rec: Recorder, x: Argument, *ranks: int) -> None:
    if isinstance(x, Array) and x.sizes is not None:
        need_rank(rec, x, *ranks)


lowers(native="need_batch")(
    lambda rec, x: rec.refuse("needs a batch of rows, but gets a tensor of ({},)", *x.shape or (1,))
)
lowers(native="need_steps")(
    lambda rec, x: rec.refuse("needs a batch of sequences, of 3 axes or more, but gets {}", x.shape)
)
lowers(native="need_width")(
    lambda rec, x: rec.refuse("needs a fixed last axis to make its weights, but gets {}", x.shape)
)
lowers(native="need_inputs")(
    lambda rec, wanted, given: rec.refuse(
        f"takes {wanted} input{'s' * (wanted != 1)}, but gets {given}"
    )
)


def _with_axes(rec: Recorder, x: Argument, least: int) -> Array:
    source = as_tensor(rec, x)
    if source.rank < least:
        rec.refuse(f"needs {least} or more axes, but gets a tensor of {source.rank}")
    return source


@lowers(tf="linalg.diag_part matrix_diag_part")
def diagonal_part(rec: Recorder, input: Argument) -> Array:
    *batch, rows, columns = (source := _with_axes(rec, input, 2)).shape
    return rec.shaped(source, (*batch, rec.compute("min", rows, columns)))


@lowers(tf="linalg.diag matrix_diag")
def diagonal_matrix(rec: Recorder, diagonal: Argument) -> Array:
    source = _with_axes(rec, diagonal, 1)
    return rec.shaped(source, (*source.shape, source.shape[-1]))


@lowers(tf="linalg.trace trace")
def of_each_matrix(rec: Recorder, input: Argument) -> Array:
    source = _with_axes(rec, input, 2)
    return rec.shaped(source, source.shape[:-2])


@lowers(tf="linalg.det linalg.logdet matrix_determinant")
def determinant(rec: Recorder, input: Argument) -> Array:
    shape = _with_axes(rec, input, 2).shape
    rec.require(shape[-2] == shape[-1], "needs square matrices, but gets {}", shape)
    return of_each_matrix(rec, input)
