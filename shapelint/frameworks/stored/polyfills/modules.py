"""A model that was pickled whole, or saved as TorchScript."""

from typing import Any

from ...intrinsics import native, nn

_Class: Any = native.stored.unread_class()


class SavedModule(nn.Module, _Class):  # type: ignore[misc]
    """It has the file's weights. What it computes is not known."""

    def __init__(self, parts: Any) -> None:
        nn.Module.__init__(self)
        self.training = native.in_file("the mode of a saved model is not read", bool)
        for name, part in parts.items():
            if isinstance(part, (SavedModule, nn.Parameter)):
                setattr(self, name, part)
            else:
                self.register_buffer(name, part)

    def forward(self, *args: Any, **kwargs: Any) -> Any:
        return native.in_file("the code of a saved model is not read", object)
