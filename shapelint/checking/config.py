"""Finding and reading `shapelint.toml`, or `[tool.shapelint]` in `pyproject.toml`."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from shapelint.errors import UsageError, did_you_mean, explain_os_error
from shapelint.input_spec import InputSpec, parse_dims, parse_inputs, refuse_grouped_digits
from shapelint.source import SourceFile

from .paths import Patterns, absolute, relative_path, repository_root
from .settings import (
    Ignore,
    ModelSettings,
    RunSettings,
    Settings,
    parse_selection,
    parse_severity,
    parse_share,
)
from .targets import Target

_Readers = Mapping[str, Callable[[Any], Any]]
_MISSPELT_TABLES = {"shape-lint", "shape_lint"}


def find_settings(
    notify: Callable[[str], object] = lambda _: None, start: Path | None = None
) -> Settings:
    """The nearest configuration from `start`, or the working folder, upward.

    `notify` is told of settings on the way that stand where nothing reads them. Raises
    `UsageError`.
    """
    here = start or Path.cwd()
    for folder in (here, *here.parents):
        if (hidden := folder / ".shapelint.toml").is_file():
            notify(f"{relative_path(hidden, here)} is not read; name it shapelint.toml")
        for path in (folder / "shapelint.toml", folder / "pyproject.toml"):
            try:
                tools = _tools_in(path)
                for name in sorted(tools.keys() & _MISSPELT_TABLES):
                    where = relative_path(path, here)
                    notify(f"{where}: [tool.{name}] is not read; name it [tool.shapelint]")
                if "shapelint" in tools:
                    return _settings(tools["shapelint"], folder)
            except (UsageError, ValueError, RecursionError, OSError) as error:
                cause = explain_os_error(error) if isinstance(error, OSError) else error
                if not path.resolve().is_relative_to((repository_root(folder) or folder).resolve()):
                    cause = "it links to a file outside the project, which holds no valid settings"
                raise UsageError(f"{relative_path(path, here)}: {cause}") from error
    return Settings()


def _tools_in(path: Path) -> dict[str, object]:
    """The tables under `tool`, as pyproject.toml has them."""
    data, is_ours = path.read_bytes() if path.is_file() else None, path.name == "shapelint.toml"
    if data is None or not (is_ours or re.search(rb"shapelint|tool\.\W?shape[-_]lint", data)):
        return {}

    import tomllib

    text = data.decode("utf-8-sig")
    try:
        document = tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        refuse_grouped_digits(text)
        raise
    # The form for pyproject.toml works in our own file too, since people paste it there.
    tools = _table(document.get("tool", {}))
    is_pasted = list(document) == ["tool"] and "shapelint" in tools
    return {"shapelint": document} if is_ours and not is_pasted else tools


def _settings(table: object, root: Path) -> Settings:
    readers: _Readers = {
        "baseline": lambda value: root / _string(value),
        "exclude": lambda value: _patterns(value, root),
        "fail-on": parse_severity,
        "ignore": _ignores,
        "min-coverage": parse_share,
        "models": lambda value: _models(value, root),
        "python-path": lambda value: tuple(str(root / each) for each in _strings(value)),
        "runs": lambda value: _runs(value, root),
        "select": lambda value: parse_selection(_strings(value)),
        "severity": lambda value: {rule: parse_severity(to) for rule, to in _table(value).items()},
    }
    return Settings(**{key.replace("-", "_"): v for key, v in _read(table, readers).items()})


def _models(tables: object, root: Path) -> tuple[ModelSettings, ...]:
    models = _tables(tables, "path", root, {"path": lambda value: _patterns(value, root)})
    return tuple(map(_model, models))


def _runs(tables: object, root: Path) -> tuple[RunSettings, ...]:
    from .commands import parse_command, written_command

    def run(table: dict[str, Any]) -> RunSettings:
        command, folder = table["command"], absolute(root / table.get("cwd", ""))
        if not folder.is_dir():
            raise UsageError(f"cwd: there is no folder {table['cwd']}")
        script, launch = parse_command(command, folder, table.get("env", {}))
        file = SourceFile(relative_path(script, Path.cwd()))
        name = written_command(command, table.get("cwd", "."), table.get("env", {}))
        return RunSettings(Target(file, is_optional=True, launch=launch, run=name), _model(table))

    readers: _Readers = {"command": _string, "cwd": _string, "env": _variables}
    return tuple(map(run, _tables(tables, "command", root, readers)))


def _tables(tables: object, required: str, root: Path, own: _Readers) -> list[dict[str, Any]]:
    """Those of `[[models]]` or `[[runs]]`, which differ only in their `own` keys."""
    if not isinstance(tables, list):
        raise UsageError("expected a list of tables, each headed with double brackets")
    readers: _Readers = {
        "dim": parse_dims,
        "ignore": _ignores,
        "input": parse_inputs,
        "min-coverage": parse_share,
        "model": lambda value: _string(value).strip() or None,
        "same-shape": _strings,
        "weights": lambda value: root / _string(value),
        **own,
    }
    found = [_read(table, dict(sorted(readers.items()))) for table in tables]
    if not all(required in table for table in found):
        raise UsageError(f"each table needs a {required}")
    return found


def _model(table: dict[str, Any]) -> ModelSettings:
    return ModelSettings(
        table.get("path"),
        table.get("model"),
        InputSpec.of(table.get("input", {}), table.get("dim", {})),
        table.get("ignore", ()),
        table.get("min-coverage"),
        table.get("same-shape", ()),
        table.get("weights"),
    )


def _variables(value: object) -> dict[str, str]:
    """People leave the quotes off a number."""
    return {k: str(v) if type(v) is int else _string(v) for k, v in _table(value).items()}


def _read(table: object, readers: _Readers) -> dict[str, Any]:
    values = {}
    for key, value in _table(table).items():
        if key not in readers:
            hint = did_you_mean(key, readers, f"the keys are {', '.join(readers)}")
            raise UsageError(f"unknown key {key!r}; {hint}")
        try:
            values[key] = readers[key](value)
        except UsageError as error:
            raise UsageError(f"{key}: {error}") from error
    return values


def _table(value: object) -> dict[str, object]:
    if not isinstance(value, dict):
        raise UsageError(f"expected a table, not {value!r}")
    return value


def _string(value: object) -> str:
    if not isinstance(value, str):
        raise UsageError(f"expected a string, not {value!r}")
    return value


def _strings(value: object) -> tuple[str, ...]:
    return tuple(map(_string, value if isinstance(value, list) else [value]))


def _ignores(value: object) -> tuple[Ignore, ...]:
    return tuple(map(Ignore.parse, _strings(value)))


def _patterns(value: object, root: Path) -> Patterns:
    lines = (line.replace("\\", "/") for line in _strings(value))
    return Patterns(root, (line[1:] if line.startswith("./") else line for line in lines))
