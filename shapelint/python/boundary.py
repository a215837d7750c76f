"""Where a project ends. A link or a `..` in it can name any file of the machine."""

from __future__ import annotations

import os
from functools import lru_cache
from pathlib import Path

from .workspace import real_path

_ROOT_MARKS = (".git", "pyproject.toml", "setup.py", "shapelint.toml")


def root_of(folder: Path) -> Path | None:
    """The nearest folder that is marked as a project's."""
    above = (folder, *folder.parents)
    return next((each for each in above if any((each / m).exists() for m in _ROOT_MARKS)), None)


def project_root(file: Path | str) -> Path:
    folder = Path(os.path.abspath(file)).parent  # noqa: PTH100 (links stay as the user named them)
    return root_of(folder) or (Path.cwd() if folder.is_relative_to(Path.cwd()) else folder)


def is_private(file: Path | str, root: Path) -> bool:
    """Whether it is neither the project's nor an installed library's, wherever links lead."""
    real = real_path(file)
    return not real.is_relative_to(real_path(root)) and not is_installed(real)


def is_installed(real: Path) -> bool:
    return real.suffix == ".py" and any(map(_holds_packages, real.parents))


@lru_cache(1024)
def _holds_packages(folder: Path) -> bool:
    return folder.name in ("site-packages", "dist-packages") or any(folder.glob("*.dist-info"))
