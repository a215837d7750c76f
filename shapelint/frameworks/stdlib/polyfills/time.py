"""The clocks of `time`."""

from typing import Any

from ...intrinsics import native


def time() -> Any:
    return native.varies("it is the time", float)


monotonic = perf_counter = process_time = time
