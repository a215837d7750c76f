"""Activations, dropout and other layers without weights that work cell by cell."""

from __future__ import annotations

from .catalog import layer_type
from .kinds import ANYTHING, COUNT
from .layer import Call, Tensors
from .parameters import AXES, AXIS, Parameter

ACTIVATION = Parameter(ANYTHING, "activation")
GROUPS = Parameter(COUNT, "groups", caffe="group")


@layer_type(
    keras="ReLU LeakyReLU ELU ThresholdedReLU",
    torch="ReLU ReLU6 LeakyReLU RReLU ELU SELU CELU GELU SiLU Mish Sigmoid LogSigmoid Tanh "
    "Hardtanh Hardswish Hardsigmoid Hardshrink Softshrink Tanhshrink Softplus Softsign Threshold "
    "Softmax2d",
    other="Swish AbsVal BNLL Power Exp Log Clip",
    ignores="alpha negative_slope max_value threshold theta lower upper approximate min_val "
    "max_val lambd beta value power scale shift base min max",
)
@layer_type(
    keras="Dropout AlphaDropout GaussianDropout GaussianNoise StochasticDepth",
    torch="Dropout Dropout1d Dropout2d Dropout3d AlphaDropout FeatureAlphaDropout",
    ignores="p rate dropout_ratio ratio stddev noise_shape drop_path_rate",
)
@layer_type(
    keras="Identity Masking ActivityRegularization Layer AddLoss AddMetric",
    torch="Identity",
    ignores="mask_value l1 l2",
)
@layer_type(
    torch="LocalResponseNorm CrossMapLRN2d",
    other="LRN",
    ignores="size local_size alpha beta k norm_region",
)
def elementwise(call: Call) -> Tensors:
    return call.emit("Elementwise")


@layer_type(ACTIVATION, keras="Activation")
def activation(call: Call) -> Tensors:
    if call.get(ACTIVATION) == "glu":  # in another framework's spec
        return gated_linear_unit(call)
    return elementwise(call)


@layer_type(keras="SpatialDropout#D", ignores="rate p data_format")
def spatial_dropout(call: Call) -> Tensors:
    return call.emit("Elementwise", rank=(call.layer.type.rank or 1) + 2)


@layer_type(AXES, keras="Softmax UnitNormalization", torch="Softmax LogSoftmax Softmin")
def along_axes(call: Call) -> Tensors:
    return call.emit("Elementwise", axes=call.get(AXES))


@layer_type(AXIS, torch="GLU")
def gated_linear_unit(call: Call) -> Tensors:
    return call.emit("Halve", axis=call.get(AXIS, -1))


@layer_type(GROUPS, torch="ChannelShuffle", other="ShuffleChannel")
def channel_shuffle(call: Call) -> Tensors:
    return call.emit(
        "Normalization",
        axes=(-1 if call.channels_last else 1,),
        vectors=0,
        groups=call.need(GROUPS),
        is_per_channel=True,
    )
