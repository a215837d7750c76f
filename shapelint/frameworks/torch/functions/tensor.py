"""What a tensor tells of itself, and conversions that keep its shape."""

from __future__ import annotations

from functools import partial
from typing import Any

from shapelint.frameworks.arrays.arguments import multiplied
from shapelint.frameworks.arrays.creation import cast
from shapelint.frameworks.arrays.dtypes import (
    ELEMENT_TYPES,
    ElementType,
    category,
    is_float,
    promoted,
    stated,
)
from shapelint.frameworks.arrays.queries import item, length, not_known, size, truth
from shapelint.python.values import Builtin
from shapelint.tracing.recorder import Argument, Array, Recorder
from shapelint.tracing.unknown import Unknown

from .creation import TENSOR_CLASSES
from .table import lowers

lowers(Tensor="@shape")(lambda rec, input: input.shape)
lowers(Tensor="@ndim dim ndimension")(lambda rec, input: input.rank)
lowers(both="numel", Tensor="nelement")(lambda rec, input: multiplied(rec.array(input).shape))
lowers(Tensor="@requires_grad @is_cuda @is_leaf @is_mps @is_cpu is_contiguous")(
    lambda rec, input, **_: not_known("it depends on how the program is run", bool)
)
lowers(Tensor="stride")(
    lambda rec, input, dim=None: not_known(
        "the layout is not known", object if dim is None else int
    )
)
lowers(Tensor="element_size data_ptr get_device")(
    lambda rec, input: not_known("the layout is not known", int)
)
lowers(Tensor="@is_meta @is_sparse @is_nested @is_quantized")(lambda rec, input: False)


lowers(Tensor="size")(size)


lowers(Tensor="__len__")(length)


@lowers(Tensor="@dtype")
def dtype(rec: Recorder, input: Array) -> Any:
    return ELEMENT_TYPES[input.dtype] if input.dtype else not_known("a type is not known", object)


@lowers(both="is_floating_point")
def is_floating_point(rec: Recorder, input: Array) -> Any:
    return is_float(input.dtype) if input.dtype else not_known("a type is not known", bool)


@lowers(both="is_complex")
def is_complex(rec: Recorder, input: Array) -> Any:
    return category(input.dtype) == 3 if input.dtype else not_known("a type is not known", bool)


lowers(Tensor="item __index__")(item)


lowers(Tensor="__bool__")(truth)


@lowers(Tensor="tolist")
def to_list(rec: Recorder, input: Array) -> Any:
    values = rec.elements(input)
    if values is None:
        return not_known("the values of a tensor are not known", object)
    for n in reversed(input.sizes or ()):
        assert isinstance(n, int)
        values = [values[at : at + n] for at in range(0, len(values), n)] if n else [[]]
    return values[0]


@lowers(
    torch="detach_copy",
    both="clone detach",
    Tensor="contiguous cpu cuda pin_memory @data",
)
def unchanged(rec: Recorder, input: Argument, *_: Argument, **__: Argument) -> Array:
    array = rec.array(input)
    return array.alias(array.dtype, rec.kind)


lowers(Tensor="requires_grad_ detach_ share_memory_")(lambda rec, input, mode=True: input)
lowers(Tensor="to_dense")(lambda rec, input: unchanged(rec, input))


for _name in ("float", "double", "half", "bfloat16", "long", "int", "short", "bool", "cfloat"):
    lowers(Tensor=_name)(partial(cast, dtype=ELEMENT_TYPES[_name].name))
lowers(Tensor="byte")(partial(cast, dtype="uint8"))
lowers(Tensor="char")(partial(cast, dtype="int8"))


def target_type(own: str | None, targets: tuple[Argument, ...]) -> str | None:
    """The type after `.to(...)`, whose arguments are devices, types, tensors and flags."""
    for each in targets:
        if isinstance(each, ElementType | Array):
            return each.name if isinstance(each, ElementType) else each.dtype
        if isinstance(each, Unknown) and each.kind not in (str, int, bool):
            return None
    return own


def class_type(kind: Argument) -> str | None:
    """What `.type(...)` asks for: an element type, a class such as `FloatTensor`, or its name."""
    name = kind.name if isinstance(kind, Builtin) else kind
    if isinstance(name, str):
        return TENSOR_CLASSES.get(name.rpartition(".")[2].removesuffix("Tensor"))
    return stated(kind, None)


@lowers(Tensor="to type_as")
def to(rec: Recorder, input: Array, *args: Argument, **kwargs: Argument) -> Array:
    return cast(rec, input, target_type(input.dtype, (*args, *kwargs.values())))


@lowers(Tensor="type")
def as_type(rec: Recorder, input: Array, dtype: Argument = None, **_: Argument) -> Any:
    return (
        not_known("a type's name is not known", str)
        if dtype is None
        else cast(rec, input, class_type(dtype))
    )


@lowers(Tensor="numpy")
def to_numpy(rec: Recorder, input: Array, force: bool = False) -> Array:
    return input.alias(input.dtype, "numpy.ndarray")


@lowers(
    Tensor="fill_ zero_ normal_ uniform_ bernoulli_ random_ exponential_ log_normal_ cauchy_ "
    "geometric_ fill_diagonal_",
)
def overwrite(rec: Recorder, input: Argument, *_: Argument, **__: Argument) -> Any:
    if isinstance(input, Array):
        input.storage.is_written = True
    return input


@lowers(torch="promote_types")
def promote_types(rec: Recorder, type1: Argument, type2: Argument) -> Any:
    return dtype(
        rec,
        rec.constant(
            (1,), promoted(*(rec.constant((1,), stated(each, None)) for each in (type1, type2)))
        ),
    )
