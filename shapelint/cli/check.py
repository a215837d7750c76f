"""`shapelint check`."""

from __future__ import annotations

import os
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from shapelint.checking.config import find_settings
from shapelint.checking.launches import Asked
from shapelint.checking.results import Run
from shapelint.checking.search import find_targets
from shapelint.checking.settings import Settings
from shapelint.errors import UsageError, explain_os_error, place
from shapelint.input_spec import InputSpec
from shapelint.lint.finding import Severity

from .options import ScriptCommand, format_option, model_options
from .terminal import complain, echo, styler, warn, with_progress

_FILE = click.Path(path_type=Path, readable=False)


@click.command("check", ScriptCommand)
@click.argument("paths", nargs=-1, required=True, metavar="PATH...")
@model_options
@format_option("sarif", "github", "gitlab", "junit")
@click.option("--fix", is_flag=True, help="Repair the errors that have a safe edit, in place.")
@click.option("--diff", is_flag=True, help="Print what --fix would change, and write nothing.")
@click.option("--select", multiple=True, metavar="RULES", help="Run only these; comma-separated.")
@click.option("--ignore", multiple=True, metavar="RULES", help="Silence these: RULE or RULE:NODES.")
@click.option(
    "--fail-on",
    type=click.Choice([each.value for each in Severity]),
    help="The lowest severity that fails the run.  [default: error]",
)
@click.option(
    "--min-coverage",
    type=float,
    metavar="PERCENT",
    help="Fail unless this share of a model's tensors, or of source's lines, is checked.",
)
@click.option(
    "--skip-non-models",
    is_flag=True,
    help="Pass over named files that are not models or are excluded, as a folder search does.",
)
@click.option(
    "--respect-gitignore/--no-respect-gitignore",
    default=True,
    help="Whether a folder search leaves out untracked files that Git ignores.  [default: it does]",
)
@click.option(
    "--weights",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Hold this checkpoint against the script's model.",
)
@click.option("--baseline", type=_FILE, metavar="FILE", help="Accept the findings in this file.")
@click.option(
    "--write-baseline", type=_FILE, metavar="FILE", help="Accept today's findings, in this file."
)
@click.option(
    "-v",
    "--verbose",
    is_flag=True,
    help="Show notes, every layer of a warning, and what was skipped.",
)
def command(
    paths: tuple[str, ...],
    flags: InputSpec,
    asked: Asked,
    model: str | None,
    output_format: str,
    fix: bool,
    diff: bool,
    skip_non_models: bool,
    respect_gitignore: bool,
    weights: Path | None,
    write_baseline: Path | None,
    verbose: bool,
    select: tuple[str, ...],
    **overrides: Any,
) -> int:
    """Check model files, scripts, and the models in folders.

    What follows `--` after one script is that script's own command line.

    Exits with 0 if all is well, 1 for a finding at or above --fail-on, and 2 if something
    could not be checked.
    """
    if diff and (output_format != "text" or write_baseline):
        raise UsageError("--diff only prints a diff, so leave out --format and --write-baseline")
    settings = find_settings(warn).overridden(select or None, **overrides)
    targets, skipped = find_targets(
        paths, settings, model, skip_non_models, respect_gitignore, asked._replace(weights=weights)
    )
    is_plain = output_format == "text" and not _names_anything(settings)
    if targets or write_baseline or not (skip_non_models or is_plain):
        from shapelint.checking.run import check_targets

        check = partial(check_targets, targets, settings, flags, with_progress)
        run = check(None if fix else write_baseline)
        wants_edits = fix or diff or output_format in ("json", "sarif")
        if wants_edits and any(file.editable_errors for file in run.files):
            from .fixing import fixed, offered, show_diff

            if diff:
                _tell_standard_error(run, diff)
                return show_diff(run, targets, settings, flags)
            if fix:
                run = fixed(run, targets, settings, flags, partial(check, write_baseline))
            else:
                run = offered(run, targets, settings, flags)
        elif fix and write_baseline:
            run = check(write_baseline)
    else:  # most commits, and a folder without models: spare them the import of the rules
        run = Run([])
    # A hook gets the files of one commit, which need not hold a model.
    run = run._replace(
        skipped=skipped, needs_models=settings.min_coverage > 0 and not skip_non_models
    )

    _tell_standard_error(run, diff)
    if diff:
        return run.status
    if output_format == "text":
        from shapelint.reporters import text

        has_news = any(file.is_unread or not file.error for file in run.files)
        if has_news or not (run.files or skip_non_models):
            echo(text.render(run, styler(), verbose))
    else:
        echo(import_module(f"shapelint.reporters.{output_format}").render(run))
    if output_format == "github" and (job_summary := os.environ.get("GITHUB_STEP_SUMMARY")):
        _append_job_summary(run, Path(job_summary))
    return run.status


def _names_anything(settings: Settings) -> bool:
    """Whether there are rules or files in it, which may be wrong even if no model is found."""
    return any(
        [
            settings.select,
            settings.ignore,
            settings.severity,
            settings.models,
            settings.runs,
            settings.baseline,
        ]
    )


def _tell_standard_error(run: Run, has_no_report: bool) -> None:
    for notice in run.notices:
        warn(notice)
    for file in run.files:
        if has_no_report and file.is_unread:
            warn(f"{place(file.path, file.error_line)} was not checked: {file.error}")
        for trouble in file.troubles:
            which = f", in the run `{file.run}`" if file.run else ""
            complain(f"{place(file.path, file.error_line)}{which}: {trouble}")
    for trouble in run.troubles:
        complain(trouble)


def _append_job_summary(run: Run, file: Path) -> None:
    from shapelint.reporters.github import render_job_summary

    try:
        with file.open("ab") as stream:
            stream.write(render_job_summary(run, used_bytes=stream.tell()).encode())
    except OSError as error:
        warn(f"the job summary {file} was not written: {explain_os_error(error)}")
