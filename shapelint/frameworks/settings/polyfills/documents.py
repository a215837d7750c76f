"""`json`, `yaml`, `tomllib` and `toml`."""

from typing import Any

from ...intrinsics import native


def _text(source: Any) -> Any:
    return source if isinstance(source, str) else source.read()


def json_load(source: Any, *, object_hook: Any = None, **options: Any) -> Any:
    data = (
        native.files.parse("json", _text(source))
        if not options
        else native.unknown("JSON is read with options")
    )
    return data if object_hook is None else _hooked(data, object_hook)


def _hooked(data: Any, hook: Any) -> Any:
    if native.is_known(data) and isinstance(data, dict):
        return hook({key: _hooked(value, hook) for key, value in data.items()})
    return (
        [_hooked(each, hook) for each in data]
        if native.is_known(data) and isinstance(data, list)
        else data
    )


def yaml_load(stream: Any, *args: Any, **kwargs: Any) -> Any:
    return native.files.parse("yaml", _text(stream))


def toml_load(source: Any) -> Any:
    is_path = isinstance(source, str) and source.endswith(".toml")
    return native.files.parse("toml", native.files.read(source) if is_path else _text(source))
