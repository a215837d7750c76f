"""How Hydra puts settings together from defaults lists, groups and its command line."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from typing import Any

from shapelint.limits import MAX_NESTING
from shapelint.python.machine import Machine
from shapelint.python.native import frozen, native
from shapelint.python.project_machine import process_of
from shapelint.python.values import Value
from shapelint.tracing.unknown import Kind, Undecided

from .documents import parse
from .files import located, read
from .grammar import split, value_of

Table = dict[Any, Any]
_HEADER = re.compile(r"\A(?:[ \t]*(?:#.*)?\n)*?[ \t]*#[ \t]*@package[ \t]+(\S+)")
_OVERRIDE = re.compile(r"(\+{0,2}|~)([\w$./@-]+)(?:=(.*))?", re.DOTALL)
_GLOBAL = "_global_"


class _RefusedError(Exception):
    pass


@native("native.hydra.compose")
def _compose(vm: Machine, folder: Value, name: Value, stored: Value, overrides: Value) -> Value:
    """The settings, and Hydra's words if it refuses an override.

    `stored` has the package and the content of each of the ConfigStore's, by path.
    """
    *where, primary, words = frozen(vm, (folder, stored, name, overrides))
    try:
        return _Composer(vm, *where).compose(primary, words), None
    except _RefusedError as error:
        return None, str(error)


class _Composer:
    def __init__(
        self, vm: Machine, folder: str | None, stored: dict[str, tuple[str, Table]]
    ) -> None:
        self._vm, self._folder, self._stored = vm, folder, stored
        self._choices: Table = {}  # by group; the first to choose wins
        self._typed: dict[str, str] = {}  # those of the command line that no list has had yet
        self._appended: list[object] = []

    def compose(self, primary: str | None, words: list[str]) -> Table:
        changes = [each for word in words for each in self._note(word)]
        settings: Table = {}
        for package, content in self._parts(primary, "", False, 0):
            for key in reversed(package.split(".") if package else []):
                content = {key: content}
            _merge(settings, frozen(self._vm, content))
        for key in self._typed:
            raise _RefusedError(f"Could not override '{key}'. No match in the defaults list.")
        for prefix, key, text in changes:
            _change(settings, prefix, key, text)
        return settings

    def _note(self, word: str) -> Iterator[tuple[str, str, str]]:
        """Keep a choice from a group, and hand on a change to a value."""
        self._vm.spend(len(word))
        if (match := _OVERRIDE.fullmatch(word)) is None or (match[3] is None and match[1] != "~"):
            raise Undecided("an argument of Hydra's is not modelled")
        prefix, key, text = match.groups("")
        if len(split(text, ",")) > 1 or re.fullmatch(r"\w+\(.*\)", text):
            raise Undecided("a sweep is many launches", "name one value", Kind.LAUNCH)
        if key.startswith("hydra/"):
            return
        if not self._is_group(key.partition("@")[0]) or text.startswith("{"):
            yield prefix, key, text
        elif prefix.startswith("+"):
            self._appended.append({key: value_of(text)})
        else:
            self._choices[key] = None if prefix else value_of(text)
            self._typed[key] = text

    def _is_group(self, path: str) -> bool:
        is_stored = any(each.startswith(f"{path}/") for each in self._stored)
        if is_stored or self._folder is None:
            return is_stored
        return bool(process_of(self._vm).folders(f"{self._folder}/{path}"))

    def _load(self, path: str) -> tuple[str | None, Table] | None:
        """The package that it asks for, and its content."""
        file = f"{self._folder}/{path.removesuffix('.yaml')}.yaml"
        if self._folder is None or located(self._vm, file) is None:
            return self._stored.get(path.removesuffix(".yaml"))
        header = _HEADER.match(text := read(self._vm, file))
        content = parse(self._vm, "omegaconf", text) or {}
        if type(content) is not dict or path.removesuffix(".yaml") in self._stored:
            raise Undecided(f"{path} is not modelled as a part of Hydra's settings")
        return header[1] if header else None, content

    def _parts(self, path: str | None, package: str, is_placed: bool, depth: int) -> list[Any]:
        """The tables that one file stands for, each with its package, in the order of merging."""
        loaded = (None, {}) if path is None else self._load(path)
        if loaded is None or depth > MAX_NESTING:
            raise Undecided(f"Hydra's {path} cannot be read", kind=Kind.FILE)
        (header, content), group = loaded, posixpath.dirname(path or "")
        if header and not is_placed and not header.startswith("_group_"):
            package = _within("", header)
        entries = content.get("defaults") or []
        if type(entries) is not list:
            raise Undecided("a defaults list is no list", kind=Kind.RAISES)
        entries = [*entries, *([] if "_self_" in entries else ["_self_"])]
        entries += [] if depth else self._appended
        own = {key: value for key, value in content.items() if key != "defaults"}
        parts: list[Any] = []
        for entry in reversed(entries):  # since the later may override the earlier
            is_own = entry == "_self_"
            parts[:0] = [(package, own)] if is_own else self._entry(entry, group, package, depth)
        return parts

    def _entry(self, entry: object, above: str, outer: str, depth: int) -> list[Any]:
        self._vm.spend(5)
        is_choice = type(entry) is dict and len(entry) == 1
        written, choice = (
            next(iter(entry.items())) if isinstance(entry, dict) and is_choice else (entry, None)
        )
        *keywords, named = str(written).split(" ")
        name, is_placed, wanted = named.partition("@")
        path = posixpath.join(above, name).lstrip("/")
        relative = (name if is_choice else posixpath.dirname(name)).strip("/").replace("/", ".")
        package = _within(outer, wanted if is_placed else relative)
        if not is_choice:
            return self._parts(path, package, bool(is_placed), depth + 1)
        key = path if package == path.replace("/", ".") else f"{path}@{package or _GLOBAL}"
        if path.startswith("hydra/"):
            return []
        if "override" in keywords:
            self._choices.setdefault(key, choice)
            return []
        is_typed = self._typed.pop(key, None) is not None or entry in self._appended
        choice = self._choices.get(key, choice)
        if choice == "???":
            raise Undecided(f"{key} is not chosen", f"add `-- {key}=NAME`", Kind.LAUNCH)
        parts = []
        for each in choice if type(choice) is list else [] if choice is None else [choice]:
            if "${" in str(each):
                raise Undecided("an interpolation in a defaults list is not modelled")
            if self._load(f"{path}/{each}") is not None:
                parts += self._parts(f"{path}/{each}", package, bool(is_placed), depth + 1)
            elif "optional" not in keywords and is_typed and self._is_group(path):
                raise _RefusedError(f"Could not find '{path}/{each}'")
            elif "optional" not in keywords:
                raise Undecided(f"Hydra's {path}/{each} cannot be read", kind=Kind.FILE)
        return parts


def _within(outer: str, package: str) -> str:
    joined = ".".join(each for each in (outer, package) if each not in ("", "_here_"))
    return joined.rpartition(_GLOBAL)[2].lstrip(".")


def _merge(table: Table, more: Table) -> None:
    for key, value in more.items():
        if type(value) is dict and type(table.get(key)) is dict:
            _merge(table[key], value)
        elif isinstance(value, dict) and "${" in str(table.get(key)):
            raise Undecided("merging into an interpolation is not modelled")
        elif value != "???" or key not in table:
            table[key] = value


def _change(settings: Table, prefix: str, key: str, text: str) -> None:
    *path, last = (
        int(each) if each.isdecimal() and len(each) < 9 else each for each in key.split(".")
    )
    may_add = prefix.startswith("+") or key.startswith("hydra.")
    table: Any = settings
    for each in path:
        if may_add and type(table) is dict and table.get(each) is None:
            table[each] = {}
        table = table[each] if _holds(table, each) else {}
        if type(table) not in (dict, list):
            raise Undecided(f"the override of {key} is not modelled")
    value, is_there = value_of(text), _holds(table, last)
    if not is_there and not (may_add and type(table) is dict):
        raise _RefusedError(
            f"Could not {'delete from config' if prefix == '~' else f'override {key!r}'}."
        )
    if prefix == "~":
        del table[last]
    elif is_there and type(value) is dict and type(table[last]) is dict:
        _merge(table[last], value)
    elif (
        is_there and prefix == "+" and table[last] not in (None, "???") and type(value) is not list
    ):
        raise _RefusedError(f"Could not append to config. An item is already at '{key}'.")
    else:
        table[last] = value


def _holds(table: Table | list[Any], key: int | str) -> bool:
    return key in table if type(table) is dict else type(key) is int and key < len(table)
