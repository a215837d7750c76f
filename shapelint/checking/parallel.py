"""Mapping a function over files, on several cores once that looks worth their start-up."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from time import perf_counter
from typing import TypeVar

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

# A worker that cannot be forked imports everything anew, which takes a good part of this.
WORTHWHILE_SECONDS = 1.0
_MAX_WORKERS = 16


def map_in_order(
    work: Callable[[_Item], _Result], items: Sequence[_Item], prepare: Callable[[], object]
) -> Iterator[_Result]:
    """Start here, and hand the rest to workers if the pace so far says that it would pay."""
    spent, may_spread = 0.0, True
    for done, item in enumerate(items):
        rest = len(items) - done
        # The first item pays for the imports, so alone it says little about the others.
        if may_spread and done > 1 and rest > 1 and spent / done * rest >= WORTHWHILE_SECONDS:
            may_spread = False
            if (workers := min(_usable_cores(), rest, _MAX_WORKERS)) > 1:
                yield from _spread(work, items[done:], prepare, workers)
                return
        start = perf_counter()
        result = work(item)
        spent += perf_counter() - start
        yield result


def _usable_cores() -> int:
    from multiprocessing import current_process

    if current_process().daemon:  # it may have no children
        return 1
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _spread(
    work: Callable[[_Item], _Result],
    items: Sequence[_Item],
    prepare: Callable[[], object],
    workers: int,
) -> Iterator[_Result]:
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor

    done = 0
    try:
        with _safe_path():
            pool = ProcessPoolExecutor(workers, initializer=_start_worker, initargs=(prepare,))
        try:
            with _safe_path():
                results = pool.map(work, items)
            for result in results:
                done += 1
                yield result
        finally:
            pool.shutdown(wait=done == len(items), cancel_futures=True)
    except (BrokenExecutor, NotImplementedError, OSError):
        # A sandbox may allow no workers, and the system may end one for its memory.
        yield from map(work, items[done:])


@contextmanager
def _safe_path() -> Iterator[None]:
    """A process that is not forked starts as `python -c`, which imports from the working folder."""
    before = os.environ.get("PYTHONSAFEPATH")
    os.environ["PYTHONSAFEPATH"] = "1"
    try:
        yield
    finally:
        if before is None:
            del os.environ["PYTHONSAFEPATH"]
        else:
            os.environ["PYTHONSAFEPATH"] = before


def _start_worker(prepare: Callable[[], object]) -> None:
    import signal
    from threading import Thread

    # Ctrl-C reaches every process, and a worker should end without a traceback.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    Thread(target=_end_with_parent, daemon=True).start()
    prepare()


def _end_with_parent() -> None:
    """Else a worker waits for ever once a CI runner kills the command, and holds its pipes."""
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)
