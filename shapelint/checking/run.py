"""Checking many files."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from shapelint.input_spec import InputSpec
from shapelint.lint.plugins import load_plugins

from .checker import Checker, selected_rules
from .parallel import map_in_order
from .results import (
    FileResult,
    Run,
    stray_flags,
    with_shared_sight,
    without_echoes,
    without_repeats,
)
from .search import matches_a_file
from .settings import Settings
from .targets import Target

if TYPE_CHECKING:
    from .baseline import Baseline

# Passes the results through as they come, knowing how many there will be.
Progress: TypeAlias = Callable[[Iterable[FileResult], int], Iterable[FileResult]]


def check_targets(
    targets: Sequence[Target],
    settings: Settings,
    flags: InputSpec,
    progress: Progress = lambda results, _: results,
    new_baseline: Path | None = None,
) -> Run:
    """Raises `UsageError` for a wrong setting. A file's own troubles are in its result."""
    rules, troubles = load_plugins()
    if not troubles:  # else the name may be that of a rule that did not load
        settings.check_rule_names(rules)
    baseline = _baseline(settings, new_baseline)

    checker = Checker(settings, flags, is_one_of_many=len(targets) > 1)
    results = list(progress(map_in_order(checker.check_file, targets, load_plugins), len(targets)))
    files = with_shared_sight([result for result in results if not result.is_empty])
    troubles = [*troubles, *stray_flags(files)]
    notices = [*(n for result in results for n in result.notices), *_unmatched(settings, targets)]

    if baseline:
        ran = {rule.name for rule in selected_rules(settings, settings.ignore)}
        if new_baseline and not troubles:
            baseline = baseline.updated(files, ran)
            baseline.write()
        elif notice := baseline.stale_notice(files, ran):
            notices.append(notice)
        files = [baseline.apply(file) for file in files]
    return Run(
        without_repeats([*map(without_echoes, files)]), rules, settings.fail_on, troubles, notices
    )


def _baseline(settings: Settings, new_baseline: Path | None) -> Baseline | None:
    if not (file := new_baseline or settings.baseline):
        return None
    from .baseline import Baseline

    return Baseline.open_for_update(file) if new_baseline else Baseline.read(file)


def _unmatched(settings: Settings, targets: Sequence[Target]) -> Iterator[str]:
    """A hook checks only the files that changed, so the disk has the last word."""
    for patterns in (table.paths for table in settings.models if table.paths):
        is_used = any(patterns.verdict(Path(target.path)) for target in targets)
        if not is_used and not matches_a_file(patterns):
            yield f"the [[models]] entry for {', '.join(patterns.lines)} matches no file"
