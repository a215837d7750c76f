"""Giving two models the same input, each in its own layout and at its own batch size."""

from __future__ import annotations

from typing import NamedTuple

from shapelint.errors import UsageError
from shapelint.graph import DeclaredShape, Dimension, Framework
from shapelint.inference import Analysis
from shapelint.inference.inputs import identifier, is_channels_last
from shapelint.inference.layout import channel_axes
from shapelint.input_spec import InputSpec


class _ModelInput(NamedTuple):
    """An input of one model."""

    name: str
    shape: DeclaredShape | None
    is_last: bool  # whether its channels come last

    @property
    def sample(self) -> DeclaredShape | None:
        return None if self.shape is None else _sample(self.shape, self.is_last)

    def holding(self, sample: DeclaredShape, batch: Dimension) -> _ModelInput:
        own = (*sample[1:], *sample[:1]) if self.is_last else sample
        return self._replace(shape=(self.shape[0] if self.shape else batch, *own))


def fed_alike(a: Analysis, b: Analysis, input_spec: InputSpec) -> tuple[InputSpec, InputSpec]:
    """What to ask of each model so that equal sizes are equal expressions."""
    inputs = _inputs(a), _inputs(b)
    pairs = _paired(*inputs)
    fed = {(side, entry.name): entry for side in (0, 1) for entry in inputs[side]}
    symbols = {dim for entry in fed.values() for dim in entry.shape or ()}
    named_symbols = set(map(identifier, input_spec.symbols))
    for pair in pairs:
        fed[0, pair[0].name], fed[1, pair[1].name] = _unified(*pair, named_symbols)
    for name, shape in input_spec.inputs.items():
        named = _named(name, inputs, pairs)
        is_last = _is_written_last(shape, list(named.values()))
        symbols.update(shape)
        for side, entry in named.items():
            fed[side, entry.name] = _given(entry, shape, is_last)
    if stray := sorted(named_symbols - symbols):
        raise UsageError(f"neither model has a dynamic size {stray[0]}")
    return (
        _input_spec([fed[0, entry.name] for entry in inputs[0]], inputs[0], input_spec),
        _input_spec([fed[1, entry.name] for entry in inputs[1]], inputs[1], input_spec),
    )


def _sample(shape: DeclaredShape, is_last: bool) -> DeclaredShape:
    """The sizes after the batch, channels first."""
    return (*shape[1:][-1:], *shape[1:-1]) if is_last else shape[1:]


def _inputs(analysis: Analysis) -> list[_ModelInput]:
    inputs, axes = [], channel_axes(analysis)
    for name, sizes in analysis.inputs.items():
        axis = axes.get(name)
        is_keras = analysis.graph.framework is Framework.TENSORFLOW
        shape = None if sizes is None else tuple(s if isinstance(s, int) else str(s) for s in sizes)
        inputs.append(_ModelInput(name, shape, is_keras if axis is None else axis > 1))
    return inputs


def _paired(
    first: list[_ModelInput], second: list[_ModelInput]
) -> list[tuple[_ModelInput, _ModelInput]]:
    """By name, else by size, else in order."""
    first, second, pairs = list(first), list(second), []
    for likeness in (lambda entry: entry.name, lambda entry: entry.sample, lambda _: None):
        for mine in list(first):
            alike = (each for each in second if likeness(each) == likeness(mine))
            if theirs := next((each for each in alike if _may_pair(mine, each)), None):
                pairs.append((mine, theirs))
                first.remove(mine)
                second.remove(theirs)
    return pairs


def _may_pair(mine: _ModelInput, theirs: _ModelInput) -> bool:
    return mine.shape is None or theirs.shape is None or len(mine.shape) == len(theirs.shape)


def _unified(
    mine: _ModelInput, theirs: _ModelInput, named: set[str]
) -> tuple[_ModelInput, _ModelInput]:
    """Both at one size per axis: a fixed one, else the symbol that the user named, else A's."""
    ours, others = mine.sample, theirs.sample
    if not (ours and others):
        known = ours or others
        return (mine.holding(known, "N"), theirs.holding(known, "N")) if known else (mine, theirs)

    def shared(x: Dimension, y: Dimension) -> tuple[Dimension, Dimension]:
        if isinstance(x, int) and isinstance(y, int):
            return x, y
        size = max(x, y, key=lambda dim: (isinstance(dim, int), dim in named))
        return size, size

    ours, others = zip(*map(shared, ours, others), strict=True)
    return mine.holding(ours, None), theirs.holding(others, None)


def _named(
    name: str | None,
    inputs: tuple[list[_ModelInput], list[_ModelInput]],
    pairs: list[tuple[_ModelInput, _ModelInput]],
) -> dict[int, _ModelInput]:
    """The input that `--input` names in either model and its counterpart, by side."""
    if name is None and max(map(len, inputs)) > 1:
        raise UsageError("--input needs a name, as in NAME=1,3,224,224, from either model")
    for side in (0, 1):
        for entry in inputs[side]:
            if name in (None, entry.name):
                pair = next((each for each in pairs if each[side] is entry), None)
                return dict(enumerate(pair)) if pair else {side: entry}
    raise UsageError(f"neither model has an input {name or ''}".strip())


def _is_written_last(shape: DeclaredShape, inputs: list[_ModelInput]) -> bool:
    """Whether the user wrote the channels last: they are where a model's own count is."""
    if len(shape) < 3:
        return False
    counts = {
        entry.sample[0] for entry in inputs if entry.sample and isinstance(entry.sample[0], int)
    }
    if (shape[1] in counts) != (shape[-1] in counts):
        return shape[-1] in counts
    return is_channels_last(shape, Framework.TENSORFLOW if inputs[0].is_last else Framework.ONNX)


def _given(entry: _ModelInput, shape: DeclaredShape, is_last: bool) -> _ModelInput:
    if len(shape) < 2 or (entry.shape is not None and len(entry.shape) != len(shape)):
        return entry._replace(shape=shape)  # the analysis explains a wrong rank
    names = (f"D{axis}" if dim is None else dim for axis, dim in enumerate(_sample(shape, is_last)))
    return entry.holding(tuple(names), shape[0])


def _input_spec(fed: list[_ModelInput], own: list[_ModelInput], asked: InputSpec) -> InputSpec:
    symbols = {dim for entry in fed for dim in entry.shape or ()}
    inputs: dict[str | None, DeclaredShape] = {
        entry.name: entry.shape for entry in fed if entry.shape is not None and fed != own
    }
    return asked.keeping(set(map(str, symbols)), identifier)._replace(inputs=inputs)
