"""A small editor that talks to the real `shapelint server` over pipes."""

import json
import queue
import subprocess
import sys
import threading
from pathlib import Path

PATIENCE_SECONDS = 120
EVERYWHERE = {"start": {"line": 0, "character": 0}, "end": {"line": 1 << 30, "character": 0}}


class Editor:
    """Documents go by their address; a file's name will do for that."""

    def __init__(self, root, capabilities=None, options=None):
        self.root = Path(root).resolve()
        command = [sys.executable, "-m", "shapelint", "server"]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.texts, self.versions, self.published, self.notices = {}, {}, {}, []
        self._inbox, self._count = queue.Queue(), 0
        threading.Thread(target=self._listen, daemon=True).start()
        self.request(
            "initialize",
            processId=None,
            rootUri=self.root.as_uri(),
            capabilities={"notebookDocument": {"synchronization": {}}, **(capabilities or {})},
            initializationOptions=options,
        )
        self.notify("initialized")

    def _listen(self):
        with self.process.stdout as stream:
            while header := stream.readline():
                while stream.readline().strip():
                    pass
                self._inbox.put(json.loads(stream.read(int(header.split(b":")[1]))))
        self._inbox.put(None)

    def _send(self, **message):
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def receive(self):
        message = self._inbox.get(timeout=PATIENCE_SECONDS)
        assert message is not None, "the server has ended"
        if "method" in message:
            self.notices.append(message)
            if "id" in message:
                self._send(id=message["id"], result=None)
            elif message["method"] == "textDocument/publishDiagnostics":
                self.published[message["params"]["uri"]] = message["params"]
        return message

    def notify(self, method, **params):
        self._send(method=method, params=params)

    def request(self, method, **params):
        message = self.response(method, **params)
        assert "error" not in message, message
        return message["result"]

    def response(self, method, **params):
        self._count += 1
        self._send(id=self._count, method=method, **({"params": params} if params else {}))
        while "method" in (message := self.receive()) or message["id"] != self._count:
            pass
        return message

    def uri(self, name):
        return name if ":" in name else (self.root / name).as_uri()

    def _item(self, uri, text, language="python"):
        self.texts[uri], self.versions[uri] = text, 1
        return {"uri": uri, "languageId": language, "version": 1, "text": text}

    def open(self, name, text):
        language = "yaml" if name.endswith(".yaml") else "python"
        self.notify("textDocument/didOpen", textDocument=self._item(self.uri(name), text, language))

    def open_notebook(self, name, sources):
        """Returns the addresses of its cells."""
        items = [self._item(f"cell:{name}#{n}", text) for n, text in enumerate(sources)]
        cells = [{"kind": 2, "document": each["uri"]} for each in items]
        notebook = {"uri": self.uri(name), "notebookType": "jupyter-notebook", "version": 1}
        self.notify(
            "notebookDocument/didOpen",
            notebookDocument={**notebook, "cells": cells},
            cellTextDocuments=items,
        )
        return [each["uri"] for each in items]

    def change(self, name, text, where=None):
        """Replaces the range `where`, or else the whole text."""
        uri, changes = self.uri(name), [{"text": text}]
        if where:
            before, _, after = self._split(uri, where)
            text, changes = before + text + after, [{"range": where, "text": text}]
        self.texts[uri], self.versions[uri] = text, self.versions[uri] + 1
        document = {"uri": uri, "version": self.versions[uri]}
        if uri.startswith("cell:"):
            notebook = {"uri": self.uri(uri[5:].partition("#")[0]), "version": self.versions[uri]}
            change = {"cells": {"textContent": [{"document": document, "changes": changes}]}}
            self.notify("notebookDocument/didChange", notebookDocument=notebook, change=change)
        else:
            self.notify("textDocument/didChange", textDocument=document, contentChanges=changes)

    def _ask(self, method, name, **params):
        return self.request(
            f"textDocument/{method}", textDocument={"uri": self.uri(name)}, **params
        )

    def hints(self, name):
        """The text before each hint on its line, and the hint's label."""
        found = self._ask("inlayHint", name, range=EVERYWHERE)
        lines = [{"start": {**h["position"], "character": 0}, "end": h["position"]} for h in found]
        return [
            (self.text_at(name, at).strip(), h["label"]) for at, h in zip(lines, found, strict=True)
        ]

    def diagnostics(self, name):
        self._ask("inlayHint", name, range=EVERYWHERE)  # which is answered once all is checked
        return self.published.get(self.uri(name), {}).get("diagnostics", [])

    def hover(self, name, word):
        before = self.texts[self.uri(name)].partition(word)[0].split("\n")
        position = {"line": len(before) - 1, "character": len(before[-1].encode("utf-16-le")) // 2}
        found = self._ask("hover", name, position=position)
        return found and found["contents"]["value"]

    def lenses(self, name):
        return [each["command"] for each in self._ask("codeLens", name)]

    def actions(self, name, diagnostic):
        context = {"diagnostics": [diagnostic]}
        return self._ask("codeAction", name, range=diagnostic["range"], context=context)

    def _split(self, uri, where):
        """The text before, in and after a range, whose columns count units of UTF-16."""
        lines = [f"{line}\n".encode("utf-16-le") for line in self.texts[uri].split("\n")]
        start, end = (
            sum(map(len, lines[: where[side]["line"]])) + 2 * where[side]["character"]
            for side in ("start", "end")
        )
        data = b"".join(lines)[:-2]
        return [each.decode("utf-16-le") for each in (data[:start], data[start:end], data[end:])]

    def text_at(self, name, where):
        return self._split(self.uri(name), where)[1]

    def apply(self, action):
        for uri, edits in action["edit"]["changes"].items():
            for edit in sorted(edits, key=lambda e: [*e["range"]["start"].values()], reverse=True):
                before, _, after = self._split(uri, edit["range"])
                self.texts[uri] = before + edit["newText"] + after
            self.change(uri, self.texts[uri])

    def quit(self):
        """Returns the server's exit status."""
        try:
            self.response("shutdown")
            self._send(method="exit")
            self.process.stdin.close()
            return self.process.wait(PATIENCE_SECONDS)
        finally:
            self.process.kill()
