"""Protobuf text, read without a schema: every fork of Caffe has fields of its own."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from google.protobuf.text_format import ParseError, ParseFloat, ParseInteger, Tokenizer

from shapelint.errors import LoadError
from shapelint.limits import MAX_NESTING

_CLOSERS = {"{": "}", "<": ">"}


class Message(dict[str, list[Any]]):
    """The values of each field, which may be messages again, with the line of the first."""

    def __init__(self, line: int | None = None) -> None:
        self.line = line
        self.lines: dict[str, int] = {}

    def one(self, name: str, default: Any = None) -> Any:
        return (self.get(name) or [default])[-1]

    def messages(self, name: str) -> list[Message]:
        return [each for each in self.get(name, ()) if isinstance(each, Message)]

    def message(self, name: str) -> Message:
        return (self.messages(name) or [Message(self.line)])[-1]

    def texts(self, name: str) -> list[str]:
        return [*map(str, self.get(name, ()))]

    def plain(self) -> dict[str, object]:
        """Each field's one value, or the list of them."""
        lists = {k: [v.plain() if isinstance(v, Message) else v for v in self[k]] for k in self}
        return {name: values[0] if len(values) == 1 else values for name, values in lists.items()}


def parse(text: str) -> Message:
    return _Parser(text).document()


class _Parser:
    def __init__(self, text: str) -> None:
        self._line = 0
        self._tokens: Any = Tokenizer(self._counted(text))

    def _counted(self, text: str) -> Iterator[str]:
        """The tokenizer takes a line when it needs one, so the last taken holds its token."""
        for self._line, line in enumerate(text.split("\n"), 1):
            yield line

    def document(self) -> Message:
        try:
            return self._message(1, "", 0)
        except (ParseError, ValueError) as error:
            found = repr(self._tokens.token[:40]) if self._tokens.token else "the end of the file"
            raise LoadError(f"invalid prototxt: did not expect {found}", self._line) from error

    def _message(self, line: int, closer: str, depth: int) -> Message:
        if depth > MAX_NESTING:
            raise LoadError(f"the prototxt is nested over {MAX_NESTING} deep, the limit", line)
        tokens, message = self._tokens, Message(line)
        while not (tokens.TryConsume(closer) if closer else tokens.AtEnd()):
            if tokens.AtEnd():
                raise LoadError(f"this is never closed by {closer}; the file may be cut off", line)
            at, name = self._line, tokens.ConsumeIdentifier()
            message.lines.setdefault(name, at)
            values = message.setdefault(name, [])
            if not tokens.TryConsume(":") and tokens.token not in _CLOSERS:
                raise LoadError(f"invalid prototxt: {name} needs a colon or a brace after it", at)
            if tokens.TryConsume("["):
                while not tokens.TryConsume("]"):
                    values.append(self._value(self._line, depth))
                    tokens.TryConsume(",")
            else:
                values.append(self._value(at, depth))
            if not tokens.TryConsume(","):
                tokens.TryConsume(";")
        return message

    def _value(self, line: int, depth: int) -> object:
        tokens, token = self._tokens, self._tokens.token
        if token in _CLOSERS:
            tokens.NextToken()
            return self._message(line, _CLOSERS[token], depth + 1)
        if token.startswith(('"', "'")):
            return tokens.ConsumeByteString().decode(errors="replace")
        if token.isidentifier():
            return tokens.ConsumeIdentifier()
        is_integer = token.lstrip("-").isdigit() or "x" in token.lower()
        value = ParseInteger(token, True, True) if is_integer else ParseFloat(token)
        tokens.NextToken()
        return value
