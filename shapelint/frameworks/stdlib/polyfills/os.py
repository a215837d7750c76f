"""`os.environ`, which holds the launch's variables and no others, and `dotenv`."""

from typing import Any

from ...intrinsics import native


def _left_out(name: str) -> Any:
    return native.not_given(f"the variable {name} is not set", str, f"add --env {name}=VALUE")


class _Environment(dict[str, Any]):
    def __getitem__(self, name: str) -> Any:
        if name in self:
            return super().__getitem__(name)
        if native.system.expects_key_error():
            raise KeyError(name)
        return _left_out(name)

    def get(self, key: str, default: Any = None) -> Any:
        if default is None and native.is_known(key) and native.system.is_needed(f"${key}"):
            default = _left_out(key)
        return super().get(key, default)


environ = _Environment(native.system.environment())


def getenv(key: str, default: Any = None) -> Any:
    return environ.get(key, default)


def listdir(path: Any = ".") -> Any:
    return native.stored.listdir(path)


def walk(top: Any) -> Any:
    def below(folder: Any, found: Any) -> Any:
        yield folder, *found
        for name in found[0]:  # which the caller may have pruned
            yield from walk(f"{folder.removesuffix('/')}/{name}")

    found = native.stored.entries(top)
    return below(str(top), found) if native.is_known(found) else found


def load_dotenv(*args: Any, **kwargs: Any) -> Any:
    """Such a file holds secrets, so it is not read."""
    native.forget("a .env file may set any variable", environ)
    return native.in_file("a .env file is not read", bool)
