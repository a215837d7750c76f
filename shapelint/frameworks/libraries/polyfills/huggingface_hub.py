"""`huggingface_hub`, which is not read: its dataclasses, and its mixin for models."""

import dataclasses
from typing import Any

from ...intrinsics import native


def strict(cls: Any = None, *, accept_kwargs: bool = False) -> Any:
    """The real one validates the fields too."""
    if cls is None:
        return lambda cls: strict(cls, accept_kwargs=accept_kwargs)
    if accept_kwargs and "__post_init__" in vars(cls):
        cls.__init__ = _init_with_others
    return cls


def _init_with_others(self: Any, /, **given: Any) -> None:
    for each in dataclasses.fields(self):
        if each.name in given:
            setattr(self, each.name, given.pop(each.name))
        else:
            factory: Any = each.default_factory
            setattr(self, each.name, each.default if factory is dataclasses.MISSING else factory())
    self.__post_init__(**given)


def validated_field(validator: Any, **options: Any) -> Any:
    return dataclasses.field(**options)


def as_validated_field(validator: Any) -> Any:
    return lambda default=dataclasses.MISSING, **more: validated_field(
        None, default=default, **more
    )


def validate_hf_hub_args(function: Any) -> Any:
    return function


class ModelHubMixin:
    def __init_subclass__(cls, **card: Any) -> None:
        pass

    @classmethod
    def from_pretrained(cls, *args: Any, **kwargs: Any) -> Any:
        return native.unknown("a model that the hub's mixin loads is not read", object)

    def save_pretrained(self, *args: Any, **kwargs: Any) -> None:
        pass

    push_to_hub = save_pretrained


class PyTorchModelHubMixin(ModelHubMixin):
    pass
