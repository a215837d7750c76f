"""Layers that keep their input's shape, and hold weights for some of its axes."""

from __future__ import annotations

from shapelint.graph import LAYER, Framework

from .catalog import layer_type
from .kinds import ANYTHING, COUNT, COUNTS, FLAG, INTEGER, INTEGERS
from .layer import Call, Tensors
from .parameters import BIAS, NUM_AXES, Parameter

CHANNELS = Parameter(COUNT, "num_features num_channels in_channels", role="in_channels")
NORMALIZED_SHAPE = Parameter(COUNTS, "normalized_shape", role="in_features")
AXES = Parameter(INTEGERS, "axis")
GROUPS = Parameter(INTEGER, "num_groups", keras="groups")
IS_AFFINE = Parameter(FLAG, "affine elementwise_affine")
CENTERS = Parameter(FLAG, "center")
SCALES = Parameter(FLAG, "scale")
IS_RMS = Parameter(FLAG, "rms_scaling")
MEAN = Parameter(ANYTHING, "mean")
SHARED_AXES = Parameter(INTEGERS, "shared_axes")
SLOPES = Parameter(COUNT, "num_parameters", role="in_channels")
PROJECTION = Parameter(COUNT, "projection_dim")
KEEPS_STATISTICS = Parameter(FLAG, "track_running_stats")

_AFFINE = (IS_AFFINE, CENTERS, SCALES, BIAS)
_OPTIONS = "eps epsilon momentum track_running_stats"


@layer_type(
    CHANNELS,
    AXES,
    *_AFFINE,
    KEEPS_STATISTICS,
    keras="BatchNormalization SyncBatchNormalization BatchNormalizationV1 BatchNormalizationV2",
    torch="BatchNorm#d LazyBatchNorm#d SyncBatchNorm",
    other="BatchNorm",
    ignores=f"{_OPTIONS} synchronized renorm renorm_clipping renorm_momentum process_group "
    "use_global_stats moving_average_fraction",
)
def batch_norm(call: Call) -> Tensors:
    """Keras counts the moving statistics as parameters, and Caffe's layer has nothing else."""
    if not (call.get(IS_AFFINE, True) or call.get(KEEPS_STATISTICS, True)):
        return _emit(call, (), (), 0, rank=call.layer.type.rank)  # nothing in it has a size
    learnt = 0 if call.framework is Framework.CAFFE else _learnt_vectors(call)
    return _per_channel(call, learnt + (2 if call.is_keras else 0))


@layer_type(
    CHANNELS,
    AXES,
    *_AFFINE,
    KEEPS_STATISTICS,
    torch="InstanceNorm#d LazyInstanceNorm#d",
    other="InstanceNormalization",
    ignores=_OPTIONS,
)
def instance_norm(call: Call) -> Tensors:
    """Without weights or statistics, PyTorch only warns of a wrong number of channels."""
    is_affine = call.get(IS_AFFINE, call.framework is not Framework.PYTORCH)
    if is_affine or call.get(KEEPS_STATISTICS):
        return _per_channel(call, is_affine * _learnt_vectors(call), takes_sample=True)
    return _emit(call, (), (), 0, rank=call.layer.type.rank, takes_sample=True)


@layer_type(
    GROUPS,
    CHANNELS,
    AXES,
    *_AFFINE,
    keras="GroupNormalization",
    torch="GroupNorm",
    ignores=_OPTIONS,
)
def group_norm(call: Call) -> Tensors:
    groups = call.get(GROUPS, 32) if call.is_keras else call.need(GROUPS)
    if groups < 1 and groups != -1:
        call.refuse(GROUPS, f"must be above 0, not {groups}")
    # To Keras, -1 means a group for each channel.
    return _per_channel(call, _learnt_vectors(call), groups=max(groups, 1))


