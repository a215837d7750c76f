"""The functions of TensorFlow and of `keras.ops`, under the names that source calls them by."""

from __future__ import annotations

from functools import partial
from typing import cast

from shapelint.frameworks.arrays.calling import argument, lowered
from shapelint.frameworks.arrays.dtypes import stated
from shapelint.frameworks.arrays.folding import with_recipes
from shapelint.frameworks.layers.layer import POSITIONAL, Layer, Tensors
from shapelint.graph import Origin
from shapelint.graph.nested import leaves
from shapelint.python.code import Owner
from shapelint.python.machine import Machine
from shapelint.python.native import NATIVES, native
from shapelint.python.values import Builtin, Keywords, Value
from shapelint.tracing.builder import Operand
from shapelint.tracing.recorder import Array
from shapelint.tracing.unknown import Kind, Undecided, Unknown

from ..functions import FUNCTIONS
from ..functions.creation import as_tensor
from ..signatures import SIGNATURES, function_for
from .lowering import converted, lower_call, site_of
from .settings import note_shape, with_settings, with_weight
from .state import TENSOR, state_of

_OLD_KEYWORDS = {
    "keep_dims": "keepdims",
    **dict.fromkeys(("reduction_indices", "dim", "dimension", "squeeze_dims"), "axis"),
}
_GIVES_LIST = ("split", "array_split", "unstack")
_JOINS = ("stack", "concatenate", "hstack", "vstack", "dstack", "add_n")
_CONVOLUTIONS = ("tf.nn.conv1d", "tf.nn.conv2d", "tf.nn.conv3d", "tf.nn.convolution")
_OF_PICTURES = ("tf.image.resize",)  # which take one, or a batch
# The names of TensorFlow 1, the second names of today's, and those for polyfills that wrap one.
_ALIASES = {
    "native.where": "tf.where",
    "native.top_k": "tf.math.top_k",
    "tf.random_normal": "tf.random.normal",
    "tf.random_uniform": "tf.random.uniform",
    "tf.truncated_normal": "tf.random.truncated_normal",
    "tf.random_shuffle": "tf.random.shuffle",
    "tf.random_crop": "tf.image.random_crop",
    "tf.multinomial": "tf.random.categorical",
    "tf.concat_v2": "tf.concat",
    "tf.div": "tf.divide",
    "tf.arg_min": "tf.argmin",
    "tf.arg_max": "tf.argmax",
    "tf.depth_to_space": "tf.nn.depth_to_space",
    "tf.space_to_depth": "tf.nn.space_to_depth",
    "tf.matrix_transpose": "tf.linalg.matrix_transpose",
    "tf.matrix_band_part": "tf.linalg.band_part",
    **{
        f"tf.image.resize_{way}": "tf.image.resize"
        for way in ("images", "bicubic", "bilinear", "area", "nearest_neighbor")
    },
}


def call_function(path: str, vm: Machine, /, *args: Value, **kwargs: Value) -> Value:
    given = [argument(vm, each) for each in args]
    named = {_OLD_KEYWORDS.get(k, k): argument(vm, v) for k, v in kwargs.items() if k != "name"}
    if given and path.startswith(_OF_PICTURES) and _lacks_rank(given[0]):
        given[0] = vm.call(NATIVES["native.ranked"], [given[0], 3, 4], {})
    if path not in FUNCTIONS:
        return call_op(vm, path, path.rpartition(".")[2], given, named)
    result = lowered(vm, path, TENSOR, FUNCTIONS[path], given, named)
    if type(result) is Array and not path.startswith("native.") and "reshape" not in path:
        note_shape(vm, result, ("", "", "shape") if path == "tf.constant" else ("shape",))
    return result


def _lacks_rank(value: Value) -> bool:
    return type(value) is Unknown or (type(value) is Array and value.sizes is None)


