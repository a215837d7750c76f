"""`safetensors` and `safetensors.torch`."""

from typing import Any

from ...intrinsics import native

_KINDS = {
    **dict.fromkeys(("pt", "torch", "pytorch"), "torch.Tensor"),
    **dict.fromkeys(("np", "numpy"), "numpy.ndarray"),
}


def load_file(filename: Any, device: Any = "cpu") -> Any:
    return native.stored.safetensors(filename, "torch.Tensor")


def save_file(tensors: Any, filename: Any, metadata: Any = None) -> None:
    native.stored.note_written(filename, "pickles")


def save_model(model: Any, filename: Any, *args: Any, **kwargs: Any) -> None:
    native.stored.note_written(filename, "pickles")


def load_model(model: Any, filename: Any, strict: Any = True, device: Any = "cpu") -> Any:
    """A weight that two layers share is saved once, so a key may well be missing."""
    return model.load_state_dict(load_file(filename), native.unknown("weights may be shared", bool))


class _Reader:
    __immutable__ = True
    __lacks__ = "*"

    def __init__(self, tensors: Any) -> None:
        self._tensors = tensors

    def keys(self) -> Any:
        return list(self._tensors)

    def get_tensor(self, name: Any) -> Any:
        return self._tensors[name]

    def __enter__(self) -> Any:
        return self

    def __exit__(self, *details: Any) -> None:
        pass


def safe_open(filename: Any, framework: Any, device: Any = "cpu") -> Any:
    if not native.is_known(framework) or framework not in _KINDS:
        return native.unknown("these tensors are not modelled", object)
    return _Reader(native.stored.safetensors(filename, _KINDS[framework]))
