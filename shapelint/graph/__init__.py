"""The graph that loaders build, and the geometry of windows."""

from shapelint.input_spec import DeclaredShape, Dimension

from .dtype import DType
from .model import (
    LAYER,
    Clue,
    Constant,
    Framework,
    Graph,
    Input,
    Node,
    Origin,
    Signature,
    Sources,
    StoredSpan,
)
from .window import Padding, Placement, Window, WindowKind

__all__ = [
    "LAYER",
    "Clue",
    "Constant",
    "DType",
    "DeclaredShape",
    "Dimension",
    "Framework",
    "Graph",
    "Input",
    "Node",
    "Origin",
    "Padding",
    "Placement",
    "Signature",
    "Sources",
    "StoredSpan",
    "Window",
    "WindowKind",
]
