"""The messages of the Language Server Protocol that the server answers."""

from __future__ import annotations

import gc
import os
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from shapelint import __version__
from shapelint.limits import SETTINGS_SUFFIXES, STORED_SUFFIXES
from shapelint.python.workspace import real_path

from . import views
from .connection import Protocol
from .open_files import open_file
from .quick_fixes import QuickFixes
from .roots import Root
from .scheduler import Scheduler

_STACK_BYTES = 64 << 20  # the evaluator recurses deeply, and a thread's stack may be 512 KiB
_MORE_STORED = (".tar", ".pickle", ".pb", ".prototxt", ".bmp")
_SUFFIXES = (".py", *SETTINGS_SUFFIXES, *STORED_SUFFIXES, *_MORE_STORED)
_WATCHED = "**/*.{" + ",".join(each[1:] for each in _SUFFIXES) + "}"
_CONFIGURATIONS = ("shapelint.toml", "pyproject.toml")
_WATCHES = "workspace.did_change_watched_files.dynamic_registration"
_REFRESHES_HINTS = "workspace.inlay_hint.refresh_support"
_REFRESHES_LENSES = "workspace.code_lens.refresh_support"
_NOTEBOOKS = types.NotebookDocumentSyncOptions(
    [types.NotebookDocumentFilterWithCells([types.NotebookCellLanguage("python")])]
)


class Server(LanguageServer):
    def __init__(self) -> None:
        super().__init__(
            "shapelint", __version__, notebook_document_sync=_NOTEBOOKS, protocol_cls=Protocol
        )
        self.scheduler = Scheduler(self._publish)
        self.was_shut_down = False

    def _publish(self, uris: set[str]) -> None:
        reports = self.scheduler.reports | self.scheduler.failures
        for uri in sorted(uris):
            found = [each.diagnostic for each in views.diagnostics(self.workspace, reports, uri)]
            version = self.workspace.get_text_document(uri).version
            self.text_document_publish_diagnostics(
                types.PublishDiagnosticsParams(uri, found, version)
            )
        if uris and self.supports(_REFRESHES_HINTS):
            self.workspace_inlay_hint_refresh(None)
        if uris and self.supports(_REFRESHES_LENSES):
            self.workspace_code_lens_refresh(None)

    async def reports(self, refresh: str) -> views.Reports:
        """Those that we have, if the client can be told to ask again. Or else the final ones."""
        if not self.supports(refresh):
            await self.scheduler.settled()
        return self.scheduler.reports

    def supports(self, capability: str) -> bool:
        found: object = self.client_capabilities
        for name in capability.split("."):
            found = getattr(found, name, None)
        return bool(found)


server = Server()


def serve() -> int:
    """Until the client says `exit` or goes away. The status is 1 unless `shutdown` came first."""
    channel, sys.stdout = sys.stdout.buffer, sys.stderr  # a plugin may print
    threading.stack_size(_STACK_BYTES)
    gc.disable()  # the scheduler collects, in pauses
    try:
        server.start_io(stdout=channel)
    finally:
        server.scheduler.stop()
    return 0 if server.was_shut_down else 1


@server.feature(types.INITIALIZE)
def _initialize(params: types.InitializeParams) -> None:
    with suppress(OSError):
        os.chdir(server.workspace.root_path or ".")
    options = params.initialization_options
    folders = options.get("pythonPath") if isinstance(options, dict) else None
    server.scheduler.python_path = [*map(str, folders)] if isinstance(folders, list) else []


@server.feature(types.INITIALIZED)
def _watch_files(_: types.InitializedParams) -> None:
    if server.supports(_WATCHES):
        options = types.DidChangeWatchedFilesRegistrationOptions(
            [types.FileSystemWatcher(_WATCHED)]
        )
        watch = types.Registration("files", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
        server.client_register_capability(types.RegistrationParams([watch]))


@server.feature(types.SHUTDOWN)
def _shutdown(_: None) -> None:
    server.was_shut_down = True


def _update(params: Any) -> None:
    document = getattr(params, "notebook_document", None) or params.text_document
    server.scheduler.update(open_file(server.workspace, document.uri))


def _close(params: Any) -> None:
    document = getattr(params, "notebook_document", None) or params.text_document
    server.scheduler.close(document.uri)


for _method, _handler in {
    types.TEXT_DOCUMENT_DID_OPEN: _update,
    types.TEXT_DOCUMENT_DID_CHANGE: _update,
    types.TEXT_DOCUMENT_DID_CLOSE: _close,
    types.NOTEBOOK_DOCUMENT_DID_OPEN: _update,
    types.NOTEBOOK_DOCUMENT_DID_CHANGE: _update,
    types.NOTEBOOK_DOCUMENT_DID_CLOSE: _close,
}.items():
    server.feature(_method)(_handler)


@server.feature(types.TEXT_DOCUMENT_DID_SAVE)
def _saved(params: types.DidSaveTextDocumentParams) -> None:
    """For a client that watches no files. A module that was missing may be there now."""
    if not server.supports(_WATCHES):
        server.scheduler.refresh()


@server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
def _changed_on_disk(params: types.DidChangeWatchedFilesParams) -> None:
    for event in params.changes:
        path = real_path(to_fs_path(event.uri) or ".")
        is_new_module = event.type != types.FileChangeType.Changed and path.suffix == ".py"
        is_setting = path.name in _CONFIGURATIONS or "baseline" in path.name
        if is_new_module or is_setting:
            server.scheduler.refresh()
        else:
            server.scheduler.changed_on_disk(path)


@server.feature(types.TEXT_DOCUMENT_INLAY_HINT)
async def _inlay_hints(params: types.InlayHintParams) -> list[types.InlayHint]:
    reports = await server.reports(_REFRESHES_HINTS)
    return views.inlay_hints(server.workspace, reports, params.text_document.uri, params.range)


@server.feature(types.TEXT_DOCUMENT_HOVER)
async def _hover(params: types.HoverParams) -> types.Hover | None:
    reports = await server.reports(_REFRESHES_HINTS)  # so that it agrees with the hints
    return views.hover(server.workspace, reports, params.text_document.uri, params.position)


@server.feature(types.TEXT_DOCUMENT_CODE_LENS)
async def _lenses(params: types.CodeLensParams) -> list[types.CodeLens]:
    reports = await server.reports(_REFRESHES_LENSES)
    return views.lenses(server.workspace, reports, params.text_document.uri)


@server.command(views.CHOOSE_RUN)
def _choose_run(path: str, run: str) -> None:
    server.scheduler.choose(Root(Path(path), run))


@server.feature(
    types.TEXT_DOCUMENT_CODE_ACTION,
    types.CodeActionOptions([types.CodeActionKind.QuickFix], resolve_provider=True),
)
async def _code_actions(params: types.CodeActionParams) -> list[types.CodeAction]:
    if params.context.only and types.CodeActionKind.QuickFix not in params.context.only:
        return []
    can_resolve = server.supports("text_document.code_action.resolve_support")
    fixes = QuickFixes(server.workspace, server.scheduler)
    return await fixes.menu(params.text_document.uri, params.range, can_resolve)


@server.feature(types.CODE_ACTION_RESOLVE)
async def _resolve(action: types.CodeAction) -> types.CodeAction:
    found = action.edit or await QuickFixes(server.workspace, server.scheduler).edit_of(action)
    if isinstance(found, str):
        server.window_show_message(types.ShowMessageParams(types.MessageType.Info, found))
    else:
        action.edit = found
    return action
