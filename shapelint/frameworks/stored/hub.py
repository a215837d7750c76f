"""Finding a pretrained model's `config.json`, in a local folder or the Hugging Face cache."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from shapelint.source import decode

MAX_CONFIG_BYTES = 4 << 20
_LONGEST_REFERENCE = 100
_REPOSITORY = re.compile(r"\w[\w.-]*(/\w[\w.-]*)?")


class NoConfig(Exception):
    """Its arguments are the reason and the remedy."""


def read_config(
    name: str,
    file: str,
    folders: Sequence[Path],
    environment: Mapping[str, str],
    note: Callable[[str, str], None],
    subfolder: str = "",
    revision: str = "main",
    cache_dir: str = "",
) -> dict[str, Any]:
    """`name` is a path from one of `folders`, or else a repository. Raises `NoConfig`.

    `note` is told the path and the text of the file.
    """
    inner = Path(subfolder, file)
    places = [each / name if name.endswith(".json") else each / name / inner for each in folders]
    try:
        if cached := snapshots(name, folders, environment, revision, cache_dir):
            places = [each / inner for each in cached]
            remedy = f"`hf download {name} {inner.as_posix()}` fetches it, without the weights"
            absence = f"the {inner.as_posix()} of {name} is not in the Hugging Face cache"
        else:
            shown = name if name.endswith(".json") else (name / inner).as_posix()
            absence, remedy = f"{shown} is not there", "put it there; no weights are needed"
        path = next((each for each in places if each.is_file()), None)
        if path is None:
            raise NoConfig(absence, remedy)
        is_near = any(path.resolve().is_relative_to(each.resolve()) for each in folders)
        if not is_near and not path.name.endswith("config.json"):
            raise ValueError("it lies outside the project")
        if path.stat().st_size > MAX_CONFIG_BYTES:
            raise ValueError(f"it has more than {MAX_CONFIG_BYTES >> 20} MiB")
        note(str(path), text := decode(path.read_bytes()))
        config = json.loads(text)
        if not isinstance(config, dict):
            raise ValueError("it holds no JSON object")
    except (OSError, ValueError, RecursionError) as error:
        cause = error.strerror if isinstance(error, OSError) else error  # without the cache's path
        raise NoConfig(
            f"the {file} of {name} cannot be read: {cause}", "save a sound copy in the project"
        ) from None
    return config


def _caches(environment: Mapping[str, str]) -> list[Path]:
    """The hub's own, and the one that transformers used instead before version 5."""

    def first_of(*names: str) -> str:
        return next(filter(None, map(environment.get, names)), "")

    home = first_of("HF_HOME") or Path(first_of("XDG_CACHE_HOME") or "~/.cache", "huggingface")
    caches = (
        first_of("HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE") or Path(home, "hub"),
        first_of(
            "TRANSFORMERS_CACHE", "PYTORCH_TRANSFORMERS_CACHE", "PYTORCH_PRETRAINED_BERT_CACHE"
        ),
    )
    return [Path(os.path.expandvars(each)).expanduser() for each in caches if each]


def snapshots(
    name: str,
    folders: Sequence[Path],
    environment: Mapping[str, str],
    revision: str = "main",
    cache_dir: str = "",
) -> list[Path]:
    """Where the caches would keep a repository. Nowhere, if `name` is a path."""
    is_repository = _REPOSITORY.fullmatch(name) and not name.endswith(".json")
    if not is_repository or any((each / name).is_dir() for each in folders):
        return []
    caches = [each / cache_dir for each in folders] if cache_dir else _caches(environment)
    return [_snapshot(each / f"models--{name.replace('/', '--')}", revision) for each in caches]


def _snapshot(repository: Path, revision: str) -> Path:
    reference = repository / "refs" / revision
    is_reference = reference.is_file() and reference.stat().st_size <= _LONGEST_REFERENCE
    commit = decode(reference.read_bytes()).strip() if is_reference else revision
    return repository / "snapshots" / commit
