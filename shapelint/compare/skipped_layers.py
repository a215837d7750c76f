"""What becomes of a flow in a step that is no key layer: an activation, a reshape, a pad."""

from __future__ import annotations

from itertools import combinations

from shapelint.graph import LAYER, Framework, WindowKind
from shapelint.inference import Shape, Step
from shapelint.inference.facts import Pads, Permutes, PoolsAll, Projects, Reshapes, Resizes, Slides
from shapelint.inference.traits import Trait

from .key_layers import Border, Family, Flow, Relayout
from .roles import CHANNELS, SPACE, Roles, channel_order, numbered_roles, regrouped

_POOLING = {"ReduceMean": WindowKind.AVERAGE_POOL, "ReduceMax": WindowKind.MAX_POOL}
# Layer types, which all lower to one operator and so cannot have traits of their own.
_NEVER_NEGATIVE = frozenset({"abs", "exp", "hardsigmoid", "relu", "relu6", "sigmoid", "softmax"})
_KEEPS_SIGN = ("dropout", "identity", "lrn", "localresponsenorm")


def is_opaque(step: Step) -> bool:
    """Whether it may hold layers that another format spells out."""
    is_loop = bool(step.substeps) and step.node.op != "If"
    is_code = step.node.op in ("Declared", "SameShape") or not step.is_supported
    return is_loop or is_code or Trait.COMPOSITE in step.traits


def makes_negatives(step: Step, before: bool | None) -> bool | None:
    """Whether a step's output can be negative, given whether its input can; None if unknown."""
    node, fact = step.node, step.fact
    name = node.type.lower().replace("_", "")
    is_clipped = node.op == "Clip" and _lower_limit(step) >= 0
    if Trait.NEVER_NEGATIVE in step.traits or name in _NEVER_NEGATIVE or is_clipped:
        return False
    has_weights = isinstance(fact, Projects) or (
        isinstance(fact, Slides) and not fact.window.is_pool
    )
    # The graph does not record which activation a Keras layer was given.
    is_keras = node.domain == LAYER and node.origin.framework is Framework.TENSORFLOW
    if name in ("activation", "clip") or (has_weights and is_keras) or not step.is_supported:
        return None
    if has_weights:
        return True
    moves_cells = isinstance(fact, Pads | Permutes | Reshapes | Resizes | Slides)
    keeps_sign = Trait.KEEPS_SIGN in step.traits or any(word in name for word in _KEEPS_SIGN)
    return before if moves_cells or keeps_sign else True


def is_relu(step: Step) -> bool:
    return step.node.type.lower() in ("relu", "relu6")


def _lower_limit(step: Step) -> float:
    stated = step.inputs[1].values if len(step.inputs) > 1 and step.inputs[1] else None
    limit = stated[0] if stated else step.node.attributes.get("min")
    return limit if isinstance(limit, int | float) else -1


def passed(flow: Flow, step: Step, shape: Shape | None) -> Flow:
    """`flow` as it leaves `step` with this shape."""
    before, fact = flow.shape, step.fact
    result = flow._replace(shape=shape, is_negative=makes_negatives(step, flow.is_negative))
    if shape == ():
        result = result._replace(is_scalar=True)
    if is_opaque(step):
        result = result._replace(opaque=step, is_private=False, relayout=None)
    if before is None or shape is None:
        return result._replace(roles=None, border=None, is_private=False)
    if isinstance(fact, Permutes):
        return _permuted(result, fact.order)
    if pads := _pads_of(step, before, shape):
        return _padded(result, step, pads)
    if shape == before:
        return result
    result = result._replace(border=None, is_private=False)
    if isinstance(fact, Reshapes) or _without_ones(shape) == _without_ones(before):
        return _reshaped(result, step, flow, before, shape)
    roles = flow.roles if len(shape) == len(before) else None
    if flow.roles and not roles and (axes := _reduced_axes(step, len(before))):
        roles = tuple(role for axis, role in enumerate(flow.roles) if axis not in axes)
    return result._replace(roles=roles, resizer=step, relayout=None)


def pooling_of(step: Step, flow: Flow) -> PoolsAll | None:
    """A mean or maximum over the last of the spatial axes, which only their roles can show."""
    shape = flow.shape or ()
    axes = _reduced_axes(step, len(shape))
    if flow.roles and CHANNELS in flow.roles:
        spatial = {axis for axis, role in enumerate(flow.roles) if set(role) == {SPACE}}
        is_pool = {axis for axis in spatial if shape[axis] != 1} <= axes <= spatial
    else:
        is_pool = len(shape) == 3 and axes == {1}  # over the tokens of a sequence
    return PoolsAll(_POOLING[step.node.op], tuple(sorted(axes))) if axes and is_pool else None


