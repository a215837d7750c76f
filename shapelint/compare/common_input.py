"""Giving two models the same input, each in its own layout and at its own batch size."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from shapelint.errors import UsageError
from shapelint.graph import DeclaredShape, Dimension, Framework
from shapelint.inference import Analysis
from shapelint.inference.inputs import identifier, is_channels_last
from shapelint.input_spec import InputSpec

from .layout import channel_axis_of


class _Port(NamedTuple):
    """An input of one model."""

    name: str
    shape: DeclaredShape | None
    is_last: bool  # whether its channels come last

    @property
    def sample(self) -> DeclaredShape | None:
        return None if self.shape is None else _sample(self.shape, self.is_last)

    def holding(self, sample: DeclaredShape, batch: Dimension) -> _Port:
        own = (*sample[1:], *sample[:1]) if self.is_last else sample
        return self._replace(shape=(self.shape[0] if self.shape else batch, *own))


def fed_alike(a: Analysis, b: Analysis, input_spec: InputSpec) -> tuple[InputSpec, InputSpec]:
    """What to ask of each model so that equal sizes are equal expressions."""
    ports = _ports(a), _ports(b)
    pairs = _paired(*ports)
    fed = {(side, port.name): port for side in (0, 1) for port in ports[side]}
    symbols = {dim for port in fed.values() for dim in port.shape or ()}
    for pair in pairs:
        fed[0, pair[0].name], fed[1, pair[1].name] = _unified(*pair, input_spec.dims)
    for name, shape in input_spec.inputs.items():
        named = _named(name, ports, pairs)
        is_last = _is_written_last(shape, list(named.values()))
        symbols.update(shape)
        for side, port in named.items():
            fed[side, port.name] = _given(port, shape, is_last)
    if stray := sorted({identifier(name) for name in input_spec.dims} - symbols):
        raise UsageError(f"neither model has a dynamic size {stray[0]}")
    return (
        _request([fed[0, port.name] for port in ports[0]], ports[0], input_spec.dims),
        _request([fed[1, port.name] for port in ports[1]], ports[1], input_spec.dims),
    )


def _sample(shape: DeclaredShape, is_last: bool) -> DeclaredShape:
    """The sizes after the batch, channels first."""
    return (*shape[1:][-1:], *shape[1:-1]) if is_last else shape[1:]


def _ports(analysis: Analysis) -> list[_Port]:
    ports = []
    for name, sizes in analysis.inputs.items():
        axis = channel_axis_of(analysis, name)
        is_keras = analysis.graph.framework is Framework.TENSORFLOW
        shape = None if sizes is None else tuple(s if isinstance(s, int) else str(s) for s in sizes)
        ports.append(_Port(name, shape, is_keras if axis is None else axis > 1))
    return ports


def _paired(first: list[_Port], second: list[_Port]) -> list[tuple[_Port, _Port]]:
    """By name, else by size, else in order."""
    first, second, pairs = list(first), list(second), []
    for likeness in (lambda port: port.name, lambda port: port.sample, lambda _: None):
        for mine in list(first):
            alike = (each for each in second if likeness(each) == likeness(mine))
            if theirs := next((each for each in alike if _may_pair(mine, each)), None):
                pairs.append((mine, theirs))
                first.remove(mine)
                second.remove(theirs)
    return pairs


def _may_pair(mine: _Port, theirs: _Port) -> bool:
    return mine.shape is None or theirs.shape is None or len(mine.shape) == len(theirs.shape)


def _unified(mine: _Port, theirs: _Port, dims: Mapping[str, Sequence[int]]) -> tuple[_Port, _Port]:
    """A fixed size wins over a symbol, and A's symbol over B's unless the user named B's."""
    ours, others = mine.sample, theirs.sample
    if not (ours and others):
        known = ours or others
        return (mine.holding(known, "N"), theirs.holding(known, "N")) if known else (mine, theirs)
    named = set(map(identifier, dims))

    def shared(x: Dimension, y: Dimension) -> tuple[Dimension, Dimension]:
        if isinstance(x, int) and isinstance(y, int):
            return x, y
        size = max(x, y, key=lambda dim: (isinstance(dim, int), dim in named))
        return size, size

    ours, others = zip(*map(shared, ours, others), strict=True)
    return mine.holding(ours, None), theirs.holding(others, None)


def _named(
    name: str | None, ports: tuple[list[_Port], list[_Port]], pairs: list[tuple[_Port, _Port]]
) -> dict[int, _Port]:
    """The input that `--input` names in either model and its counterpart, by side."""
    if name is None and max(map(len, ports)) > 1:
        raise UsageError("--input needs a name, as in NAME=1,3,224,224, from either model")
    for side in (0, 1):
        for port in ports[side]:
            if name in (None, port.name):
                pair = next((each for each in pairs if each[side] is port), None)
                return dict(enumerate(pair)) if pair else {side: port}
    raise UsageError(f"neither model has an input {name or ''}".strip())


def _is_written_last(shape: DeclaredShape, ports: list[_Port]) -> bool:
    """Whether the user wrote the channels last: they are where a model's own count is."""
    if len(shape) < 3:
        return False
    counts = {port.sample[0] for port in ports if port.sample and isinstance(port.sample[0], int)}
    if (shape[1] in counts) != (shape[-1] in counts):
        return shape[-1] in counts
    return is_channels_last(shape, Framework.TENSORFLOW if ports[0].is_last else Framework.ONNX)


def _given(port: _Port, shape: DeclaredShape, is_last: bool) -> _Port:
    if len(shape) < 2 or (port.shape is not None and len(port.shape) != len(shape)):
        return port._replace(shape=shape)  # the analysis explains a wrong rank
    names = (f"D{axis}" if dim is None else dim for axis, dim in enumerate(_sample(shape, is_last)))
    return port.holding(tuple(names), shape[0])


def _request(fed: list[_Port], own: list[_Port], dims: Mapping[str, Sequence[int]]) -> InputSpec:
    symbols = {dim for port in fed for dim in port.shape or ()}
    return InputSpec(
        {port.name: port.shape for port in fed if port.shape is not None and fed != own},
        {name: sizes for name, sizes in dims.items() if identifier(name) in symbols},
    )
