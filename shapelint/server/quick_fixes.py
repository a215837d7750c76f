"""The quick-fix menu. Each edit is tried by a new trace, which the menu does not wait for."""

from __future__ import annotations

import asyncio
from functools import partial
from typing import Any

from lsprotocol import types
from pygls.workspace import Workspace

from shapelint.lint.finding import Severity

from . import reports
from .positions import overlap
from .scheduler import Scheduler
from .views import Shown, View, diagnostics

_PATIENCE_SECONDS = 0.1


class QuickFixes:
    def __init__(self, workspace: Workspace, scheduler: Scheduler) -> None:
        self._workspace, self._scheduler = workspace, scheduler

    async def menu(self, uri: str, at: types.Range, can_resolve: bool) -> list[types.CodeAction]:
        """What is not ready is offered without its edit, if the client can ask for that later."""
        if not can_resolve:
            await self._scheduler.settled()
        around = [each for each in self._shown(uri) if overlap(each.diagnostic.range, at)]
        searches = [asyncio.create_task(self._tried(each)) for each in around]
        if searches:
            await asyncio.wait(searches, timeout=_PATIENCE_SECONDS if can_resolve else None)
        return [
            action
            for shown, search in zip(around, searches, strict=True)
            for action in (search.result() if search.done() else _promised(uri, shown))
            if not action.disabled
        ]

    async def edit_of(self, action: types.CodeAction) -> types.WorkspaceEdit | str:
        """Of an action that was offered without one, or else why there is none."""
        data: Any = action.data
        await self._scheduler.settled()
        for shown in (each for each in self._shown(data["uri"]) if _key(each) == data["finding"]):
            for each in await self._tried(shown):
                if each.data == {"isFix": data["isFix"]}:
                    return each.edit or f"shapelint made no edit. {each.title}."
        return "shapelint found no edit that is safe here"

    def _shown(self, uri: str) -> list[Shown]:
        return diagnostics(self._workspace, self._scheduler.reports, uri)

    async def _tried(self, shown: Shown) -> list[types.CodeAction]:
        if shown.diagnostic.severity is types.DiagnosticSeverity.Hint:
            return []
        work = partial(reports.actions, finding=shown.finding)
        search = self._scheduler.start((shown.root, *_key(shown)), shown.root, work)
        found = await asyncio.shield(search)  # which other requests wait for too
        actions, lines = found or ([], {})
        view = View(self._workspace, lines)
        made = (_code_action(view, each, shown, each is actions[0]) for each in actions)
        return [each for each in made if each]


def _key(shown: Shown) -> list[object]:
    return [shown.finding.rule, shown.finding.node, shown.diagnostic.range.start.line]


def _promised(uri: str, shown: Shown) -> list[types.CodeAction]:
    titles = {True: "Fix this, if an edit is safe", False: f"Ignore {shown.finding.rule} here"}
    return [
        types.CodeAction(
            title,
            types.CodeActionKind.QuickFix,
            [shown.diagnostic],
            is_preferred=is_fix,
            data={"uri": uri, "finding": _key(shown), "isFix": is_fix},
        )
        for is_fix, title in titles.items()
        if not is_fix or shown.finding.severity is Severity.ERROR
    ]


def _code_action(
    view: View, action: reports.Action, shown: Shown, is_first: bool
) -> types.CodeAction | None:
    changes: dict[str, list[types.TextEdit]] = {}
    for place, text in action.edits:
        if (where := view.range(place)) is None:
            return None
        changes.setdefault(place.uri, []).append(types.TextEdit(where, text))
    return types.CodeAction(
        action.title,
        types.CodeActionKind.QuickFix,
        [shown.diagnostic],
        is_preferred=action.is_fix and is_first,
        edit=types.WorkspaceEdit(changes=dict(changes)) if changes else None,
        disabled=None if changes else types.CodeActionDisabled(action.title),
        data={"isFix": action.is_fix},
    )