def _reduced_axes(step: Step, rank: int) -> set[int]:
    axes = _integers(step, "axes", 1) if rank and step.node.op in _POOLING else None
    return {axis % rank for axis in axes or ()}


def _without_ones(shape: Shape) -> Shape:
    return tuple(size for size in shape if size != 1)


def _permuted(flow: Flow, order: tuple[int, ...]) -> Flow:
    border = flow.border
    if border:
        pads = tuple(border.fact.pads[axis] for axis in order)
        border = Border(border.step, border.fact._replace(pads=pads))
    roles = flow.roles and tuple(flow.roles[axis] for axis in order)
    return flow._replace(roles=roles, border=border, is_mirrored=_is_mirrored_after(flow, order))


def _is_mirrored_after(flow: Flow, order: tuple[int, ...]) -> bool | None:
    if flow.is_mirrored is None or not flow.roles or SPACE not in "".join(flow.roles):
        return None
    spatial = [axis for axis in order if SPACE in flow.roles[axis]]
    swaps = sum(first > second for first, second in combinations(spatial, 2))
    return flow.is_mirrored != (swaps % 2 == 1)


def _pads_of(step: Step, before: Shape, after: Shape) -> Pads | None:
    """The step as padding. A plain slice is a crop, which is negative padding."""
    if isinstance(step.fact, Pads) and len(step.fact.pads) == len(before):
        return step.fact
    if step.node.op != "Slice" or len(before) != len(after):
        return None
    starts, axes, strides = (_integers(step, *each) for each in _SLICE_ARGUMENTS)
    if not starts or axes is None or strides is None or set(strides) - {1}:
        return None
    first = {a % len(before): n for a, n in zip(axes or range(len(starts)), starts, strict=False)}
    heads = [n if (n := first.get(a, 0)) >= 0 else size + n for a, size in enumerate(before)]
    triples = zip(heads, before, after, strict=True)
    return Pads(tuple((-head, kept + head - size) for head, size, kept in triples))


_SLICE_ARGUMENTS = (("starts", 1), ("axes", 3), ("steps", 4))


def _integers(step: Step, name: str, index: int) -> list[int] | None:
    """An attribute or an input: empty if it is left out, and None unless it is plain numbers."""
    tensor = step.inputs[index] if index < len(step.inputs) else None
    values = tensor.values if tensor else step.node.attributes.get(name, ())
    if not isinstance(values, tuple) or not all(isinstance(each, int) for each in values):
        return None
    return list(values)


def _padded(flow: Flow, step: Step, fact: Pads) -> Flow:
    if all(pair == (0, 0) for pair in fact.pads):
        return flow
    if flow.border:
        earlier = flow.border.fact
        pairs = zip(earlier.pads, fact.pads, strict=True)
        pads = tuple((a + c, b + d) for (a, b), (c, d) in pairs)
        fact = (earlier if is_crop(fact) else fact)._replace(pads=pads)
    return flow._replace(border=Border(step, fact))


def is_crop(fact: Pads) -> bool:
    return all(isinstance(amount, int) and amount <= 0 for pair in fact.pads for amount in pair)


def _reshaped(result: Flow, step: Step, flow: Flow, before: Shape, after: Shape) -> Flow:
    if flow.border:
        result = _with_border_regrouped(result, flow.border, before, after)
    is_vector = flow.source.is_dense or flow.source.family is Family.INPUT
    if (
        is_vector
        and len(before) == 2
        and before[:1] == after[:1]
        and len(_without_ones(after[1:])) > 1
    ):
        relayout = Relayout(step, is_flatten=False)
        return result._replace(roles=numbered_roles(len(after)), relayout=relayout)
    roles = flow.roles and regrouped(flow.roles, before, after)
    order = _mixed_order(roles)
    if order and order != _mixed_order(flow.roles):
        merges_space = any(role.count(SPACE) > 1 for role in roles or ())
        relayout = Relayout(step, order, is_mirrored=flow.is_mirrored if merges_space else None)
        return result._replace(roles=roles, relayout=relayout)
    is_unflattened = flow.relayout is not None and not flow.relayout.is_flatten
    keeps = roles is not None and (order is not None or is_unflattened)
    return result._replace(roles=roles, relayout=flow.relayout if keeps else None)


def _with_border_regrouped(flow: Flow, border: Border, before: Shape, after: Shape) -> Flow:
    """Carry pads across a reshape that only adds or drops axes of 1, as converters insert."""
    pads = [pair for pair, size in zip(border.fact.pads, before, strict=True) if size != 1]
    if _without_ones(before) != _without_ones(after):
        return flow._replace(resizer=border.step)
    moved = tuple((0, 0) if size == 1 else pads.pop(0) for size in after)
    return flow._replace(border=Border(border.step, border.fact._replace(pads=moved)))


def _mixed_order(roles: Roles | None) -> str | None:
    return next(filter(None, map(channel_order, roles or ())), None)
