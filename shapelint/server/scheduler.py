"""Deciding which open file to check next, and dropping work that an edit has overtaken."""

from __future__ import annotations

import asyncio
import gc
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from shapelint.python.workspace import Cancelled

from .open_files import OpenFile
from .reports import Job, Report, check

_Result = TypeVar("_Result")

_IDLE_SECONDS = 0.5
_MOST_UNCOLLECTED = 20  # checks, while the typing never pauses


class Scheduler:
    """Its methods belong to the protocol's loop. One thread beside it does all the checking."""

    def __init__(self, publish: Callable[[set[str]], None]) -> None:
        self._publish = publish  # takes the documents whose diagnostics may have changed
        self.python_path: Sequence[str] = ()
        self.reports: dict[str, Report] = {}
        self.failures: dict[str, Report] = {}  # a file that does not load keeps its last report
        self._files: dict[str, OpenFile] = {}  # each as it last parsed
        self._half_typed: set[str] = set()
        self._waiting: dict[str, None] = {}
        self._changes = 0
        self._uncollected = 0
        self._task: asyncio.Task[None] | None = None
        self._thread = ThreadPoolExecutor(1)

    def update(self, file: OpenFile) -> None:
        """An open file has new text."""
        self._changes += 1
        if file.is_half_typed:
            self._half_typed.add(file.uri)
            self._publish({file.uri, *file.cells})
            return
        self._half_typed.discard(file.uri)
        self._files[file.uri] = file
        if file.is_checked:  # before the others, since the user is looking at it
            self._waiting = {file.uri: None} | self._waiting
        self.refresh(file.path)

    def close(self, uri: str) -> None:
        self._half_typed.discard(uri)
        self._waiting.pop(uri, None)
        dropped = self.reports.pop(uri, Report()), self.failures.pop(uri, Report())
        self._publish({each for report in dropped for each in report.lines})
        if file := self._files.pop(uri, None):
            self.refresh(file.path)

    def refresh(self, path: Path | None = None) -> None:
        """Check again the open files that read `path` or list its folder, or else all."""
        self._changes += 1
        for uri, file in self._files.items():
            reads = self.reports[uri].reads if uri in self.reports else None
            is_reader = path is None or reads is None or not reads.isdisjoint((path, path.parent))
            if file.is_checked and (is_reader or uri in self.failures):
                self._waiting[uri] = None
        if self._waiting and (self._task is None or self._task.done()):
            self._task = asyncio.create_task(self._work())

    async def settled(self) -> None:
        while self._task is not None and not self._task.done():
            await asyncio.shield(self._task)

    async def run(self, uri: str, work: Callable[[Job], _Result]) -> _Result | None:
        """Other work on a file's present text. None if any edit overtakes it."""
        if uri not in self._files or uri in self._half_typed or uri in self.failures:
            return None
        changes = self._changes
        return await self._run(uri, work, lambda: self._changes != changes)

    def stop(self) -> None:
        self._files.clear()
        self._changes += 1
        self._thread.shutdown(cancel_futures=True)

    async def _run(
        self, uri: str, work: Callable[[Job], _Result], is_stale: Callable[[], bool]
    ) -> _Result | None:
        files = {each.path: each for each in self._files.values()}
        job = Job(
            self._files[uri],
            files | {self._files[uri].path: self._files[uri]},
            self.python_path,
            is_stale,
        )

        def attempt() -> _Result | None:
            with suppress(Cancelled):
                return work(job)
            return None

        result = await asyncio.wrap_future(self._thread.submit(attempt))
        self._uncollected += 1
        asyncio.get_running_loop().call_later(_IDLE_SECONDS, self._if_idle, self._changes)
        return None if is_stale() else result

    async def _work(self) -> None:
        while self._waiting:
            await self._check(next(iter(self._waiting)))
            if self._uncollected >= _MOST_UNCOLLECTED:
                self._collect()

    async def _check(self, uri: str) -> None:
        del self._waiting[uri]
        known, changes = self.reports.get(uri, Report()), self._changes
        report = await self._run(uri, check, lambda: uri in self._waiting or uri not in self._files)
        if report is None:
            return
        former = self.failures.pop(uri, Report())
        (self.failures if report.has_failed else self.reports)[uri] = report
        if self._changes != changes and report.reads - known.reads:
            self._waiting[uri] = None  # what changed meanwhile may be what it has begun to import
        self._publish(
            {*(self._files[uri].cells or [uri]), *known.lines, *former.lines, *report.lines}
        )

    def _if_idle(self, changes: int) -> None:
        if changes == self._changes and self._uncollected:
            self._collect()

    def _collect(self) -> None:
        """A trace is full of cycles. It is freed in a pause, and not during the next check."""
        self._uncollected = 0
        self._thread.submit(gc.collect)
