"""One edit to a file may change several layers: those of a loop, or of a shared constant."""

from __future__ import annotations

from functools import cached_property
from pathlib import PurePath

from shapelint.graph import Node, Window
from shapelint.inference import Analysis, Step
from shapelint.inference.scenario import FLATTEN_INPUT, Edit
from shapelint.loaders.detection import is_source
from shapelint.source import Span

from ..finding import Change
from .fix import Fix


def layer_of(node: Node) -> object:
    """What all the calls of one layer have in common, and no other layer has."""
    origin = node.origin
    if span := origin.definition or origin.call:
        return span, node.op
    # A Keras file has no spans, and the later calls of its shared layers are `name@1` and so on.
    return node if origin.line is None else (origin.line, node.op, node.name.partition("@")[0])


class RepeatedLayers:
    """Finds every layer that a change to one setting's text reaches."""

    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis

    def as_edited(self, fix: Fix) -> Fix:
        """`fix` as editing the file would apply it, with its changes and where they are made."""
        edits: dict[tuple[Node, str], Edit] = {}
        changes: dict[object, Change] = {}
        text, place = fix.text, None
        for edit, (node, setting, value) in zip(fix.edits, fix.written or fix.edits, strict=True):
            span = node.origin.settings.get(setting)
            sharers = self._sharers(node, setting)
            present = self._present(node, edit.setting, setting)
            alike = [each for each in sharers if self._present(*each) == present]
            edits[node, edit.setting] = edit
            for other, offered, name in alike:
                own = edits[other, offered].value if (other, offered) in edits else None
                own = own or self._analysis.step_of[other].settings.get(offered)
                new = _copied(edit.value, setting, own, name)
                edits[other, offered] = Edit(other, offered, new)
            first = next((n for n, *_ in alike if layer_of(n) == layer_of(node)), node)
            # A free input would follow an earlier layer's new size, but that one is not at fault.
            is_same = first.label == node.label.partition("@")[0]
            if is_same or not self._analysis.graph.has_free_input:
                text = text.replace(f" {node.label} ", f" {first.label} ")
            place = place or span or node.origin.definition or node.origin.call
            # One text that gives layers different values is a variable, and no place for a number.
            change = Change(first.label, setting, value, span if alike == sharers else None)
            changes.setdefault((span or layer_of(node), setting), change)
        return fix._replace(
            text=text + _located(place), edits=(*edits.values(),), changes=(*changes.values(),)
        )

    def _sharers(self, node: Node, setting: str) -> list[tuple[Node, str, str]]:
        """Each layer that reads the same text, the setting it offers for that, and the text's."""
        if span := node.origin.settings.get(setting):
            return self._by_span.get(span, [])
        calls = self._by_layer.get(layer_of(node), [])
        return [(s.node, o, setting) for s in calls if (o := _offered_as(s, setting))]

    def _present(self, node: Node, offered: str, setting: str) -> object:
        step = self._analysis.step_of.get(node)
        value = step.settings.get(offered) if step else None
        if isinstance(value, Window):
            return [getattr(value, name) for name in _fields(setting)]
        # A target's first entry is the batch, which the same text may give differently.
        return value[1:] if offered == "shape" and isinstance(value, tuple) else value

    @cached_property
    def _by_span(self) -> dict[Span, list[tuple[Node, str, str]]]:
        found: dict[Span, list[tuple[Node, str, str]]] = {}
        for step in self._analysis.steps:
            for setting, span in step.node.origin.settings.items():
                if offered := _offered_as(step, setting):
                    found.setdefault(span, []).append((step.node, offered, setting))
        return found

    @cached_property
    def _by_layer(self) -> dict[object, list[Step]]:
        found: dict[object, list[Step]] = {}
        for step in self._analysis.steps:
            found.setdefault(layer_of(step.node), []).append(step)
        return found


def _copied(new: object, source: str, own: object, target: str) -> object:
    """A new value for another layer. Of a window only one setting moves, perhaps to another."""
    if not isinstance(new, Window) or not isinstance(own, Window):
        return new
    pairs = zip(_fields(target), _fields(source), strict=True)
    return own._replace(**{to: getattr(new, of) for to, of in pairs})


def _fields(setting: str) -> tuple[str, ...]:
    """The fields of a `Window` that one setting decides."""
    return ("padding", "pads") if setting == "padding" else (setting,)


def _offered_as(step: Step, setting: str) -> str | None:
    """The name under which a step's shape rule lets a trial change a setting."""
    if setting in step.settings or setting == FLATTEN_INPUT:
        return setting
    return "window" if "window" in step.settings and setting in Window._fields else None


def _located(span: Span | None) -> str:
    """`, at model.py:12`. In other files, the layer's name is enough to find it by."""
    if span is None or not is_source(span.file):
        return ""
    name = PurePath(span.file).name
    return f", at {name}:{span.line}" + (f" of cell {span.cell}" if span.cell else "")
