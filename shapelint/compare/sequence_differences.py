"""Comparing the attention and recurrent layers of two models, in order of depth."""

from __future__ import annotations

from collections.abc import Iterator

from shapelint.inference import write_size
from shapelint.inference.facts import Permutes
from shapelint.lint.phrases import listed

from .difference import Caveat, Difference, Kind, Location
from .outline import Outline
from .sequence_layers import SequenceLayer
from .skipped_layers import is_opaque
from .wording import subject

# What each kind cannot do without, where a converter has written it out in a way we don't know.
_TELLTALES = {Kind.ATTENTION: "softmax", Kind.RECURRENT: "tanh"}


def sequence_differences(a: Outline, b: Outline) -> Iterator[Difference | Caveat]:
    for kind in _TELLTALES:
        ours, others = ([e for e in side.sequence_layers if e.kind is kind] for side in (a, b))
        if len(ours) == len(others):
            for mine, theirs in zip(ours, others, strict=True):
                yield from _other_settings(mine, theirs, a, b)
                yield from _other_axis(mine, theirs, a, b)
        elif _may_hide(a if len(ours) < len(others) else b, kind) or _may_split(ours, others):
            names = listed(list(dict.fromkeys(e.step.name for e in max(ours, others, key=len))))
            yield Caveat(
                f"{names} was not compared: the other model may write {kind} layers otherwise"
            )
        else:
            yield _other_count(kind, ours, others)


def _other_settings(
    mine: SequenceLayer, theirs: SequenceLayer, a: Outline, b: Outline
) -> Iterator[Difference | Caveat]:
    first, second = subject(mine.step.name, theirs.step.name)
    pairs = {name: (value, theirs.settings.get(name)) for name, value in mine.settings.items()}
    if unknown := [n for n in ("heads", "head size") if n in pairs and None in pairs[n]]:
        yield Caveat(f"the {' and '.join(unknown)} of {mine.step.name} could not be compared")
    differing = {
        name: pair for name, pair in pairs.items() if None not in pair and len({*pair}) > 1
    }
    for name, implied_by in (("key heads", "heads"), ("value size", "head size")):
        if differing.get(name) == differing.get(implied_by):
            differing.pop(name, None)
    if {*differing.get("direction", ())} == {"forward", "reverse"} and any(map(_reverses, (a, b))):
        del differing["direction"]
        yield Caveat(
            f"the direction of {mine.step.name} was not compared: a step reverses the data"
        )
    if differing:
        wanted, actual = (
            " and ".join(_phrase(name, pair[side]) for name, pair in differing.items())
            for side in (0, 1)
        )
        message = f"{first} has {wanted}, but {second} has {actual}"
        yield _difference(mine, theirs, message, f"give {theirs.step.name} {wanted}")


def _phrase(name: str, value: object) -> str:
    if name == "cell":
        return f"{value} cells"
    if name.endswith(("heads", "units")):
        return f"{value} {name.removesuffix('s') if value == 1 else name}"
    return f"{name}={value}" if isinstance(value, bool) else f"{name} {value}"


def _other_axis(
    mine: SequenceLayer, theirs: SequenceLayer, a: Outline, b: Outline
) -> Iterator[Difference]:
    """One runs along the batch, as it does when `batch_first` is forgotten."""
    if mine.steps is None or theirs.steps is None:
        return
    is_crossed = mine.steps != theirs.steps and (mine.steps == a.batch) != (theirs.steps == b.batch)
    # With as many samples as steps, only the setting tells.
    is_set_otherwise = (
        {mine.batch_first, theirs.batch_first} == {True, False}
        and mine.step.input_shape() == theirs.step.input_shape()
        and not any(isinstance(s.fact, Permutes) for o in (a, b) for s in o.analysis.steps)
    )
    if is_crossed or is_set_otherwise:
        first, second = subject(mine.step.name, theirs.step.name)
        wanted, actual = (
            f"{write_size(layer.steps)} steps"
            + ("" if layer.batch_first is None else f" (batch_first={layer.batch_first})")
            for layer in (mine, theirs)
        )
        message = f"{first} runs along an axis of {wanted}, but {second} along another, of {actual}"
        edit = f"swap the batch and the steps before {theirs.step.name}, as batch_first does"
        if theirs.batch_first is not None:
            edit = f"give {theirs.step.name} batch_first={not theirs.batch_first}"
        yield _difference(mine, theirs, message, edit)


def _difference(mine: SequenceLayer, theirs: SequenceLayer, message: str, edit: str) -> Difference:
    return Difference(mine.kind, Location.of(mine.step), Location.of(theirs.step), message, edit)


def _other_count(kind: Kind, ours: list[SequenceLayer], others: list[SequenceLayer]) -> Difference:
    mine, theirs = (Location.of(side[-1].step) if side else None for side in (ours, others))
    wanted = f"{len(ours) or 'no'} {kind} layer{'' if len(ours) == 1 else 's'}"
    message = f"A has {wanted}, but B has {len(others) or 'none'}"
    return Difference(kind, mine, theirs, message, f"give B {wanted}")


def _may_hide(outline: Outline, kind: Kind) -> bool:
    """Whether the model may have such a layer that we did not recognise."""
    analysis, known = outline.analysis, {each.step for each in outline.sequence_layers}
    return any(
        is_opaque(step)
        or step.shape is None
        or (step.node.type.lower() == _TELLTALES[kind] and analysis.consumers(step.node.outputs[0]))
        for step in analysis.steps
        if step not in known and step.outputs
    )


def _may_split(*sides: list[SequenceLayer]) -> bool:
    """Whether one model writes as two nodes what the other has as a bidirectional layer."""
    counts = {
        sum(1 + (each.settings.get("direction") == "bidirectional") for each in side)
        for side in sides
    }
    longer = max(sides, key=len)
    return len(counts) == 1 and len({each.depth for each in longer}) < len(longer)


def _reverses(outline: Outline) -> bool:
    """Whether some step may turn a sequence round, as converters do for a backward layer."""
    return any(
        step.node.type.lower().startswith(("reverse", "flip"))
        or (step.node.op == "Slice" and any(t and -1 in (t.values or ()) for t in step.inputs[4:]))
        for step in outline.analysis.steps
    )
