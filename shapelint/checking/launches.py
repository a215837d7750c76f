"""How each script is started: as the user asks, as its runs say, or at its defaults."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from shapelint.errors import UsageError
from shapelint.launch import Launch

from .paths import absolute
from .settings import Settings
from .targets import Target


class Asked(NamedTuple):
    """What the command line says of a launch."""

    arguments: tuple[str, ...] | None = None  # None where there is no `--`
    environment: Mapping[str, str] = {}
    weights: Path | None = None


def launched(target: Target, settings: Settings, asked: Asked = Asked()) -> list[Target]:  # noqa: B008 (immutable)
    if asked.weights and (target.is_optional or not target.is_source):
        raise UsageError("--weights needs a Python file that is named")
    if not target.is_source:
        return [target]
    runs = [target] if target.run else _runs_of(target, settings)
    if asked.arguments is not None or not runs:
        folder = None if target.is_optional else Path.cwd()
        return [
            target._replace(
                launch=Launch(asked.arguments or (), asked.environment, folder, asked.weights)
            )
        ]
    return [
        target._replace(
            run=run.run,
            launch=replace(
                own, environment={**own.environment, **asked.environment}, weights=asked.weights
            ),
        )
        for run in runs
        if (own := run.launch)
    ]


def _runs_of(target: Target, settings: Settings) -> list[Target]:
    runs = [each.target for each in settings.runs]
    path = absolute(Path(target.path)) if runs else None
    return [each for each in runs if absolute(Path(each.path)) == path]
