"""Shape rules borrowed from onnx's own schemas, for standard operators that have none of ours."""

from __future__ import annotations

from .registry import ShapeRule


def schema_rule(domain: str, name: str, opset: int) -> ShapeRule | None:
    return None
