"""TensorLists, and the TensorArrays that came before them.

A TensorArray's operators take its handle first and its flow last. The flow stands for the list.
"""

from __future__ import annotations

from shapelint.frameworks.layers.kinds import SHAPE
from shapelint.frameworks.layers.layer import Call, Tensors
from shapelint.frameworks.layers.parameters import Parameter

from .patterns import by_pattern
from .table import flag, literal, raw_op

_ELEMENT_SHAPE = Parameter(SHAPE, "element_shape")


@raw_op("TensorListReserve", 2)
def reserve(call: Call) -> Tensors:
    return call.emit("ListNew", call.inputs[1::-1])


@raw_op("EmptyTensorList")
def empty(call: Call) -> Tensors:
    return call.emit("ListNew", ["", call.inputs[0]])


@raw_op("TensorListFromTensor")
def unstack(call: Call) -> Tensors:
    return call.emit("ListFromTensor", call.inputs[:1])


@raw_op("TensorListSetItem", 3)
def set_item(call: Call) -> Tensors:
    grows = flag(call, "resize_if_index_out_of_bounds")
    return call.emit("ListSet", call.inputs[::2], more=None if grows else 0)


@raw_op("TensorListPushBack", 2)
def push(call: Call) -> Tensors:
    return call.emit("ListSet", more=1)


@raw_op("TensorListScatterIntoExistingList", 2)
def scatter(call: Call) -> Tensors:
    return call.emit("ListSet", call.inputs[:2], is_stacked=True)


@raw_op("TensorListGetItem", 3)
def get_item(call: Call) -> Tensors:
    return call.emit("ListGet", call.inputs[::2])


@raw_op("TensorListStack", 2)
def stack(call: Call) -> Tensors:
    return call.emit("ListStack")


@raw_op("TensorListGather", 3)
def gather(call: Call) -> Tensors:
    items, indices, shape, *_ = call.inputs
    return call.emit("ListStack", [items, shape, indices])


@raw_op("TensorListLength TensorArraySizeV3")
def length(call: Call) -> Tensors:
    return call.emit("ListLength", call.inputs[-1:])


@raw_op("TensorArrayV3", outputs="handle flow")
def new_array(call: Call) -> Tensors:
    inputs = [call.inputs[0], _element_shape(call)]
    flow = call.piece(inputs).emit("ListNew", may_grow=flag(call, "dynamic_size"))
    return call.expose((*by_pattern("- -> 2", call.piece()), *flow))


@raw_op("TensorArrayWriteV3", 4)
def write(call: Call) -> Tensors:
    return call.emit("ListSet", call.inputs[:1:-1], more=0)


@raw_op("TensorArrayScatterV3", 4)
def scatter_into_array(call: Call) -> Tensors:
    return call.emit("ListSet", call.inputs[:1:-1], more=0, is_stacked=True)


@raw_op("TensorArrayReadV3", 3)
def read(call: Call) -> Tensors:
    return call.emit("ListGet", call.inputs[-1:])


@raw_op("TensorArrayGatherV3", 3)
def gather_from_array(call: Call) -> Tensors:
    return call.emit("ListStack", [call.inputs[2], _element_shape(call), call.inputs[1]])


def _element_shape(call: Call) -> str:
    shape = call.get(_ELEMENT_SHAPE)
    if shape is None:
        return ""
    return literal(call, tuple(size if isinstance(size, int) else -1 for size in shape))
