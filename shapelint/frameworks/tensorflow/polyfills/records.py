"""Parsing the records of a TFRecord file, whose features are declared with their shapes."""

from typing import Any

from ...intrinsics import native


class FixedLenFeature:
    __lacks__ = "*"

    def __init__(self, shape: Any, dtype: Any, default_value: Any = None) -> None:
        self.shape, self.dtype, self.default_value = shape, dtype, default_value


def parse_single_example(serialized: Any, features: Any, *args: Any, **kwargs: Any) -> Any:
    return {key: _parsed(each) for key, each in features.items()}


def _parsed(feature: Any) -> Any:
    if not native.is_sure(isinstance(feature, FixedLenFeature)):
        return native.unknown("a feature of no fixed length is not modelled", object)
    if not native.is_sure(feature.dtype != "string"):
        return native.unknown("text is not followed", object)
    is_listed = isinstance(feature.shape, tuple | list)
    return native.data("feature", list(feature.shape) if is_listed else [feature.shape], None)
