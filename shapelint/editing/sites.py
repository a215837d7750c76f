"""From a change of a layer's setting to the edits that could make it."""

from __future__ import annotations

import ast
import json
import math
import re
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import islice

from shapelint.checking.results import TextEdit
from shapelint.frameworks.origins import Arguments
from shapelint.graph import Padding, Window
from shapelint.inference import Analysis, Step
from shapelint.inference.facts import Reshapes
from shapelint.inference.provenance import upstream
from shapelint.lint.finding import Change
from shapelint.source import Span

from .causes import last_layers, width
from .data_values import value_at
from .document import Document
from .forms import Option, Rewriter, best
from .proposals import INPUT_SIZES, OUTPUT_SIZES, weight_sizes
from .python_values import Bindings, PythonValue
from .written import Written

_NEAREST_LAYERS = 6
_MOST_UPSTREAM = 64
_INSERTION = 1  # its cost, among those of `forms`


class Sites:
    """The places where the settings behind one error are written."""

    def __init__(
        self,
        analysis: Analysis,
        failing: Step,
        bindings: Bindings,
        document: Callable[[str], Document],
    ) -> None:
        self._analysis, self._failing = analysis, failing
        self._bindings, self._document = bindings, document

    def options(self, change: Change) -> list[Option]:
        setting, new = change.setting, change.value
        is_shape = setting.endswith("shape")
        for step in (self._failing, *self._analysis.steps):
            old = _present(step, "shape" if is_shape else setting)
            if step.name == change.node and old is not None:
                break
        else:
            return []
        outputs = [width(each) for each in last_layers(self._analysis)]
        rewriter = Rewriter(self._flattened(step), self._upstream, outputs)
        written = self.written(step, "shape" if is_shape else setting)
        if is_shape and isinstance(old, tuple) and isinstance(new, tuple):
            return best(self._reshaped(step, written, old, new, rewriter))
        if written is None:
            return best(self._unwritten(step, change, old, rewriter))
        if setting not in (*INPUT_SIZES, *OUTPUT_SIZES):
            return rewriter.options(written, old if written.value is None else written.value, new)
        if isinstance(sizes := written.value, tuple):  # a norm over the last axes
            met = (step.input_shape() or ())[-len(sizes) :]
            is_resized = all(type(each) is int for each in (*sizes, *met)) and {*met} != {*sizes}
            return rewriter.options(written, sizes, met) if is_resized else []
        return rewriter.options(written, old, new)

    def written(self, step: Step, setting: str) -> Written | None:
        settings = step.node.origin.settings
        if setting in INPUT_SIZES:  # a norm's features are its channels
            setting = next((each for each in INPUT_SIZES if each in settings), setting)
        if isinstance(settings, Arguments):
            if node := settings.nodes.get(setting):
                return PythonValue(node, settings.frame, self._bindings)
            return self._bindings.at(settings[setting]) if setting in settings else None
        span = settings.get(setting)
        return span and value_at(self._document(span.file), span)

    def _call(self, step: Step) -> PythonValue | None:
        """The call that makes the layer, or that of the function."""
        settings = step.node.origin.settings
        if not isinstance(settings, Arguments):
            return None
        call = settings.call
        if isinstance(call, ast.AugAssign):
            call = ast.BinOp(call.target, call.op, call.value)
        return (
            PythonValue(call, settings.frame, self._bindings)
            if isinstance(call, ast.expr)
            else None
        )

    def _unwritten(
        self, step: Step, change: Change, old: object, rewriter: Rewriter
    ) -> Iterator[Option]:
        """It is in the shape of a weight, or among unpacked arguments, or left at its default."""
        origin, call = step.node.origin, self._call(step)
        word = origin.spelling.get(change.setting)
        is_size = change.setting in (*INPUT_SIZES, *OUTPUT_SIZES)
        if call is None:
            if origin.call and not is_size and not origin.settings.get(change.setting):
                document = self._document(origin.call.file)
                yield from _with_key(document, origin.call, word or change.setting, change.value)
            return
        holders = list(call.unpacked(word or change.setting))
        match call.node:
            case ast.BinOp(left, _, right):
                holders += call.part(right), call.part(left)
            case ast.Call(_, args, keywords):
                # A function's first argument is the data, unless it is a method of the data.
                is_first_data = not origin.definition and len(args) > 1
                named = [each.value for each in keywords if is_size or each.arg == word or not word]
                holders += map(call.part, [*args[is_first_data:] * (is_size or not word), *named])
        for holder in holders:
            yield from rewriter.options(holder, old, change.value, is_it=False)
        if isinstance(call.node, ast.Call) and not is_size:
            yield from _with_keyword(call, call.node, word or change.setting, change.value)

    def _reshaped(
        self,
        step: Step,
        written: Written | None,
        old: tuple[object, ...],
        new: tuple[object, ...],
        rewriter: Rewriter,
    ) -> Iterator[Option]:
        """The last entries of a target are always written. A layer leaves the batch out."""
        rows: list[list[Written]] = []
        call = self._call(step)
        holders = [written] if written else []
        if not written and call and isinstance(call.node, ast.Call):
            holders = [*map(call.part, [*call.node.args, *(k.value for k in call.node.keywords)])]
            rows.append(holders[: len(call.node.args)])
        for holder in (each for first in holders for each in (first, *first.sources())):
            if isinstance(holder.node, ast.Tuple | ast.List):
                rows.append([holder.part(each) for each in holder.node.elts])
        for row in rows:
            if (count := len(row)) in (len(new), len(new) - 1) and 0 < count <= len(old):
                # A size that the text computes stays as it is written.
                pairs = zip(old[-count:], new[-count:], strict=True)
                news = [after if isinstance(after, int) else before for before, after in pairs]
                yield from rewriter.each(row, old[-count:], news)

    def _flattened(self, step: Step) -> tuple[int, ...]:
        """The sizes of the map that became the features at `step`."""
        source: Step | None = step
        while source is not None and source.node.inputs:
            shape = source.input_shape() or ()
            if len(shape) > 2:
                sizes = tuple(each for each in shape[1:] if isinstance(each, int))
                is_whole = len(sizes) == len(shape) - 1 and math.prod(sizes) > 0
                return sizes if is_whole and isinstance(source.fact, Reshapes) else ()
            source = self._analysis.producer(source.node.inputs[0])
        return ()

    @cached_property
    def _upstream(self) -> list[Written]:
        """The expressions by which the layers before the error are sized, the nearest first."""
        steps = upstream(self._analysis, self._failing.node.inputs)
        sized = (self.written(step, setting) for step in steps for setting in OUTPUT_SIZES)
        found = list(islice(filter(None, sized), _NEAREST_LAYERS))
        for each in found:
            if len(found) < _MOST_UPSTREAM:
                found += each.sources()
                if isinstance(each.node, ast.BinOp):
                    found += each.part(each.node.left), each.part(each.node.right)
        return [each for each in found if type(each.value) is int]


