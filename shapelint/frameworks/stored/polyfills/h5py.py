"""Reading with `h5py`."""

from typing import Any

from ...intrinsics import native, np


class Dataset:
    __immutable__ = True
    __lacks__ = "*"

    def __init__(self, array: Any) -> None:
        self._array, self.shape, self.dtype = array, array.shape, array.dtype
        self.ndim, self.size = array.ndim, array.size

    def __array__(self) -> Any:
        return np.array(self._array)

    value = property(__array__)

    def __getitem__(self, key: Any) -> Any:
        return self.__array__()[key]

    def __iter__(self) -> Any:
        return iter(self._array)

    def __len__(self) -> Any:
        return self.shape[0]

    len = __len__


class Group:
    __immutable__ = True
    __lacks__ = "*"

    def __init__(self, file: Any, members: Any, prefix: str) -> None:
        self._file, self._members, self._prefix = file, members, prefix

    def __getitem__(self, name: Any) -> Any:
        if not native.is_known(name) or not isinstance(name, str):
            return native.in_file("it is not known which part of a file is read", object)
        path = (name if name.startswith("/") else self._prefix + name).strip("/")
        if path not in self._members:
            return native.in_file(f"{self._file} has no such part, or only a link", object)
        if self._members[path] is None:
            return Group(self._file, self._members, f"{path}/")
        shape, dtype = self._members[path]
        if dtype is None:
            return native.in_file(f"a part of {self._file} holds no plain numbers", object)
        return Dataset(native.stored.data(self._file, shape, dtype))

    def get(self, name: Any, default: Any = None) -> Any:
        return self[name]

    def __contains__(self, name: Any) -> Any:
        return f"{self._prefix}{name}" in self._members or native.in_file("it may be a link", bool)

    def __iter__(self) -> Any:
        return iter(native.in_file("the parts of a file are not listed", object))

    def __len__(self) -> Any:
        return native.in_file("the parts of a file are not listed", int)

    def __enter__(self) -> Any:
        return self

    def __exit__(self, *details: Any) -> None:
        pass

    close = __exit__


def File(name: Any, mode: Any = "r", **options: Any) -> Any:  # noqa: N802
    if not native.is_known(mode) or mode != "r":
        native.stored.note_written(name, "arrays")
        return native.in_file("files are not written", object)
    members = native.stored.hdf5(name)
    return Group(name, members, "") if native.is_known(members) else members
