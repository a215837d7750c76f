"""Listing the installed entry points of one group.

`importlib.metadata` does this too, but adds 0.05 s of processor time to the 0.24 s that checking a
small spec takes. So the usual layout, folders on `sys.path`, is read directly, and it is asked
about any other.
"""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterator
from functools import reduce
from importlib import import_module
from pathlib import Path
from typing import NamedTuple


class EntryPoint(NamedTuple):
    name: str
    target: str  # `module` or `module:attribute`

    def load(self) -> object:
        module, _, attributes = self.target.partition("[")[0].partition(":")
        names = re.findall(r"\w+", attributes)
        return reduce(getattr, names, import_module(module.strip()))


def find_entry_points(group: str) -> list[EntryPoint]:
    if not any(_is_packed(str(entry)) for entry in sys.path):
        found = [entry for folder in _distributions() for entry in _declared_in(folder, group)]
        if found:  # else even ours is missing, so an importer of some other kind must hold it
            return found

    from importlib.metadata import entry_points

    return [EntryPoint(each.name, each.value) for each in entry_points(group=group)]


def _is_packed(entry: str) -> bool:
    return entry.endswith(".egg") or os.path.isfile(entry)  # noqa: PTH113 (never raises)


def _distributions() -> Iterator[Path]:
    """The metadata folder of each project; where there are several, the first on the path."""
    seen = set()
    for entry in sys.path:
        try:
            names = os.listdir(entry or ".")  # noqa: PTH208 (a Path for each name costs more)
        except OSError:
            continue
        for name in names:
            if name.lower().endswith((".dist-info", ".egg-info")):
                project = re.sub(r"[_.]+", "_", name.rpartition(".")[0].partition("-")[0]).lower()
                if project not in seen:
                    seen.add(project)
                    yield Path(entry, name)


def _declared_in(folder: Path, group: str) -> Iterator[EntryPoint]:
    try:
        text = (folder / "entry_points.txt").read_text("utf-8", errors="replace")
    except OSError:
        return
    section = ""
    for line in map(str.strip, text.splitlines()):
        if line.startswith("["):
            section = line.strip("[]")
        elif section == group and "=" in line and not line.startswith(("#", ";")):
            name, _, target = line.partition("=")
            yield EntryPoint(name.strip(), target.strip())
