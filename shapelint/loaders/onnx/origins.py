"""The module and source line that torch's exporter records on each node."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import TYPE_CHECKING

from shapelint.graph import Origin

if TYPE_CHECKING:
    from onnx import StringStringEntryProto

_SCOPES, _TRACE = "pkg.torch.onnx.name_scopes", "pkg.torch.onnx.stack_trace"
_FRAME = re.compile(r'File "([^"\n]+)", line (\d+)')
_INSIDE_TORCH = re.compile(r"(^|[/\\])torch[/\\]|^<")
_INSTALLED = re.compile(r"(site|dist)-packages[/\\]")


def recorded_origin(metadata: Iterable[StringStringEntryProto]) -> Origin:
    entries = {key: entry.value for entry in metadata if (key := entry.key) in (_SCOPES, _TRACE)}
    scopes, trace = (str(entries.get(key, "")) for key in (_SCOPES, _TRACE))
    return Origin(module=_module(scopes), source=_source(trace))


def _module(scopes: str) -> str:
    """The scopes read `['', 'layer1', 'layer1.0.relu', 'relu_2']`, and the last is the node."""
    names = scopes.split("'")[1::2]
    return names[-2] if len(names) > 1 and not names[0] else ""


@lru_cache(256)
def _source(trace: str) -> str:
    """The innermost frame in the user's own code, or else in a library other than torch."""
    frames = [f"{file}:{line}" for file, line in _FRAME.findall(trace)]
    frames = [frame for frame in frames if not _INSIDE_TORCH.search(frame)]
    own = [frame for frame in frames if not _INSTALLED.search(frame)]
    return (own or frames or [""])[-1]
