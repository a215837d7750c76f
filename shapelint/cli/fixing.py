"""What `check` does about errors that an edit could cure."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from shapelint.checking.checker import Checker
from shapelint.checking.results import Run
from shapelint.checking.settings import Settings
from shapelint.checking.targets import Target
from shapelint.editing.run import STEPS_TO_FIX, STEPS_TO_OFFER, Repairs, with_repairs
from shapelint.errors import ShapelintError
from shapelint.input_spec import InputSpec

from .terminal import echo_diff, warn


def _repairs(
    targets: Sequence[Target], settings: Settings, flags: InputSpec, budget: int
) -> Repairs:
    return Repairs(Checker(settings, flags, is_one_of_many=len(targets) > 1), targets, budget)


def offered(run: Run, targets: Sequence[Target], settings: Settings, flags: InputSpec) -> Run:
    return _repairs(targets, settings, flags, STEPS_TO_OFFER).offered(run)


def fixed(
    run: Run,
    targets: Sequence[Target],
    settings: Settings,
    flags: InputSpec,
    check_again: Callable[[], Run],
) -> Run:
    """Write the edits, and give what remains."""
    repairs = _repairs(targets, settings, flags, STEPS_TO_FIX)
    repairs.apply(run)
    try:
        repairs.write()
    except ShapelintError as error:
        return run._replace(troubles=[*run.troubles, str(error)])
    return with_repairs(check_again(), repairs.refused)._replace(fixed=repairs.applied)


def show_diff(run: Run, targets: Sequence[Target], settings: Settings, flags: InputSpec) -> int:
    """Nothing is written, so the exit status is that of the files as they are."""
    repairs = _repairs(targets, settings, flags, STEPS_TO_FIX)
    repairs.apply(run)
    if diff := repairs.diff():
        echo_diff(diff)
    for path, refused in repairs.refused.items():
        for (rule, node), repair in refused.items():
            warn(f"{path}: {rule} at {node} is not fixed: {repair.text}")
    return run.status
