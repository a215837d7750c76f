"""How a script is started."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Launch:
    """All that a script learns from its surroundings. Our own environment is no part of it."""

    arguments: tuple[str, ...] = ()  # `sys.argv[1:]`
    environment: Mapping[str, str] = field(default_factory=dict, hash=False)
    # None is the script's own folder or the project's root, whichever holds the files it opens.
    folder: Path | None = None
    weights: Path | None = None  # a checkpoint for its model, which the script does not load
