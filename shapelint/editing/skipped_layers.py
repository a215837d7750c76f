"""A layer that a model makes and never calls, where that may be why a size is off."""

from __future__ import annotations

from shapelint.frameworks.arrays.modules import is_module
from shapelint.inference import Analysis, Fault, Step
from shapelint.inference.provenance import upstream
from shapelint.python.values import Instance

from .reach import arguments_of
from .syntax import Tree
from .trial import Checked

_WIDTHS = ("out_features", "out_channels")
_SHRINKS_MAPS = ("kernel_size", "output_size")


def skipped_layer(checked: Checked, analysis: Analysis, failing: Step) -> str | None:
    """Its place. It is made beside a layer on the way to the error."""
    violation = failing.violations[0]
    path = [failing, *upstream(analysis, failing.node.inputs)]
    frames = {id(own.frame) for own in map(arguments_of, path) if own is not None}
    is_map = violation.fault is not Fault.CHANNELS and any(len(s.shape or ()) > 2 for s in path)
    calls = [each for watcher in checked.workspace.watchers for each in watcher.calls]
    after = {own.call for own in map(arguments_of, analysis.steps) if own is not None}
    for called in (each for each in calls if id(each.frame) in frames and each.node not in after):
        layer = called.result
        if type(layer) is Instance and is_module(layer) and "origin" not in layer.notes:
            widths = [layer.attributes.get(each) for each in _WIDTHS]
            fits = any(type(each) is int and each == violation.expected for each in widths)
            if fits or (is_map and any(each in layer.attributes for each in _SHRINKS_MAPS)):
                return Tree(called.frame.code).place(called.node)
    return None
