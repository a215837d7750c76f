"""The JSON text of a Keras model, parsed within limits and with the line of each layer."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping

from shapelint.errors import LoadError, NotAModel
from shapelint.limits import MAX_JSON_VALUES, MAX_NODES
from shapelint.loaders.registry import mentions_keras
from shapelint.source import decode

from .values import LINE, Entry

_CLASS_KEY = re.compile(r'(?="class_name"\s*:)')
_NO_MODEL = "not a Keras model, which `model.to_json()` writes"


def read_json_model(data: bytes) -> Entry:
    if re.search(rb'"format"\s*:\s*"graph-model"', data[:4096]):
        raise NotAModel("this TensorFlow.js file holds a graph, not layers; convert it to ONNX")
    if not mentions_keras(data.replace(b"\0", b"")):
        raise NotAModel(_NO_MODEL)
    document = _parse(data, marks_lines=True)
    if isinstance(document, str) and document.lstrip().startswith("{"):
        # What `json.dump(model.to_json(), file)` writes.
        document = _parse(document.encode(errors="replace"), marks_lines=False)
    if not isinstance(document, dict) or not _is_model(document):
        raise NotAModel(_NO_MODEL)
    return document


def parse_json(data: bytes) -> Entry:
    """The config inside an archive or an HDF5 file."""
    model = _parse(data, marks_lines=False)
    if not isinstance(model, dict):
        raise LoadError("the JSON does not describe a model")
    return model


def _is_model(document: Mapping[str, object]) -> bool:
    """A model, TensorFlow.js's wrapper of one, or what `model.get_config()` gives."""
    match document:
        case {"class_name": _} | {"modelTopology": dict()} | {"model_config": {"class_name": _}}:
            return True
        case {"layers": [{"class_name": _}, *_]} | {"config": {"layers": [{"class_name": _}, *_]}}:
            return True
    return False


def _parse(data: bytes, marks_lines: bool) -> object:
    if sum(map(data.count, (b",", b"[", b"{"))) > MAX_JSON_VALUES:
        raise LoadError(f"the JSON holds more than {MAX_JSON_VALUES:,} values, the limit")
    text = decode(data)
    is_marked = marks_lines and text.count('"class_name"') <= MAX_NODES
    try:
        return json.loads(_with_lines(text) if is_marked else text)
    except json.JSONDecodeError as error:
        is_cut = error.pos >= len(error.doc.rstrip()) or error.msg.startswith("Unterminated")
        problem = error.msg.lower().removesuffix(" at")
        cause = "the JSON ends early; the file is cut off" if is_cut else f"invalid JSON: {problem}"
        raise LoadError(cause, error.lineno if marks_lines else None) from error
    except RecursionError as error:
        raise LoadError("the JSON is nested too deeply") from error
    except ValueError as error:
        raise LoadError("the JSON holds a number of thousands of digits") from error


def _with_lines(text: str) -> str:
    """`text` with a key that holds the line number before each "class_name".

    Python's fast parser keeps no positions. Quotes inside a string are escaped, so never match.
    """
    first, *rest = _CLASS_KEY.split(text)
    parts, line = [first], 1 + first.count("\n")
    for part in rest:
        parts += (f'"{LINE}":{line},', part)
        line += part.count("\n")
    return "".join(parts)
