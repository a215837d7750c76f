"""einops, as the views, permutations and reductions that a pattern stands for."""

from __future__ import annotations

import re
from collections.abc import Mapping
from string import ascii_letters
from typing import Any

from shapelint.frameworks.arrays.arguments import bounded, multiplied
from shapelint.frameworks.arrays.dtypes import is_float, need_floats
from shapelint.tracing.recorder import Argument, Array, Recorder
from shapelint.tracing.unknown import Undecided

from .joining import cat, split, stack
from .products import einsum
from .reductions import reduce
from .table import lowers
from .views import permute, reshape

_REST = "..."
# Each axis of a tensor, as the names that make it up. A number gets a name of its own, as `2#0`.
_Groups = list[list[str]]


def _parsed(side: str, tag: str) -> tuple[_Groups, bool]:
    """The groups, and whether an ellipsis stands alone, for any number of axes."""
    groups, is_loose = [], False
    for position, (inner, lone) in enumerate(
        bounded(re.findall(r"\(([^()]*)\)|([^\s()]+)", side.replace("…", _REST)))
    ):
        names = bounded((lone or inner).split())
        is_loose |= lone == _REST
        groups.append(
            [
                f"{n}#{tag}{position}.{at}" if n.isdigit() else n
                for at, n in enumerate(names)
                if n != "1"
            ]
        )
    return groups, is_loose


def _spelt_out(groups: _Groups, is_loose: bool, rest: list[str]) -> _Groups:
    result: _Groups = []
    for group in groups:
        if is_loose and group == [_REST]:
            result += [[name] for name in rest]
        else:
            result.append([each for name in group for each in (rest if name == _REST else [name])])
    return result


def _transform(
    rec: Recorder, tensor: Argument, pattern: str, lengths: Mapping[str, Argument], op: str = ""
) -> Array:
    array = stack(rec, tensor) if isinstance(tensor, list | tuple) else rec.array(tensor)
    (left, is_loose), (right, stays_loose) = (
        _parsed(side, tag) for side, tag in zip(pattern.split("->"), "lr", strict=True)
    )
    if array.sizes is None and not is_loose:
        array = reshape(rec, array, [-1] * len(left))
    spare = array.rank - len(left) + is_loose
    if spare < 0 or (spare and not is_loose):
        rec.refuse(
            f"has a pattern for {len(left) - is_loose} axes, but gets {array.rank} ({{}})",
            array.shape,
        )
    rest = [f"{_REST}{at}" for at in range(spare)]
    left, right = _spelt_out(left, is_loose, rest), _spelt_out(right, stays_loose, rest)
    sizes = {
        name: int(name.partition("#")[0]) for group in left + right for name in group if "#" in name
    } | {name: rec.as_size(size) for name, size in lengths.items()}
    for group, size in zip(left, array.shape, strict=True):
        _solve(rec, group, size, sizes)
    names, wanted = [n for group in left for n in group], [n for group in right for n in group]
    if any(len(group) != 1 for group in left):
        array = reshape(rec, array, [sizes[name] for name in names])
    if dropped := [at for at, name in enumerate(names) if name not in wanted]:
        if not op:
            raise Undecided("a pattern drops an axis")
        array, names = reduce(op, rec, array, dropped, False), [n for n in names if n in wanted]
    order = [names.index(name) for name in wanted if name in names]
    if order != sorted(order):
        array = permute(rec, array, order)
    shape = [multiplied([sizes[name] for name in group]) for group in right]
    if len(order) < len(wanted):
        return rec.shaped(array, shape)
    return array if all(len(group) == 1 for group in right) else reshape(rec, array, shape)


def _solve(rec: Recorder, group: list[str], size: Argument, sizes: dict[str, Argument]) -> None:
    missing = [name for name in group if name not in sizes]
    given = multiplied([sizes[name] for name in group if name in sizes])
    written = " ".join(name.partition("#")[0] for name in group)
    if len(missing) > 1:
        raise Undecided(f"the sizes of ({written}) are not given")
    if not missing:
        rec.require(
            size == given,
            f"needs {{}} cells for ({written}), but gets {{}}",
            given,
            size,
            fault="reshape",
        )
    elif len(group) == 1:
        sizes[missing[0]] = size
    else:
        message = f"cannot split {{}} cells into ({written}): that is no multiple of {{}}"
        rec.require(size % given == 0, message, size, given, fault="reshape")
        sizes[missing[0]] = size // given


@lowers(einops="rearrange repeat")
def rearrange(rec: Recorder, tensor: Argument, pattern: str, /, **lengths: Argument) -> Array:
    return _transform(rec, tensor, pattern, lengths)


@lowers(einops="reduce")
def reduce_axes(
    rec: Recorder, tensor: Argument, pattern: str, /, reduction: Argument, **lengths: Argument
) -> Array:
    op = {"mean": "ReduceMean", "max": "ReduceMax"}.get(reduction, "ReduceL1")
    result = _transform(rec, tensor, pattern, lengths, op)
    if reduction == "mean":
        need_floats(rec, result)
    is_kept = reduction in ("max", "min") or is_float(result.dtype)
    return result.alias(
        "bool"
        if reduction in ("any", "all") and result.dtype != "uint8"
        else result.dtype
        if is_kept
        else None
    )


@lowers(einops="einsum")
def named_einsum(rec: Recorder, *arguments: Argument) -> Array:
    if not isinstance(arguments[-1], str):
        raise Undecided("the pattern of an einsum is not known")
    letters = dict(
        zip(dict.fromkeys(re.findall(r"\w+", arguments[-1])), ascii_letters, strict=False)
    )
    return einsum(
        rec, re.sub(r"\w+", lambda name: letters[name[0]], arguments[-1]), *arguments[:-1]
    )


@lowers(einops="pack")
def pack(rec: Recorder, tensors: Argument, pattern: str) -> Any:
    names = pattern.split()
    at, after = names.index("*"), len(names) - 1 - names.index("*")
    shapes = [rec.array(each).shape for each in tensors]
    middles = [shape[at : len(shape) - after] for shape in shapes]
    flat = [
        reshape(rec, t, (*s[:at], multiplied(m), *s[len(s) - after :]))
        for t, s, m in zip(tensors, shapes, middles, strict=True)
    ]
    return cat(rec, flat, at), middles


@lowers(einops="unpack")
def unpack(rec: Recorder, tensor: Argument, packed_shapes: Argument, pattern: str) -> list[Array]:
    array, at = rec.array(tensor), pattern.split().index("*")
    lengths = [multiplied(each) for each in packed_shapes]
    free = [type(n) is int and n < 0 for n in lengths]
    left = array.shape[at] - sum(n for n, is_free in zip(lengths, free, strict=True) if not is_free)
    parts = split(
        rec, array, [left if is_free else n for n, is_free in zip(lengths, free, strict=True)], at
    )
    return [
        reshape(rec, p, (*p.shape[:at], *m, *p.shape[at + 1 :]))
        for p, m in zip(parts, packed_shapes, strict=True)
    ]
