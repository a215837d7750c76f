"""Giving a rank to an argument that is not known, where the function tells which it can have."""

from __future__ import annotations

import re
from collections.abc import Sequence

from shapelint.frameworks.arrays.calling import label_of
from shapelint.python.code import Owner
from shapelint.python.machine import Machine
from shapelint.python.values import Value
from shapelint.symbolic import is_known
from shapelint.tracing.recorder import Array
from shapelint.tracing.tracer import Tracer
from shapelint.tracing.unknown import OneOf, Unknown

_WINDOW = re.compile(r"(?:conv|conv_transpose|pool)([123])d")
_ANY = (2, 3, 4, 1, 5)
# For each argument in turn, the usual one first.
_RANKS: dict[str, Sequence[Sequence[int]]] = {
    "embedding": [(2, 1, 3, 4, 0)],
    "layer_norm": [(3, 2, 4, 1, 5)],
    "batch_norm": [(4, 2, 3, 5)],
    "group_norm": [(4, 3, 5, 2)],
    "instance_norm": [(4, 3, 5, 2)],
    "interpolate": [(4, 3, 5)],
    "pixel_shuffle": [(4, 3, 5)],
    "recurrent": [(3, 2)],
    "mm": [(2,), (2,)],
    "spmm": [(2,), (2,)],
    "bmm": [(3,), (3,)],
    "matmul": [_ANY],
    "sort": [(1, 2, 3)],
    "argsort": [(1, 2, 3)],
    "index_select": [(), (), (1, 0)],
}
# How many axes fewer than the scores a loss's target can have.
_TARGETS = {
    "cross_entropy": (1, 0),
    "nll_loss": (1,),
    "binary_cross_entropy": (0,),
    "binary_cross_entropy_with_logits": (0,),
}
_BROADCASTS = re.compile(r"r?(add|sub|mul|div|pow)|where|masked_fill|maximum|minimum")


class _UsualRanks(dict[object, int]):
    """The rank at which each call last worked. A wrong first guess costs another trace."""


def ranked(vm: Machine, function: str, args: Sequence[Value]) -> list[Value]:
    tracer, word, given = vm.tracer, label_of(function), list(args)
    if given and type(given[0]) is Array and (_WINDOW.search(word) or word == "embedding"):
        given[0] = _with_symbols(tracer, given[0])
    if word == "einsum" and given and type(given[0]) is str:
        return [given[0], *_by_equation(tracer, given[0], given[1:])]
    is_written = vm.frame is not None and vm.frame.code.owner is not Owner.POLYFILL
    usual, call = vm.state(_UsualRanks), vm.frame.node if vm.frame and is_written else None
    if not any(map(_is_open, given)):
        if call is not None:
            usual[call] = max([len(e.sizes or ()) for e in given if type(e) is Array], default=0)
        return given
    if function.endswith("_") != function.endswith("__"):
        return given
    if _BROADCASTS.fullmatch(word) and not function.rpartition(".")[2].startswith("__i"):
        return _broadcast(tracer, given, usual.get(call))
    for at, (value, ranks) in enumerate(zip(given, _ranks_for(tracer, word, *given), strict=False)):
        if ranks and _is_open(value) and isinstance(value, Array | Unknown):
            given[at] = tracer.with_rank(value, ranks if at else _led_by(usual.get(call), ranks))
    return given


def _led_by(usual: int | None, ranks: Sequence[int]) -> list[int]:
    return sorted(ranks, key=lambda rank: rank != usual)


def _by_equation(tracer: Tracer, equation: str, operands: Sequence[Value]) -> Sequence[Value]:
    """A term without an ellipsis has a letter for each axis."""
    first = operands[0] if len(operands) == 1 else None
    given = first if isinstance(first, list | tuple) else operands
    terms = equation.replace(" ", "").partition("->")[0].split(",")
    if len(terms) != len(given) or not any(map(_is_open, given)):
        return operands
    return [
        tracer.with_rank(each, [len(term)])
        if term.isalpha() and _is_open(each) and isinstance(each, Array | Unknown)
        else each
        for each, term in zip(given, terms, strict=True)
    ]


def _with_symbols(tracer: Tracer, array: Array) -> Array:
    """A size that differs between paths is still one size, by which later ones can be compared."""
    if all(map(is_known, array.sizes or ())) or tracer.has_error:
        return array
    sizes, symbols = [*array.shape], tracer.unknowns.counts
    for axis in (at for at, size in enumerate(array.sizes or ()) if not is_known(size)):
        if (key := (f"axis {axis}", array.name)) not in symbols:
            symbols[key] = tracer.positive_size("size")
        sizes[axis] = symbols[key]
    return tracer.call("input", lambda: tracer.shaped(array, sizes), is_shown=False).alias(
        array.dtype, array.kind
    )


def _ranks_for(tracer: Tracer, word: str, first: Value, *others: Value) -> Sequence[Sequence[int]]:
    if window := _WINDOW.search(word):
        return [(int(window[1]) + 2, int(window[1]) + 1)]
    if word == "linear":  # the features are seldom a batch's axis, or a window's
        known = len(tracer.open_shape(first).front)
        return [sorted(_ANY, key=lambda rank: rank <= known)]
    has_sizes = word in _TARGETS and others and tracer.open_shape(others[0]).front
    if has_sizes and type(first) is Array and first.sizes:
        return [(), [len(first.sizes) - each for each in _TARGETS[word]]]
    return _RANKS.get(word, ())


def _broadcast(tracer: Tracer, given: list[Value], usual: int | None) -> list[Value]:
    """What meets a known tensor stretches to at least its rank, so that its sizes are kept."""
    ranks = [len(each.sizes) for each in given if type(each) is Array and each.sizes]
    if not ranks:
        return given

    def stretched(value: Value) -> Value:
        detail = value.detail if type(value) is Unknown else None
        if not _is_open(value) or type(detail) is OneOf or getattr(detail, "is_closed", False):
            return value
        assert isinstance(value, Array | Unknown)
        # Its own rank may be lower, so the value itself learns nothing from this.
        cause = value.cause if type(value) is Unknown else tracer.cause_of(value)
        least = max(ranks)
        most = max(least + 2, *_ANY)
        return tracer.with_rank(Unknown(cause), _led_by(usual, range(least, most + 1)))

    return [*map(stretched, given)]


def _is_open(value: Value) -> bool:
    if type(value) is Unknown:
        return value.kind in (None, object) and value.stand_in is None
    return type(value) is Array and value.sizes is None
