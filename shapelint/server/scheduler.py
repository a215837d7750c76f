"""Deciding what to check next, and dropping work that an edit has overtaken."""

from __future__ import annotations

import asyncio
import gc
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from shapelint.python.workspace import Cancelled

from .open_files import OpenFile
from .reports import Job, Report, check
from .roots import Root, roots_of

_Result = TypeVar("_Result")

_IDLE_SECONDS = 0.5
_MOST_UNCOLLECTED = 20  # checks, while the typing never pauses


class Scheduler:
    """Its methods belong to the protocol's loop. One thread beside it does all the checking."""

    def __init__(self, publish: Callable[[set[str]], None]) -> None:
        self._publish = publish  # takes the documents whose diagnostics may have changed
        self.python_path: Sequence[str] = ()
        self._reports: dict[Root, Report] = {}
        self.failures: dict[Root, Report] = {}  # a file that does not load keeps its last report
        self._files: dict[str, OpenFile] = {}  # each as it last parsed
        self._half_typed: set[str] = set()
        self._roots: dict[Path, list[Root]] = {}  # of each open file that is checked
        self._unsearched: dict[Path, None] = {}  # the open files whose roots are to be found
        self._waiting: dict[Root, None] = {}
        self._chosen: list[Root] = []  # by the user, the latest first
        self._started: dict[Hashable, asyncio.Task[Any]] = {}  # other work, since the last edit
        self._changes = 0
        self._edits = 0  # the changes that are known to bear on a check
        self._uncollected = 0
        self._task: asyncio.Task[None] | None = None
        self._thread = ThreadPoolExecutor(1)

    @property
    def reports(self) -> dict[Root, Report]:
        """Those that read an open file. Where they differ, the first is shown."""
        paths = {each.path for each in self._files.values()}
        roots = [root for root, report in self._reports.items() if report.reads & paths]
        places = {root: n for n, root in enumerate(self._all_roots())}
        roots.sort(key=lambda e: (not self._reports[e].is_script, not e.run, places.get(e, 0)))
        chosen = (each for each in self._chosen if each in roots)
        return {each: self._reports[each] for each in (*chosen, *roots)}

    def choose(self, root: Root) -> None:
        self._chosen = [*dict.fromkeys([root, *self._chosen])]
        self._publish({*self._reports.get(root, Report()).lines})

    def update(self, file: OpenFile) -> None:
        """An open file has new text."""
        self._note_edit()
        if file.is_half_typed:
            self._half_typed.add(file.uri)
            self._publish({file.uri, *file.cells})
            return
        self._half_typed.discard(file.uri)
        self._files[file.uri] = file
        if file.is_checked and file.path not in self._roots:
            self._unsearched[file.path] = None
        self.refresh(file.path)

    def close(self, uri: str) -> None:
        self._half_typed.discard(uri)
        if file := self._files.pop(uri, None):
            self._roots.pop(file.path, None)
            self._unsearched.pop(file.path, None)
            self._drop_unused()
            self.refresh(file.path)

    def changed_on_disk(self, path: Path) -> None:
        """A script may have begun to use an open file. An open file's buffer stands for it."""
        if path.suffix == ".py":
            self._unsearched |= {each: None for each in self._roots if each != path}
        if any(each.path == path for each in self._files.values()):
            self._resume()
        else:
            self.refresh(path)

    def refresh(self, path: Path | None = None) -> None:
        """Check again what read `path`. With none, all is checked, and its roots are found anew."""
        self._changes += 1
        if path is None:
            self._unsearched |= dict.fromkeys(self._roots)
        for root in self._all_roots():
            reads = self._reports[root].reads if root in self._reports else None
            if path is None or reads is None or path in reads or root in self.failures:
                self._waiting[root] = None
                self._note_edit()
        # What the user is looking at goes first.
        self._waiting = {e: None for e in self.reports if e in self._waiting} | self._waiting
        self._resume()

    async def settled(self) -> None:
        while self._task is not None and not self._task.done():
            await asyncio.shield(self._task)

    def start(
        self, key: Hashable, root: Root, work: Callable[[Job], _Result]
    ) -> asyncio.Task[_Result | None]:
        """Other work on the present text, done once for a key. None if any edit overtakes it."""
        edits = self._edits

        async def in_turn() -> _Result | None:
            await self.settled()
            if (
                self._half_typed & {*self._reports.get(root, Report()).lines}
                or root in self.failures
            ):
                return None
            return await self._run(root, work, lambda: self._edits != edits)

        if key not in self._started:
            self._started[key] = asyncio.create_task(in_turn())
        return self._started[key]

    def stop(self) -> None:
        self._roots.clear()
        self._note_edit()
        self._thread.shutdown(cancel_futures=True)

    def _note_edit(self) -> None:
        self._changes += 1
        self._edits += 1
        self._started.clear()

    def _resume(self) -> None:
        if (self._waiting or self._unsearched) and (self._task is None or self._task.done()):
            self._task = asyncio.create_task(self._work())

    def _all_roots(self) -> dict[Root, None]:
        return {root: None for roots in [*self._roots.values()] for root in roots}

    def _drop_unused(self) -> None:
        used, changed = self._all_roots(), set[str]()
        self._waiting = {each: None for each in self._waiting if each in used}
        for reports in (self._reports, self.failures):
            changed.update(uri for report in reports.values() for uri in report.lines)
            for root in reports.keys() - used:
                del reports[root]
        self._publish(changed)

    async def _run(
        self, root: Root, work: Callable[[Job], _Result], is_stale: Callable[[], bool]
    ) -> _Result | None:
        files = {each.path: each for each in self._files.values()}
        job = Job(root, files, self.python_path, is_stale)

        def attempt() -> _Result | None:
            with suppress(Cancelled):
                return None if is_stale() else work(job)
            return None

        result = await asyncio.wrap_future(self._thread.submit(attempt))
        self._uncollected += 1
        asyncio.get_running_loop().call_later(_IDLE_SECONDS, self._if_idle, self._changes)
        return None if is_stale() else result

    async def _work(self) -> None:
        while self._unsearched or self._waiting:
            if self._unsearched:
                await self._search(next(iter(self._unsearched)))
            else:
                await self._check(next(iter(self._waiting)))
            if self._uncollected >= _MOST_UNCOLLECTED:
                self._collect()

    async def _search(self, path: Path) -> None:
        del self._unsearched[path]
        former = self._roots.setdefault(path, [])
        roots = await asyncio.wrap_future(self._thread.submit(roots_of, path, self.python_path))
        if path in self._roots:  # it is still open
            self._roots[path] = roots
            self._waiting = {e: None for e in roots if e not in self._reports} | self._waiting
            if {*former} - {*roots}:
                self._drop_unused()

    async def _check(self, root: Root) -> None:
        del self._waiting[root]
        known, changes = self._reports.get(root, Report()), self._changes

        def is_stale() -> bool:
            return changes != self._changes and (
                root in self._waiting or root not in self._all_roots()
            )

        if (report := await self._run(root, check, is_stale)) is None:
            return
        former = self.failures.pop(root, Report())
        (self.failures if report.has_failed else self._reports)[root] = report
        if self._changes != changes and report.reads - known.reads:
            self._waiting[root] = None  # what changed meanwhile may be what it has begun to import
        own = [file for file in self._files.values() if file.path == root.path]
        shown = [uri for file in own for uri in file.cells or [file.uri]]
        self._publish({*shown, *known.lines, *former.lines, *report.lines})

    def _if_idle(self, changes: int) -> None:
        if changes == self._changes and self._uncollected:
            self._collect()

    def _collect(self) -> None:
        """A trace is full of cycles. It is freed in a pause, and not during the next check."""
        self._uncollected = 0
        self._thread.submit(gc.collect)
