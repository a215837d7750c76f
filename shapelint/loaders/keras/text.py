"""The JSON text of a Keras model, parsed within limits and with the line of each layer."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping

from shapelint.errors import LoadError, NotAModel
from shapelint.limits import MAX_JSON_VALUES, MAX_NODES

from .sniff import looks_like_keras
from .values import LINE

_MODEL_KEYS = {"class_name", "modelTopology", "model_config", "layers"}
_CLASS_KEY = re.compile(r'(?="class_name"\s*:)')


def read_json_model(data: bytes) -> Mapping[str, object]:
    if looks_like_keras(data):
        document = parse_json(data, marks_lines=True)
        config = document.get("config")
        if _MODEL_KEYS & document.keys() or (isinstance(config, dict) and "layers" in config):
            return document
    if re.search(rb'"format"\s*:\s*"graph-model"', data[:4096]):
        raise NotAModel("this TensorFlow.js file holds a graph, not layers; convert it to ONNX")
    raise NotAModel("not a Keras model, which `model.to_json()` writes")


def parse_json(data: bytes, marks_lines: bool = False) -> Mapping[str, object]:
    if sum(map(data.count, (b",", b"[", b"{"))) > MAX_JSON_VALUES:
        raise LoadError(f"the JSON holds more than {MAX_JSON_VALUES:,} values, the limit")
    text = data.decode(json.detect_encoding(data), "replace")
    is_marked = marks_lines and text.count('"class_name"') <= MAX_NODES
    try:
        model = json.loads(_with_lines(text) if is_marked else text)
    except json.JSONDecodeError as error:
        is_cut = error.pos >= len(error.doc.rstrip()) or error.msg.startswith("Unterminated")
        problem = error.msg.lower().removesuffix(" at")
        cause = "the JSON ends early; the file is cut off" if is_cut else f"invalid JSON: {problem}"
        raise LoadError(cause, error.lineno if marks_lines else None) from error
    except RecursionError as error:
        raise LoadError("the JSON is nested too deeply") from error
    except ValueError as error:
        raise LoadError("the JSON holds a number of thousands of digits") from error
    if not isinstance(model, dict):
        raise LoadError("the JSON does not describe a model")
    return model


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
