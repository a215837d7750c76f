"""Checking one model, for the commands that show its findings without judging it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from .model import open_model
from .terminal import complain

if TYPE_CHECKING:
    from shapelint.gate.wishes import Wishes
    from shapelint.inference import Analysis
    from shapelint.lint.finding import Finding


def check_model(path: str, wishes: Wishes) -> tuple[Analysis, Sequence[Finding], int]:
    """Its analysis, its findings under the configuration, and 2 if a rule failed or else 0."""
    from shapelint.gate.checker import Checker
    from shapelint.gate.config import find_settings
    from shapelint.gate.results import Status

    with open_model(path, wishes) as (graph, _):
        result, analysis = Checker(find_settings(), wishes).check_graph(graph, path)
    for failure in result.failures:
        complain(f"{path}: {failure}")
    return analysis, result.findings, Status.TROUBLE if result.failures else Status.PASSED
