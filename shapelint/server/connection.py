"""Where pygls departs from the protocol: what ends a line, and requests after `shutdown`."""

from __future__ import annotations

from collections.abc import Generator, Sequence
from typing import Any

from lsprotocol import types
from pygls.protocol import LanguageServerProtocol, lsp_method
from pygls.workspace import TextDocument, Workspace

from shapelint.editing.document import lines_of


class _Buffer(TextDocument):
    @property
    def lines(self) -> Sequence[str]:
        """A form feed ends no line. After the last line's end, an empty one can be edited."""
        lines = lines_of(self.source)
        return [*lines, ""] if self.source[-1:] in "\r\n" else lines


class _Buffers(Workspace):
    def _create_text_document(
        self,
        doc_uri: str,
        source: str | None = None,
        version: int | None = None,
        language_id: str | None = None,
    ) -> TextDocument:
        return _Buffer(doc_uri, source, version, language_id, position_codec=self.position_codec)


class Protocol(LanguageServerProtocol):
    @lsp_method(types.INITIALIZE)
    def lsp_initialize(
        self, params: types.InitializeParams
    ) -> Generator[Any, Any, types.InitializeResult]:
        result: types.InitializeResult = yield from super().lsp_initialize(params)
        plain = self.workspace
        self._workspace = _Buffers(plain.root_uri, position_encoding=plain.position_encoding)
        return result

    def handle_message(self, message: Any) -> None:
        if self._shutdown and hasattr(message, "id") and hasattr(message, "method"):
            error = types.ResponseError(types.ErrorCodes.InvalidRequest, "the server is shut down")
            self._send_response(message.id, error=error)
        else:
            super().handle_message(message)
