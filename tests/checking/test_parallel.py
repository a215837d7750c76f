import multiprocessing
import os

import pytest

from shapelint.checking import parallel
from tests.support.cli import run, write
from tests.support.samples import BROKEN, CLEAN, WARNED

# The threads that Python warns of are the test runner's; the command line has none when it forks.
pytestmark = pytest.mark.filterwarnings("ignore:This process .* is multi-threaded")


@pytest.fixture
def eager(monkeypatch):
    monkeypatch.setattr(parallel, "WORTHWHILE_SECONDS", 0)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1}, raising=False)


def worker_of(_):
    return os.getpid()


def dying_in_a_worker(parent):
    if os.getpid() != parent:
        os._exit(1)
    return "here"


def workers_used():
    return set(parallel.map_in_order(worker_of, range(6), int))


def test_quick_work_stays_in_this_process():
    assert workers_used() == {os.getpid()}


def test_slow_work_is_spread(eager):
    assert len(workers_used()) > 1


def test_a_daemon_starts_no_workers(eager, monkeypatch):
    monkeypatch.setattr(multiprocessing.current_process(), "daemon", True)
    assert workers_used() == {os.getpid()}


def test_the_work_of_a_lost_worker_is_still_done(eager):
    assert list(parallel.map_in_order(dying_in_a_worker, [os.getpid()] * 6, int)) == ["here"] * 6


@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods()[:2])
def test_workers_give_the_same_report(method, project, request, monkeypatch):
    write({f"{i}.yaml": model for i, model in enumerate([CLEAN, BROKEN, WARNED, BROKEN[:-9]] * 2)})
    write({"shapelint.toml": '[[models]]\npath = "6.yaml"\nignore = ["dropped-input:stem/*"]'})
    alone = run(".")
    request.getfixturevalue("eager")
    context = multiprocessing.get_context(method)
    monkeypatch.setattr(multiprocessing, "get_context", lambda: context)
    assert run(".") == alone
    assert "3 warnings in 6 models" in alone.out
