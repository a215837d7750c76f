"""The calls of `torch.distributed` that fill their arguments with what other processes hold."""

from typing import Any

from ...intrinsics import native, torch

_WHY = "it comes from another process"


def _fill(objects: Any) -> None:
    if objects is not None:
        for at in range(len(objects)):
            objects[at] = native.varies(_WHY)


def all_gather_object(object_list: Any, *args: Any, **kwargs: Any) -> None:
    _fill(object_list)


broadcast_object_list = recv_object_list = all_gather_object


def gather_object(obj: Any, object_gather_list: Any = None, *args: Any, **kwargs: Any) -> None:
    _fill(object_gather_list)


def scatter_object_list(scatter_object_output_list: Any, *args: Any, **kwargs: Any) -> None:
    _fill(scatter_object_output_list)


def _overwrite(*args: Any, **kwargs: Any) -> Any:
    """Tensors keep their shapes, but not their values."""
    for given in (*args, *kwargs.values()):
        for each in given if isinstance(given, list) is True else [given]:
            if torch.is_tensor(each) is True:
                native.forget(_WHY, each)
    return native.varies(_WHY)


all_reduce = reduce = broadcast = recv = irecv = gather = scatter = all_gather = _overwrite
all_gather_into_tensor = reduce_scatter = reduce_scatter_tensor = _overwrite
all_to_all = all_to_all_single = _overwrite
