"""What the polyfills ask of data files."""

from __future__ import annotations

import csv
import io
import os
from functools import partial
from typing import Any, BinaryIO, cast

from shapelint.frameworks.arrays.dtypes import ELEMENT_TYPES
from shapelint.frameworks.arrays.spans import classes_of
from shapelint.limits import MAX_FOLLOWED_TEXT, MAX_TEXT_BYTES
from shapelint.python.iteration import all_items
from shapelint.python.machine import Machine
from shapelint.python.native import frozen, native
from shapelint.python.values import Gap, Value
from shapelint.tracing.recorder import Array
from shapelint.tracing.unknown import Kind, LongText, OpenShape, Undecided, Unknown

from . import checkpoints, folders, models, pretrained, state_dicts
from .access import array_of, give_up, keep_private, name_of, read, reads
from .formats import media, tables, text
from .formats.header import Header, NotRead

__all__ = ["checkpoints", "folders", "models", "pretrained", "state_dicts"]


@reads("native.stored.arrays")
def _arrays(vm: Machine, source: Value) -> Value:
    """That of an `.npy` file, or those of an `.npz` file by name."""
    from .formats import numpy_files

    found = read(vm, name := name_of(vm, source), "arrays", numpy_files.read)
    if isinstance(found, Header):
        return array_of(vm, name, found)
    other = partial(vm.give_up, Kind.FILE, f"a part of {name} holds no plain numbers", of=object)
    return {key: array_of(vm, name, each) if each else other() for key, each in found.items()}


def _size(file: BinaryIO) -> int:
    if not (size := file.seek(0, os.SEEK_END)):
        raise NotRead("is empty")
    return size


@reads("native.stored.size", of=int)
def _bytes(vm: Machine, source: Value) -> Value:
    return read(vm, name_of(vm, source), "arrays", _size)


@reads("native.stored.text", of=str)
def _text(vm: Machine, source: Value, *options: Value) -> Value:
    content, is_whole = read(
        vm, name := name_of(vm, source), "text", text.text, *frozen(vm, options)
    )
    if not content or not is_whole:
        give_up(name, "is empty" if is_whole else f"has more than {MAX_TEXT_BYTES >> 20} MiB")
    if len(content) <= MAX_FOLLOWED_TEXT:
        keep_private(vm, content)
        return content
    why = vm.give_up(Kind.FILE, f"{name} has more than {MAX_FOLLOWED_TEXT:,} characters")
    return Unknown(why.cause, str, True, "", LongText(len(content), frozenset(content)))


@reads("native.stored.lines")
def _lines(vm: Machine, content: Value) -> list[Any]:
    if type(content) is Unknown:
        return vm.fresh([Gap(content.derived(), content.derived(str))])
    vm.allocate(len(content := frozen(vm, content)))
    return vm.fresh([*io.StringIO(content, newline="")])


@reads("native.stored.records")
def _records(vm: Machine, lines: Value, options: Value) -> list[Any]:
    """As `csv.reader` gives them."""
    try:
        return [*map(list, csv.reader(frozen(vm, all_items(vm, lines)), **frozen(vm, options)))]
    except (csv.Error, TypeError, ValueError):
        raise Undecided("a table cannot be split with these options", kind=Kind.FILE) from None


@reads("native.stored.frame")
def _frame(vm: Machine, source: Value, *options: Value) -> Value:
    first, *sizes = read(vm, name_of(vm, source), "text", tables.frame, *frozen(vm, options))
    vm.allocate(len(first))
    keep_private(vm, " ".join(first))
    return cast(Value, (list(first), *sizes))


@reads("native.stored.count_for")
def _count_for(vm: Machine, table: Unknown) -> Value:
    """A size of a table that could not be read."""
    return table.derived(int)


@reads("native.stored.grid")
def _grid(vm: Machine, source: Value, *options: Value) -> Value:
    return read(vm, name_of(vm, source), "text", tables.grid, *frozen(vm, options))


@reads("native.stored.picture")
def _picture(vm: Machine, source: Value) -> Value:
    return read(vm, name_of(vm, source), "pictures", media.picture)


@reads("native.stored.size_for")
def _size_for(vm: Machine, header: Unknown) -> Value:
    """A size of a picture that could not be read."""
    cause = header.cause
    reason = cause.reason if cause.kind is Kind.FILE else "the size of an image file is not known"
    return Unknown(vm.give_up(Kind.FILE, reason, "resize it to a stated size").cause, int, True)


@reads("native.stored.sound")
def _sound(vm: Machine, source: Value) -> Value:
    return read(vm, name_of(vm, source), "sounds", media.sound)


@reads("native.stored.hdf5")
def _hdf5(vm: Machine, source: Value) -> Any:
    """The shape and type of each data set by its path, and None for each group."""
    from .formats import hdf5

    members = read(vm, name_of(vm, source), "arrays", hdf5.read_whole).members
    vm.allocate(len(members))
    return {
        path: each and (each.shape, each.dtype if each.dtype in ELEMENT_TYPES else None)
        for path, each in members.items()
    }


@reads("native.stored.data")
def _data(vm: Machine, source: Value, shape: Value, dtype: Value, labels: Value = None) -> Value:
    """An array of a shape that a file has told."""
    try:
        header = Header(frozen(vm, shape), frozen(vm, dtype), labels=frozen(vm, labels))
    except ValueError:
        give_up(name_of(vm, source), "is too short for what is read from it")
    return array_of(vm, name_of(vm, source), header)


@native("native.stored.array_for")
def _array_for(vm: Machine, unread: Unknown) -> Unknown:
    """Of a file that is not read, it is still known that it holds one array."""
    return unread.derived(object, OpenShape(kind="numpy.ndarray"))


@native("native.stored.note_text")
def _note_text(vm: Machine, array: Value, words: str) -> None:
    """Its type is `object`, and so is that of every view of it."""
    if type(array) is Array:
        array.storage.text = words


native("native.stored.classes")(lambda vm, labels: classes_of(labels))
