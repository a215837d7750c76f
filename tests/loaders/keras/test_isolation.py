import os
import signal
import sys
import threading

import pytest

from shapelint.loaders.keras import isolation

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot fork")


@pytest.fixture(autouse=True)
def alone(monkeypatch):
    """The test runner may have threads of its own."""
    monkeypatch.setattr(threading, "active_count", lambda: 1)
    monkeypatch.setattr(isolation, "_PATIENCE", 0.1)


def spin():
    while True:
        pass


def test_the_result_comes_from_another_process():
    assert isolation.isolated(os.getppid) == os.getpid()


@pytest.mark.parametrize(
    "work", [spin, lambda: signal.raise_signal(signal.SIGKILL)], ids=["hangs", "dies"]
)
def test_work_that_never_answers(work):
    with pytest.raises(isolation.Crashed):
        isolation.isolated(work)


def test_no_fork_among_threads(monkeypatch):
    monkeypatch.setattr(threading, "active_count", lambda: 2)
    assert isolation.isolated(os.getpid) == os.getpid()
