"""The graph that loaders build, and the geometry of windows."""

from shapelint.input_spec import DeclaredShape, Dimension

from .dtype import DType
from .model import (
    LAYER,
    Constant,
    Framework,
    Graph,
    Input,
    Node,
    Origin,
)
from .window import Padding, Placement, Window, WindowKind

__all__ = [
    "LAYER",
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
    "Window",
    "WindowKind",
]
