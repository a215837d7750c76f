"""Findings that a team has accepted, keyed by path, rule and node."""

from __future__ import annotations

import json
import os
import re
import shlex
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from shapelint.errors import UsageError, explain_os_error, place
from shapelint.lint.finding import Finding, names_of_rule

from .paths import relative_path
from .replacing import replace_file
from .results import FileResult
from .targets import is_source

_MARK = "shapelint-baseline"
_VERSION = 1


class Entry(NamedTuple):
    path: str  # from the baseline's own folder, so that it holds wherever the command runs
    rule: str
    node: str


class Baseline(NamedTuple):
    file: Path
    entries: frozenset[Entry] = frozenset()

    @classmethod
    def read(cls, file: Path) -> Baseline:
        data = b""
        try:
            data = file.read_bytes() if file.is_file() or not file.exists() else b"{}"
            document = json.loads(data)
            if not isinstance(version := document[_MARK], int):
                raise TypeError("the version is a whole number")
            if version != _VERSION:
                raise UsageError(f"{file}: a baseline of version {version} needs a newer shapelint")
            return cls(file, frozenset(_entry(**entry) for entry in document["accepted"]))
        except OSError as error:
            raise UsageError(f"{file}: {explain_os_error(error)}") from error
        except (ValueError, KeyError, TypeError, RecursionError) as error:
            where = place(str(file), _damaged_line(data, error))
            is_unmerged = b"\n<<<<<<<" in data
            hint = "; it holds the marks of a merge conflict" if is_unmerged else ""
            raise UsageError(
                f"{where}: not a shapelint baseline, or a damaged one{hint}"
            ) from error

    @classmethod
    def open_for_update(cls, file: Path) -> Baseline:
        """Refuses a file that holds anything but a baseline, so that a slip destroys nothing."""
        if not file.exists() or (file.is_file() and not file.stat().st_size):
            return cls(file)
        try:
            return cls.read(file)
        except UsageError as error:
            raise UsageError(f"{error}; it was not overwritten") from error

    def apply(self, result: FileResult) -> FileResult:
        accepted: list[Finding] = []
        new: list[Finding] = []
        for finding, entries in self._entries_for(result):
            (new if self.entries.isdisjoint(entries) else accepted).append(finding)
        return result._replace(findings=new, accepted=accepted)

    def updated(self, results: Sequence[FileResult], rules: Collection[str]) -> Baseline:
        """Today's findings, and the old entries of files and rules that were not checked today."""
        new = {entries[0] for result in results for _, entries in self._entries_for(result)}
        return self._replace(entries=(self.entries - self._superseded(results, rules)) | new)

    def stale_notice(self, results: Sequence[FileResult], rules: Collection[str]) -> str | None:
        """An entry that matches nothing would accept its finding again, should that come back."""
        used = {
            e for result in results for _, entries in self._entries_for(result) for e in entries
        }
        if not (stale := sorted(self._superseded(results, rules) - used)):
            return None
        path, rule, node = stale[0]
        count = "1 stale entry," if len(stale) == 1 else f"{len(stale)} stale entries, such as"
        name = relative_path(self.file, Path.cwd())
        flag = f"--write-baseline {shlex.quote(name)}"
        return f"{name} has {count} {rule} at {node} in {path}; {flag} brings it up to date"

    def _superseded(self, results: Sequence[FileResult], rules: Collection[str]) -> set[Entry]:
        """The entries of files that are gone, and of the files and rules that were checked."""
        whole = (each for each in results if not (each.error or each.crashes or each.is_partial))
        checked = set(map(self._key, whole))
        return {
            entry
            for entry in self.entries
            if (entry.path in checked and entry.rule in rules)
            or not os.path.lexists(self.file.parent / entry.path)
        }

    def _named_entries(self, result: FileResult) -> Iterator[tuple[Finding, list[Entry]]]:
        """Each finding with the entries that accept it: by today's name, then by the file's."""
        path = self._key(result)
        for each in result.findings:
            names = each.node, result.former_names.get(each.node, each.node)
            yield each, [Entry(path, rule, n) for rule in names_of_rule(each.rule) for n in names]

    def _entries_for(self, result: FileResult) -> Iterator[tuple[Finding, list[Entry]]]:
        """In source, which repeated call shows a finding depends on how far loops are followed."""
        named = [*self._named_entries(result)]
        used, path = {each for _, entries in named for each in entries}, self._key(result)
        spare = sorted(e for e in self.entries - used if e.path == path and is_source(result.path))
        for finding, entries in named:
            layers = {_any_repeat(each) for each in entries if self.entries.isdisjoint(entries)}
            former = next((each for each in spare if _any_repeat(each) in layers), None)
            spare = [each for each in spare if each != former]
            yield finding, [*entries, *filter(None, [former])]

    def write(self) -> None:
        """One entry a line, sorted, for small diffs."""
        lines = ",".join(f"\n  {json.dumps(entry._asdict())}" for entry in sorted(self.entries))
        try:
            replace_file(self.file, f'{{"{_MARK}": {_VERSION}, "accepted": [{lines}\n]}}\n')
        except OSError as error:
            raise UsageError(f"{self.file}: {explain_os_error(error)}") from error

    def _key(self, result: FileResult) -> str:
        return relative_path(Path(result.path), self.file.parent.resolve())


def _any_repeat(entry: Entry) -> Entry:
    return entry._replace(node=re.sub(r"@\d+$", "@", entry.node))


def _damaged_line(data: bytes, error: Exception) -> int | None:
    """Where the JSON breaks, or else the line of the first entry that is not one."""
    if _MARK.encode() not in data:
        return None
    if isinstance(error, json.JSONDecodeError):
        return error.lineno
    for match in re.finditer(rb"\{[^{}]*\}", data):
        try:
            _entry(**json.loads(match[0]))
        except (ValueError, TypeError):
            return data.count(b"\n", 0, match.start()) + 1
    return 1


def _entry(path: object, rule: object, node: object) -> Entry:
    if not (isinstance(path, str) and isinstance(rule, str) and isinstance(node, str)):
        raise TypeError("an entry holds three strings")
    return Entry(path, rule, node)