@layer_type(
    NORMALIZED_SHAPE,
    AXES,
    *_AFFINE,
    IS_RMS,
    keras="LayerNormalization",
    torch="LayerNorm",
    ignores=_OPTIONS,
)
def layer_norm(call: Call) -> Tensors:
    return _per_feature(call, 1 if call.get(IS_RMS) else _learnt_vectors(call))


@layer_type(
    NORMALIZED_SHAPE, AXES, IS_AFFINE, keras="RMSNormalization", torch="RMSNorm", ignores=_OPTIONS
)
def rms_norm(call: Call) -> Tensors:
    return _per_feature(call, int(call.get(IS_AFFINE, True)))


@layer_type(AXES, MEAN, keras="Normalization", ignores="variance invert")
def normalization(call: Call) -> Tensors:
    """Stated statistics are constants. Adapted ones are weights, along with their count."""
    axes = call.get(AXES, () if "axis" in call.layer.arguments else (-1,))
    is_adapted, is_scalar = call.get(MEAN) is None, isinstance(call.get(MEAN), int | float)
    return _emit(call, () if is_scalar else axes, (), 2 * is_adapted, scalars=int(is_adapted))


@layer_type(BIAS, AXES, NUM_AXES, other="Scale", ignores="filler", inputs=range(1, 3))
def scale(call: Call) -> Tensors:
    """Caffe's, whose factors are a second input if there is one."""
    vectors, count = 1 + call.get(BIAS, False), call.get(NUM_AXES, 1)
    if count == 1 == len(call.inputs):
        return _per_channel(call, vectors)
    (axis, *_) = call.get(AXES) or (1,)
    return call.emit("ScaleAxes", axis=axis, count=count, vectors=vectors)


@layer_type(PROJECTION, keras="LayerScale", ignores="init_values")
def layer_scale(call: Call) -> Tensors:
    return _emit(call, (-1,), (call.need(PROJECTION),), 1)


@layer_type(SHARED_AXES, SLOPES, keras="PReLU", torch="PReLU", ignores="init channel_shared")
def prelu(call: Call) -> Tensors:
    """Keras learns a slope for each cell, Caffe for each channel, and PyTorch one in all."""
    if call.is_keras:
        built = next(iter(call.layer.built.input_shapes), None)
        return call.emit("PReLU", shared_axes=call.get(SHARED_AXES, ()), built_shape=built)
    slopes = call.get(SLOPES, 1 if call.framework is Framework.PYTORCH else None)
    if slopes == 1:
        return _emit(call, (), (), 0, scalars=1)
    return _emit(call, (1,), (slopes,), 1, is_per_channel=True)


def _learnt_vectors(call: Call) -> int:
    if not call.get(IS_AFFINE, True):
        return 0
    return call.get(SCALES, True) + (call.get(CENTERS, True) and call.get(BIAS, True))


def _per_channel(call: Call, vectors: int, **more: int) -> Tensors:
    axes = call.get(AXES) or (-1 if call.channels_last else 1,)
    rank = call.layer.type.rank
    return _emit(call, axes, (call.get(CHANNELS),), vectors, is_per_channel=True, rank=rank, **more)


def _per_feature(call: Call, vectors: int) -> Tensors:
    sizes = call.get(NORMALIZED_SHAPE, ())
    axes = call.get(AXES) or tuple(range(-max(len(sizes), 1), 0))
    return _emit(call, axes, sizes, vectors)


def _emit(
    call: Call,
    axes: tuple[int, ...],
    stated: tuple[int | None, ...],
    vectors: int,
    **more: int | None,
) -> Tensors:
    """`vectors` is how many weights the layer has for each position along `axes`."""
    sizes = tuple(
        (stated[index] if index < len(stated) else None) or call.built_size(axis)
        for index, axis in enumerate(axes)
    )
    if len(sizes) == 1:
        more["in_channels" if more.get("is_per_channel") else "in_features"] = sizes[0]
    return call.emit(
        "Normalization", outputs=1, domain=LAYER, axes=axes, sizes=sizes, vectors=vectors, **more
    )
