"""The folders that the user's Python would import from. They are read, and nothing is run."""

from __future__ import annotations

import ast
import os
import re
import sys
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from .workspace import real_path

_MOST_BYTES = 1 << 20
_SITES = ("lib/python*/site-packages", "Lib/site-packages")
_MAPPING = re.compile(r"^MAPPING\b[^=\n]*= *(\{.*\})", re.MULTILINE)


class Surroundings(NamedTuple):
    root: Path  # of the uv workspace that the project belongs to, or else its own
    folders: list[Path]  # in the order of the search
    sites: list[Path]  # those of them that are an environment's `site-packages`
    editables: dict[str, Path]  # top-level modules that an import hook finds, without `.py`


def surroundings_of(project: Path) -> Surroundings:
    root, members = _uv_workspace(project)
    sites = [*dict.fromkeys(site for home in _homes(project, root) for site in _sites(home))]
    folders = [_absolute(each) for each in _listed("PYTHONPATH")]
    folders += [each / "src" if (each / "src").is_dir() else each for each in members]
    editables: dict[str, Path] = {}
    for site in sites:
        folders.append(site)
        for file in sorted(site.glob("[!.]*.pth")):
            for line in _text(file).splitlines():
                if hook := re.match(r"import (__editable__\w+_finder)\b", line):
                    editables = _mapped(site / f"{hook[1]}.py") | editables
                elif line.strip() and not line.startswith(("#", "import ", "import\t")):
                    folders.append(_absolute(site / line.rstrip()))
    return Surroundings(root, [*filter(os.path.isdir, folders)], sites, editables)


def _homes(project: Path, workspace: Path) -> list[Path]:
    """What the user activated, then the project's own, then what is active without being chosen."""
    chosen, unchosen = list[Path](), list[Path]()
    is_hook = bool(os.environ.get("PRE_COMMIT"))
    active = [os.environ.get("VIRTUAL_ENV")]
    if is_hook:  # its own environment has replaced the user's, which is still on the path
        above = (Path(each).parent for each in _listed("PATH"))
        active += [str(each) for each in above if _text(each / "pyvenv.cfg")]
    for home in map(_absolute, filter(None, active)):
        is_the_hooks = is_hook and real_path(home) == real_path(sys.prefix)
        (unchosen if is_the_hooks else chosen).append(home)
    if conda := os.environ.get("CONDA_PREFIX"):
        is_base = os.environ.get("CONDA_DEFAULT_ENV") == "base" or Path(conda, "condabin").is_dir()
        (unchosen if is_base else chosen).append(_absolute(conda))
    own = workspace / (os.environ.get("UV_PROJECT_ENVIRONMENT") or ".venv")
    return [*chosen, project / ".venv", project / "venv", _absolute(own), *unchosen[::-1]]


def _sites(home: Path) -> list[Path]:
    homes = [home]
    settings = dict(re.findall(r"(?m)^([\w-]+) *= *(.*\S)", _text(home / "pyvenv.cfg")))
    if settings.get("include-system-site-packages", "").lower() == "true" and "home" in settings:
        base = Path(settings["home"])
        homes.append(base.parent if base.name == "bin" else base)
    return [found for each in homes for site in _SITES for found in sorted(each.glob(site))]


def _mapped(finder: Path) -> dict[str, Path]:
    """The table in the import hook that setuptools writes for an editable install."""
    if table := _MAPPING.search(_text(finder)):
        with suppress(SyntaxError, ValueError, TypeError, AttributeError, MemoryError):
            return {name: _absolute(path) for name, path in ast.literal_eval(table[1]).items()}
    return {}


def _uv_workspace(project: Path) -> tuple[Path, list[Path]]:
    """Its root and its members."""
    for root in (project, *project.parents):
        if "workspace" in (text := _text(root / "pyproject.toml")):
            import tomllib

            with suppress(ValueError, LookupError, TypeError, AttributeError, NotImplementedError):
                table = tomllib.loads(text)["tool"]["uv"]["workspace"]
                listed, excluded = (
                    {
                        _absolute(each)
                        for pattern in table.get(key, ())
                        for each in root.glob(pattern)
                    }
                    for key in ("members", "exclude")
                )
                if project in (members := [root, *sorted(listed - excluded)]):
                    return root, members
        if os.path.lexists(root / ".git"):
            break
    return project, []


def _listed(variable: str) -> list[str]:
    return [each for each in os.environ.get(variable, "").split(os.pathsep) if each]


def _absolute(path: Path | str) -> Path:
    return Path(os.path.abspath(path))  # noqa: PTH100 (links stay as the user named them)


def _text(file: Path) -> str:
    """Nothing for a file that cannot be read, which Python passes over too."""
    with suppress(OSError, ValueError):
        if file.is_file() and file.stat().st_size <= _MOST_BYTES:
            return file.read_text("utf-8-sig", "surrogateescape")
    return ""