def call_op(vm: Machine, path: str, label: str, args: list[Value], kwargs: Keywords) -> Value:
    """A function that saved models hold too, and that is lowered as it is for them."""
    tracer, names = vm.tracer, tuple(SIGNATURES[path])
    given = dict(zip(names, args, strict=False)) | kwargs
    if any(type(v) is Unknown for k, v in given.items() if k.startswith(("transpose", "adjoint"))):
        raise Undecided("it is not known whether a factor is transposed", kind=Kind.CONDITION)
    if label == "matmul" and path.startswith("tf."):
        lowered(vm, label, TENSOR, FUNCTIONS["native.need_matrices"], args[:2], {})
    if label in _JOINS and type(joined := given.get(names[0])) is Array:
        if label != "stack":
            raise Undecided(f"{label} is not modelled for the rows of one tensor")
        return call_op(vm, "ops.moveaxis", "moveaxis", [joined, 0, given.get("axis", 0)], {})
    if label == "concat" and type(lone := given.get("values")) is Array:
        return lone
    if label == "repeat" and type(cell := given.get(names[0])) is Array and cell.sizes == ():
        given.pop("axis", None)  # a scalar is a vector of one
        args, kwargs = [], given
    if label == "embedding_lookup" and type(given.get("params")) in (list, tuple):
        raise Undecided("a table in several parts is not modelled")
    if path in _CONVOLUTIONS and _has_several_batch_axes(given):
        raise Undecided("a convolution over several batch axes is not modelled")
    if "data_format" in names and path.startswith("ops.") and given.get("data_format") is None:
        kwargs = kwargs | {"data_format": state_of(vm).data_format}

    def make() -> tuple[Layer, Tensors]:
        stated = [converted(tracer, each) for each in args]
        keywords = {name: converted(tracer, each) for name, each in kwargs.items()}
        if label == "einsum":
            stated[1:] = [converted(tracer, as_tensor(tracer, each)) for each in args[1:]]
        layer = function_for(path, stated, keywords)
        if label == "einsum":
            layer = layer._replace(arguments={**layer.arguments, POSITIONAL: stated})
        return layer, tuple(each.name for each in leaves([stated, keywords], Operand))

    site = site_of(vm, label)
    if vm.frame is not None and vm.frame.code.owner is Owner.USER:
        site = site._replace(origin=_with_spans(site.origin, path, names, given))
    results = lower_call(vm, site, list(given.values()) + args[len(names) :], make)
    if isinstance(results, Unknown):
        return results
    result: Value = [*results]
    if label not in _GIVES_LIST:
        results[0].dtype = _result_type(path, label, given)
        result = results[0] if len(results) == 1 else tuple(results)
    return cast(Value, with_recipes(tracer, path, args, kwargs, result))


def _has_several_batch_axes(given: Keywords) -> bool:
    match given.get("input"), given.get("filters", given.get("filter")):
        case Array(sizes=tuple(sizes)), Array(sizes=tuple(kernel)):
            return len(sizes) > len(kernel)
    return False


def _result_type(path: str, label: str, given: Keywords) -> str | None:
    if label in ("argmax", "argmin") and path.startswith("tf."):
        return stated(given.get("output_type"), "int64")
    return stated(given.get("dtype"), None) if label == "cast" else None


def _with_spans(origin: Origin, path: str, names: tuple[str, ...], given: Keywords) -> Origin:
    if "padding" in names and path.startswith("tf."):
        origin = with_settings(origin, {"padding": "padding"}, names)
    elif len(names) > 1:
        origin = with_settings(origin, function_for(path, (), {}).described().spelling, names)
    if path in _CONVOLUTIONS:
        kernel = given.get("filters", given.get("filter"))
        return with_weight(origin, kernel, {"in_channels": -2, "out_channels": -1})
    if path.endswith("matmul") and not any(key.startswith("transpose") for key in given):
        return with_weight(
            origin, given.get("b", given.get("x2")), {"in_features": -2, "out_features": -1}
        )
    return origin


_PATHS = {path: path for path in (*SIGNATURES, *FUNCTIONS)}
# TensorFlow 1 has those of `tf.math` at the top too.
_AT_TOP = {path.replace("tf.math.", "tf."): path for path in _PATHS if path.startswith("tf.math.")}
for _name, _path in (_AT_TOP | _PATHS | _ALIASES).items():
    NATIVES[_name] = Builtin(_name, partial(call_function, _path))


@native("native.labelled")
def _labelled(vm: Machine, label: str, function: str, *args: Value, **kwargs: Value) -> Value:
    """Apply one of `FUNCTIONS` under the name by which the user knows the operation."""
    given = [argument(vm, each) for each in args]
    return lowered(vm, label, TENSOR, FUNCTIONS[f"native.{function}"], given, kwargs)
