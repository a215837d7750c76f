"""Findings that a team has accepted, keyed by path, rule and node."""

from __future__ import annotations

import json
import os
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

from shapelint.errors import UsageError, explain_os_error
from shapelint.lint.finding import Finding

from .paths import relative_path, replace_file
from .results import FileResult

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
        try:
            document = json.loads(file.read_bytes()) if file.is_file() or not file.exists() else {}
            if (version := document[_MARK]) != _VERSION:
                raise UsageError(f"{file}: a baseline of version {version} needs a newer shapelint")
            return cls(file, frozenset(_entry(**entry) for entry in document["accepted"]))
        except OSError as error:
            raise UsageError(f"{file}: {explain_os_error(error)}") from error
        except (ValueError, KeyError, TypeError, RecursionError) as error:
            raise UsageError(f"{file}: not a shapelint baseline, or a damaged one") from error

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
        path = self._key(result)
        accepted: list[Finding] = []
        new: list[Finding] = []
        for finding in result.findings:
            is_accepted = Entry(path, finding.rule, finding.node) in self.entries
            (accepted if is_accepted else new).append(finding)
        return result._replace(findings=new, accepted=accepted)

    def updated(self, results: Sequence[FileResult], rules: Collection[str]) -> Baseline:
        """Today's findings, and the old entries of files and rules that were not checked today."""
        checked = {self._key(result) for result in results if not result.troubles}
        old = {
            entry
            for entry in self.entries
            if (entry.path not in checked or entry.rule not in rules)
            and os.path.lexists(self.file.parent / entry.path)
        }
        new = {Entry(self._key(r), f.rule, f.node) for r in results for f in r.findings}
        return self._replace(entries=frozenset(old | new))

    def write(self) -> None:
        """One entry a line, sorted, for small diffs."""
        lines = ",".join(f"\n  {json.dumps(entry._asdict())}" for entry in sorted(self.entries))
        try:
            replace_file(self.file, f'{{"{_MARK}": {_VERSION}, "accepted": [{lines}\n]}}\n')
        except OSError as error:
            raise UsageError(f"{self.file}: {explain_os_error(error)}") from error

    def _key(self, result: FileResult) -> str:
        return relative_path(Path(result.path), self.file.parent.resolve())


def _entry(path: object, rule: object, node: object) -> Entry:
    if not (isinstance(path, str) and isinstance(rule, str) and isinstance(node, str)):
        raise TypeError("an entry holds three strings")
    return Entry(path, rule, node)
