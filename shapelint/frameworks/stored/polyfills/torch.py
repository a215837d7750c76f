"""`torch.load` and `torch.save`."""

from typing import Any

from ...intrinsics import native


def load(
    f: Any,
    map_location: Any = None,
    pickle_module: Any = None,
    *,
    weights_only: Any = None,
    mmap: Any = None,
    **pickle_load_args: Any,
) -> Any:
    return native.stored.checkpoint(f)


def save(obj: Any, f: Any, *args: Any, **kwargs: Any) -> None:
    native.stored.save(obj, f)
