"""A pickle as inert records. No name in it is looked up, and so nothing in it is called."""

from __future__ import annotations

import pickle
from collections.abc import Callable
from typing import IO, Any, ClassVar, NoReturn

from shapelint.limits import MAX_NESTING, MAX_PICKLE_BYTES, MAX_PICKLE_INSTRUCTIONS

from .header import NotRead

_MOST_HASHED = 10_000_000
_TUPLES = pickle.TUPLE + pickle.TUPLE1 + pickle.TUPLE2 + pickle.TUPLE3
_STANDARD: Any = pickle._Unpickler  # the one in Python, whose instructions can be counted


class Record:
    """A call that the pickle asks for, and what it then puts into the result."""

    name = ""  # each name has a subclass, since a pickle may ask for `__new__`
    args: tuple[Any, ...]
    state: Any
    entries: list[tuple[Any, Any]]
    members: list[Any]

    def __new__(cls, *args: Any, **kwargs: Any) -> Record:
        self = super().__new__(cls)
        self.args, self.state, self.entries, self.members = args, None, [], []
        return self

    def __call__(self, *args: Any) -> Record:
        return Record()

    def __setstate__(self, state: Any) -> None:
        self.state = state

    def __setitem__(self, key: Any, value: Any) -> None:
        self.entries.append((key, value))

    def append(self, member: Any) -> None:
        self.members.append(member)

    add = append


class _Source:
    """Reads no more than the limit, whatever length an instruction claims."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._left = file, MAX_PICKLE_BYTES

    def read(self, size: int) -> bytes:
        self._spend(size)
        return self._file.read(size)

    def readline(self) -> bytes:
        line = self._file.readline(self._left + 1)
        self._spend(len(line))
        return line

    def _spend(self, size: int) -> None:
        self._left -= size
        if self._left < 0:
            raise NotRead(f"is a pickle of more than {MAX_PICKLE_BYTES >> 20} MiB")


def _counted(code: int) -> Callable[[_Reader], None]:
    # The standard one would allocate a bytearray before it knows that the file is so long.
    own = pickle.BINBYTES8[0] if code == pickle.BYTEARRAY8[0] else code
    instruction, makes_tuple = _STANDARD.dispatch[own], code in _TUPLES

    def run(reader: _Reader) -> None:
        reader.count += 1
        if reader.count > MAX_PICKLE_INSTRUCTIONS:
            raise NotRead(f"is a pickle of more than {MAX_PICKLE_INSTRUCTIONS:,} instructions")
        instruction(reader)
        if makes_tuple:
            reader.weigh(reader.stack[-1])
        elif code in (pickle.GET[0], pickle.BINGET[0], pickle.LONG_BINGET[0], pickle.DUP[0]):
            reader.reuse(reader.stack[-1])

    return run


class _Reader(_STANDARD):  # type: ignore[misc]
    dispatch: ClassVar = {code: _counted(code) for code in _STANDARD.dispatch}

    def __init__(self, file: IO[bytes], encoding: str) -> None:
        super().__init__(_Source(file), encoding=encoding)
        self.count, self._hashed = 0, 0
        self._classes: dict[str, type[Record]] = {}
        self._tuples: dict[int, tuple[object, int, int]] = {}  # each with its size and depth

    def find_class(self, module: str, name: str) -> type[Record]:
        if (dotted := f"{module}.{name}") not in self._classes:
            self.count += 100  # a class takes that much more room
            self._classes[dotted] = type("Record", (Record,), {"name": dotted})
        return self._classes[dotted]

    def get_extension(self, code: int) -> NoReturn:
        raise ValueError("the host's registry holds real classes")

    def persistent_load(self, pid: Any) -> Record:
        return Record(pid)

    def weigh(self, made: tuple[Any, ...]) -> None:
        """A tuple may be hashed, which walks all that it holds, and cannot be stopped."""
        parts = [self._tuples.get(id(each), (each, 1, 0)) for each in made]
        depth = 1 + max((each[2] for each in parts), default=0)
        self._tuples[id(made)] = made, 1 + sum(each[1] for each in parts), depth
        if depth > MAX_NESTING:
            raise NotRead("is nested too deeply")

    def reuse(self, value: object) -> None:
        self._hashed += self._tuples.get(id(value), (value, 0))[1]
        if self._hashed > _MOST_HASHED:
            raise NotRead("expands too far")


def load(file: IO[bytes], encoding: str = "latin1") -> Any:
    """The next pickle in `file`. `encoding` is that of Python 2's texts."""
    return _Reader(file, encoding).load()
