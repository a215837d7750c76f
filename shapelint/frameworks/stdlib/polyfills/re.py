"""`re`. The host does the matching, and hands back plain data."""

from typing import Any

from ...intrinsics import native

IGNORECASE = I = 2  # noqa: E741
MULTILINE = M = 8
DOTALL = S = 16
VERBOSE = X = 64


class Match:
    def __init__(self, string: str, spans: Any, names: Any) -> None:
        self.string, self._spans, self._names = string, spans, names

    def span(self, group: Any = 0) -> Any:
        return self._spans[self._names.get(group, group)]

    def start(self, group: Any = 0) -> Any:
        return self.span(group)[0]

    def end(self, group: Any = 0) -> Any:
        return self.span(group)[1]

    def __getitem__(self, group: Any) -> Any:
        start, end = self.span(group)
        return None if start < 0 else self.string[start:end]

    def group(self, *groups: Any) -> Any:
        return (
            tuple(self[each] for each in groups)
            if len(groups) > 1
            else self[groups[0] if groups else 0]
        )

    def groups(self) -> Any:
        return tuple(self[at] for at in range(1, len(self._spans)))

    def groupdict(self) -> Any:
        return {name: self[name] for name in self._names}


class Pattern:
    __immutable__ = True
    pattern: Any
    flags: int

    def __init__(self, pattern: Any, flags: int = 0) -> None:
        self.pattern, self.flags = (
            (pattern.pattern, pattern.flags) if type(pattern) is Pattern else (pattern, flags)
        )

    def _find(self, how: str, string: str) -> Any:
        found = native.regex(how, self.pattern, self.flags, string)
        return Match(string, *found) if found is not None and native.is_known(found) else found

    def match(self, string: str) -> Any:
        return self._find("match", string)

    def fullmatch(self, string: str) -> Any:
        return self._find("fullmatch", string)

    def search(self, string: str) -> Any:
        return self._find("search", string)

    def findall(self, string: str) -> Any:
        return native.regex("findall", self.pattern, self.flags, string)

    def split(self, string: str, maxsplit: int = 0) -> Any:
        return native.regex("split", self.pattern, self.flags, string, maxsplit)

    def sub(self, repl: Any, string: str, count: int = 0) -> Any:
        return native.regex("sub", self.pattern, self.flags, repl, string, count)


compile = Pattern


def match(pattern: Any, string: str, flags: int = 0) -> Any:
    return Pattern(pattern, flags).match(string)


def fullmatch(pattern: Any, string: str, flags: int = 0) -> Any:
    return Pattern(pattern, flags).fullmatch(string)


def search(pattern: Any, string: str, flags: int = 0) -> Any:
    return Pattern(pattern, flags).search(string)


def findall(pattern: Any, string: str, flags: int = 0) -> Any:
    return Pattern(pattern, flags).findall(string)


def split(pattern: Any, string: str, maxsplit: int = 0, flags: int = 0) -> Any:
    return Pattern(pattern, flags).split(string, maxsplit)


def sub(pattern: Any, repl: Any, string: str, count: int = 0, flags: int = 0) -> Any:
    return Pattern(pattern, flags).sub(repl, string, count)
