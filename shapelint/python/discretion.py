"""Keeping the text of files outside the project out of what is reported.

Source can take such text apart and put it together again, so it cannot be searched for. Once any
has been read, a word is repeated only if the project, an installed library or shapelint has it too.
"""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from functools import cache
from itertools import chain
from pathlib import Path

from .boundary import is_private
from .machine import CallSite
from .workspace import real_path

_WORD = re.compile(r"\w+")
_COUNTER = re.compile(r"_?\d{1,4}$")  # as in `dense_2` and `layer3`
_QUOTED = re.compile(r"""(?=["']([^"'\n]{4,200})["'])""")
# Text that is spelt out in letters or in their codes, each of which is a word of anybody's.
_LETTERS = re.compile(r"\b(?:[^\W\d]\w?\b\W+){3,}[^\W\d]\w?\b")
_CODES = re.compile(r"\b(?:\d+[^\w.]+){3,}\d+\b")
_LONGEST = 1000
_MOST_SEARCHED = 10**9  # characters in all; past them, what is not yet known to be public is not
_PACKAGE = Path(__file__).parents[1]
_SPEAKERS = ("graph", "inference", "loaders/python", "frameworks", "python", "symbolic", "tracing")


class Discretion:
    def __init__(self, root: Path) -> None:
        self._root = real_path(root)
        self._own: dict[str, str] = {}  # the text of each file that was read, by its path
        self._libraries: dict[str, str] = {}
        self._private: dict[str, str] = {}
        self._data: set[str] = set()  # the words of data files, in lower case
        self._quoted: set[str] = set()  # in the private ones
        self._public: set[str] = set()  # words that were looked up and found
        self._searched = 0
        self._stand_ins: dict[str, str] = {}

    @property
    def is_needed(self) -> bool:
        return bool(self._private or self._data)

    def note(self, path: str, text: str, is_library: bool = False) -> None:
        """A file was read."""
        if is_private(path, self._root):
            self._private[path] = text
            self._quoted.update(_QUOTED.findall(text))
        elif is_library or not real_path(path).is_relative_to(self._root):
            self._libraries[path] = text
        else:
            self._own[path] = text

    def note_data(self, text: str) -> None:
        """The script has got this text from a data file. Its words are private wherever it lies."""
        self._data.update(_WORD.findall(text.lower()))

    def allow(self, text: str) -> None:
        """The user typed it."""
        self._own[text] = text

    def knows(self, text: str) -> bool:
        """Whether it has only public words."""
        return not self.is_needed or all(map(self._is_public, _WORD.findall(text)))

    def shown(self, text: str, has_sizes: bool = False) -> str:
        """`text`, with a stand-in for whatever may have come from a private file."""
        if not self.is_needed:
            return text
        text = text[:_LONGEST]
        if not self._may_search(len(self._quoted) * (len(text) + 100)):
            return self._stand_in(text)
        # Common words can make up a private sentence.
        for each in sorted((q for q in self._quoted if q in text), key=lambda q: (-len(q), q)):
            if _WORD.search(each) and not self._was_read(each):
                text = re.sub(rf"(?<!\w){re.escape(each)}(?!\w)", self._unless_read, text)
        for spelt in (_LETTERS, _CODES)[: 2 - has_sizes] if self._private else ():
            text = spelt.sub(self._unless_read, text)

        def word(match: re.Match[str]) -> str:
            is_shown = (has_sizes and match[0].isdigit()) or self._is_public(match[0])
            return match[0] if is_shown else self._stand_in(match[0])

        return _WORD.sub(word, text)

    def raised(self, words: str, place: CallSite) -> str:
        """What may be repeated of the message of an `assert` or a `raise` at `place`."""
        frame, node = place[2:] if place.library else place[:2]
        if frame is not None and frame.code.path in self._private:
            return ""
        if place.library or not isinstance(node, ast.Assert | ast.Raise):
            return words  # a library's own, which goes through `shown` as any message does
        if self._private:
            written = (each.value for each in ast.walk(node) if isinstance(each, ast.Constant))
            is_shown = words in written or any(words in text for text in self._own.values())
        else:
            is_shown = not self._libraries or all(
                self._is_among(word, chain(self._own.values(), _our_texts()))
                for word in set(_WORD.findall(words[:_LONGEST]))
                if not word.isdigit()
            )
        if is_shown:
            return words
        return ast.unparse(node.test) if isinstance(node, ast.Assert) else ""

    def _texts(self) -> Iterator[str]:
        """The public files, and their paths, by which a place is named."""
        return chain(self._own.values(), self._libraries.values(), self._own, self._libraries)

    def _was_read(self, text: str) -> bool:
        return any(self._may_search(len(each)) and text in each for each in self._texts())

    def _unless_read(self, match: re.Match[str]) -> str:
        return match[0] if self._was_read(match[0]) else self._stand_in(match[0])

    def _stand_in(self, text: str) -> str:
        """Numbered, so that names which differ still do."""
        return self._stand_ins.setdefault(text, f"withheld{len(self._stand_ins) + 1}")

    def _is_public(self, word: str) -> bool:
        if not self._private and (word.isdigit() or self._data.isdisjoint(_parts(word))):
            return True
        stem = _COUNTER.sub("", word) if word not in self._public else ""
        if stem in self._public:
            return True
        if stem and not any(
            self._is_among(each, chain(self._texts(), _our_texts()))
            for each in dict.fromkeys([stem, word, f"{stem}_"])
        ):
            return False
        self._public.add(word)
        return True

    def _is_among(self, word: str, texts: Iterator[str]) -> bool:
        return self._searched < _MOST_SEARCHED and any(
            self._may_search(len(text))
            and word in text
            and re.search(rf"{word}\b(?<!\w{word})", text)
            for text in texts
        )

    def _may_search(self, characters: int) -> bool:
        self._searched += characters
        return self._searched < _MOST_SEARCHED


def _parts(word: str) -> list[str]:
    """Code joins words into names."""
    word = word.lower()
    return [word, *(each for each in word.split("_") if len(each) > 2 and not each.isdigit())]


def _our_texts() -> Iterator[str]:
    """The code that words our messages and names the frameworks' layers."""
    return map(_text_of, _SPEAKERS)


@cache
def _text_of(folder: str) -> str:
    return "\n".join(each.read_text("utf-8") for each in (_PACKAGE / folder).rglob("*.py"))
