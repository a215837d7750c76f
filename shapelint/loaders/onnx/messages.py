"""onnx's protobuf messages, without the second that `import onnx` takes."""

from __future__ import annotations

import sys
from functools import cache
from importlib import import_module
from importlib.util import find_spec, module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

from google.protobuf.message import DecodeError

from shapelint.errors import LoadError

from .refusals import damaged, too_deep

if TYPE_CHECKING:
    from onnx import ModelProto

_GENERATED = "onnx_ml_pb2"


def parse_model(data: bytes) -> ModelProto:
    model: ModelProto = _messages().ModelProto()
    try:
        model.ParseFromString(data)
    except DecodeError as error:
        raise (too_deep() if "depth" in str(error).lower() else damaged()) from error
    return model


def checked_text(*texts: str) -> None:
    """protobuf hands over a string field as `bytes` where it is not UTF-8."""
    try:
        "".join(texts)
    except TypeError:
        raise LoadError("holds a name that is not valid UTF-8") from None


def domain_name(domain: str) -> str:
    return "" if domain == "ai.onnx" else domain


@cache
def _messages() -> ModuleType:
    alone = None if "onnx" in sys.modules else _generated_module()
    return alone or import_module("onnx")


def _generated_module() -> ModuleType | None:
    """Run onnx's generated module on its own, if this release keeps it where we expect."""
    package = find_spec("onnx")
    if package is None or package.origin is None:
        return None
    path = Path(package.origin).with_name(f"{_GENERATED}.py")
    spec = spec_from_file_location(f"onnx.{_GENERATED}", path)
    if spec is None or spec.loader is None or not path.is_file():
        return None
    module = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
