"""The layers that changed a size on its way to a violation."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from shapelint.inference import Analysis, Step, write_shape
from shapelint.inference.facts import Slides
from shapelint.inference.provenance import Hop, main_path

from .finding import TrailRow
from .phrases import inexact_stride, write_window
from .suspects import offending_axes

_MOST_ROWS = 10


def paths_to(analysis: Analysis, step: Step) -> Iterator[Iterator[Hop]]:
    """For each input at fault, a way upstream from it."""
    for axes in filter(None, offending_axes(step)):
        yield main_path(analysis, axes[0].tensor, [axis.position for axis in axes])


def trail_of(analysis: Analysis, step: Step, causes: Collection[Step]) -> tuple[TrailRow, ...]:
    """The way through the likeliest cause, and then what a join meets on its other side."""
    paths = [list(path) for path in paths_to(analysis, step)]
    if not paths:
        return ()
    blamed = next(iter(causes), None)
    path = max(
        paths, key=lambda hops: (any(hop.step is blamed for hop in hops if blamed), len(hops))
    )
    hops = [
        hop
        for hop in reversed(path)
        if hop is path[-1] or hop.step in causes or _changes_size(analysis, hop)
    ]
    kept = {0, *range(len(hops) - _MOST_ROWS + 3, len(hops))} if len(hops) > _MOST_ROWS else None
    rows: list[TrailRow] = []
    for index, hop in enumerate(hops):
        if kept is None or index in kept or hop.step in causes:
            rows.append(_row(analysis, hop))
        elif rows[-1].node:
            rows.append(TrailRow("", ""))
    others = [
        _row(analysis, each[0])._replace(remark="the other side")
        for each in paths
        if each is not path
    ]
    if rows and len(rows) + len(others) == 1:
        return ()
    return (*rows, *others)


def _changes_size(analysis: Analysis, hop: Hop) -> bool:
    before = hop.step.input_shape() if hop.step else None
    after = analysis.tensor(hop.tensor).shape
    if before is None or after is None or len(before) != len(after):
        return True
    return any(before[axis] != after[axis] for axis in hop.axes if axis < len(after))


def _row(analysis: Analysis, hop: Hop) -> TrailRow:
    step, shape = hop.step, analysis.tensor(hop.tensor).shape
    remark = ""
    if step is not None and isinstance(step.fact, Slides):
        remarks = [write_window(step.fact.window), inexact_stride(step.fact, hop.axes)]
        remark = ": ".join(filter(None, remarks))
    # Sizes are per sample, unless the batch is among those at fault.
    is_per_sample = shape is not None and len(shape) > 1 and 0 not in hop.axes
    text = write_shape(shape[1:] if shape and is_per_sample else shape)
    return TrailRow(hop.tensor if step is None else step.name, text, remark)