def _present(step: Step, setting: str) -> object:
    window = step.settings.get("window")
    if setting in INPUT_SIZES and (sizes := weight_sizes(step)):
        return sizes[0]
    if not isinstance(window, Window) or setting not in Window._fields:
        return step.settings.get(setting)
    if setting == "padding" and window.padding is not Padding.EXPLICIT:
        return str(window.padding)
    value = tuple(p for p, _ in window.pads) if setting == "padding" else getattr(window, setting)
    return value[0] if isinstance(value, tuple) and len(set(value)) == 1 else value or 0


def _insertion(span: Span, text: str) -> Option:
    """At the end of `span`."""
    end = span._replace(line=span.end_line, column=span.end_column)
    return Option(_INSERTION, (TextEdit(end, text),))


def _with_keyword(call: Written, node: ast.Call, word: str, value: object) -> Iterator[Option]:
    given = [*node.args, *(each.value for each in node.keywords)]
    if given and all(each.arg != word for each in node.keywords):
        last = max(given, key=lambda each: (each.lineno, each.col_offset))
        yield _insertion(call.part(last).span, f", {word}={call.spell(value)}")


def _with_key(document: Document, entry: Span, word: str, value: object) -> Iterator[Option]:
    is_json = document.path.lower().endswith(".json")
    spelt = value if isinstance(value, str) and not is_json else json.dumps(value)
    if edit := added_key(document, entry, f"{json.dumps(word) if is_json else word}: {spelt}"):
        yield Option(_INSERTION, (edit,))


def added_key(document: Document, entry: Span, pair: str) -> TextEdit | None:
    """The edit that gives a spec's entry one more `key: value`."""
    text = document.text_at(entry)
    if text.endswith("}") and text.startswith(("{", "&")):
        inner = re.sub(r"[\s,]*}$", "", text)
        *above, last = inner.split("\n")
        column = len(last) + (1 if above else entry.column)
        end = entry._replace(end_line=entry.line + len(above), end_column=column)
        return _insertion(end, f", {pair}").edits[0]
    if re.fullmatch(r"[\w.]+", text):
        return TextEdit(entry, f"{{type: {text}, {pair}}}")
    if text.startswith("&"):
        return None
    line = document.lines()[entry.end_line - 1]
    content = line.rstrip("\r\n")
    newline = line[len(content) :] or ("\r\n" if "\r\n" in document.text else "\n")
    end = entry._replace(end_column=len(content) + 1)
    return _insertion(end, f"{newline}{' ' * (entry.column - 1)}{pair}").edits[0]
