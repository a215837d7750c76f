"""The refusals that several stages of loading share."""

from shapelint.loaders.wire import too_deep, too_many_nodes

from .wire import LAYOUT

__all__ = ["damaged", "too_deep", "too_many_nodes"]

damaged = LAYOUT.damaged
