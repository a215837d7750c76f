"""Timing whole processes in turns, so that a busy moment costs each contender alike."""

import os
import statistics
import subprocess
import sys
import time
from typing import NamedTuple

_MAXRSS_PER_MEGABYTE = 1 << (20 if sys.platform == "darwin" else 10)


class Timing(NamedTuple):
    seconds: float
    processor: float  # which other work on the machine disturbs far less
    megabytes: float
    in_process: float | None  # what the process itself reported


def race(commands, rounds, folder, homes=None):
    """The median for each command, or None for one that fails. A first round warms the caches."""
    # An installed package has its bytecode compiled; a checkout gets that in the first round.
    environment = {**os.environ, "PYTHONPYCACHEPREFIX": str(folder / "bytecode")}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    homes = {name: folder / (homes or {}).get(name, ".") for name in commands}
    runs = {name: [] for name, each in commands.items() if _run(each, homes[name], environment)}
    for _ in range(rounds):
        for name, timings in runs.items():
            timings.append(_run(commands[name], homes[name], environment))
    return {name: _median(runs[name]) if name in runs else None for name in commands}


def _run(command, folder, environment):
    start = time.perf_counter()
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, cwd=folder, env=environment, **options) as process:
        output = process.stdout.read().split()
        _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    is_script = "-c" in command
    # shapelint exits 1 when it has an error to report, which is work done.
    if os.waitstatus_to_exitcode(status) > (0 if is_script else 1):
        return None
    reported = float(output[-1]) if is_script else None
    processor = usage.ru_utime + usage.ru_stime
    return Timing(seconds, processor, usage.ru_maxrss / _MAXRSS_PER_MEGABYTE, reported)


def _median(timings):
    columns = zip(*timings, strict=True)
    return Timing(*(None if None in each else statistics.median(each) for each in columns))
