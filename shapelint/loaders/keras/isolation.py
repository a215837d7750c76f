"""Running native code on a file that may be damaged, without sharing its fate."""

from __future__ import annotations

import faulthandler
import os
import pickle
import signal
import sys
import threading
import warnings
from collections.abc import Callable
from typing import NoReturn, TypeVar

_Result = TypeVar("_Result")

_PATIENCE = 2.0  # seconds of processor time between two signs of progress
_is_child = False


class Crashed(Exception):
    """The work died, or stopped making progress."""


def isolated(work: Callable[[], _Result]) -> _Result:
    """The result of `work`, done in a forked process wherever forking is safe."""
    if sys.platform == "win32" or threading.active_count() > 1:
        return work()
    reader, writer = os.pipe()
    with warnings.catch_warnings(action="ignore"):  # of NumPy's idle threads
        child = os.fork()
    if not child:
        _serve(work, writer)
    os.close(writer)
    with os.fdopen(reader, "rb") as pipe:
        answer = pipe.read()
    if os.waitpid(child, 0)[1]:
        raise Crashed
    result: _Result = pickle.loads(answer)
    return result


def keep_alive() -> None:
    """Tell the watchdog that isolated work is getting on."""
    if _is_child:
        signal.setitimer(signal.ITIMER_PROF, _PATIENCE)


def _serve(work: Callable[[], object], writer: int) -> NoReturn:
    global _is_child
    status, _is_child = 1, True
    try:
        faulthandler.disable()
        signal.signal(signal.SIGPROF, signal.SIG_DFL)
        keep_alive()
        with os.fdopen(writer, "wb") as pipe:
            pickle.dump(work(), pipe)
        status = 0
    finally:
        os._exit(status)
