"""Checking many files."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TypeAlias

from shapelint.input_spec import InputSpec
from shapelint.lint.plugins import load_plugins

from .baseline import Baseline
from .checker import Checker, selected_rules
from .parallel import map_in_order
from .results import FileResult, Run
from .search import Target
from .settings import Settings

# Passes the results through as they come, knowing how many there will be.
Progress: TypeAlias = Callable[[Iterable[FileResult | None], int], Iterable[FileResult | None]]


def check_targets(
    targets: Sequence[Target],
    settings: Settings,
    flags: InputSpec,
    progress: Progress,
    new_baseline: Path | None = None,
) -> Run:
    """Raises `UsageError` for a wrong setting. A file's own troubles are in its result."""
    rules, failures = load_plugins()
    if not failures:  # else the name may be that of a rule that did not load
        settings.check_rule_names(rules)
    baseline = _baseline(settings, new_baseline)

    checker = Checker(settings, flags, is_one_of_many=len(targets) > 1)
    results = progress(map_in_order(checker.check_file, targets, load_plugins), len(targets))
    files = [result for result in results if result]
    failures = [*failures, *_flags_that_fit_nothing(files)]

    if baseline and new_baseline and not failures:
        ran = {rule.name for rule in selected_rules(settings, settings.ignore)}
        baseline = baseline.updated(files, ran)
        baseline.write()
    if baseline:
        files = [baseline.apply(file) for file in files]
    return Run(files, rules, settings.fail_on, settings.min_coverage, failures)


def _baseline(settings: Settings, new_baseline: Path | None) -> Baseline | None:
    if new_baseline:
        return Baseline.open_for_update(new_baseline)
    return Baseline.read(settings.baseline) if settings.baseline else None


def _flags_that_fit_nothing(files: Sequence[FileResult]) -> list[str]:
    unused = [file.unused_flags for file in files if not file.error]
    stray = sorted(frozenset.intersection(*unused)) if unused else []
    return [f"{flag} names nothing in any of these models" for flag in stray]
