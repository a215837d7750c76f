"""Telling a Keras model's JSON from other JSON at a glance, whether or not either parses."""

from __future__ import annotations

import re

_CLASS = r'"class_name"\s*:\s*"'
_SIGNS = rf'{_CLASS}(?:Sequential|Functional|Model|InputLayer)"|"(?:keras_version|inbound_nodes)"'
# The top-level keys under which the first class can lie: in a model, in TensorFlow.js's
# wrapper, and in what `model.get_config()` gives.
_HOLDERS = ("class_name", "config", "compile_config", "modelTopology", "model_config", "layers")
_TOKEN = r'"((?:[^"\\]|\\.)*+)"\s*+(:?)|[{}\[\]]'
_CUT_OFF = rb'\s*\{\s*"module"\s*:\s*"(?:tf_)?keras[^}]*$'  # before its first class
_GLANCE = 4 << 20


def looks_like_keras(data: bytes) -> bool:
    data = data.replace(b"\0", b"")  # which leaves the ASCII of UTF-16
    if b'"class_name"' not in data:
        return re.match(_CUT_OFF, data) is not None
    text = data.decode("ascii", "ignore")
    if not re.search(rf'{_SIGNS}|"batch_input_shape"', text):
        return False
    end = text.index('"class_name"') + len('"class_name"')
    return end < _GLANCE and _last_top_level_key(text[:end] + ":") in _HOLDERS


def _last_top_level_key(text: str) -> str | None:
    depth, key = 0, None
    for token in re.finditer(_TOKEN, text):
        if token[1] is None:
            depth += 1 if token[0] in "{[" else -1
        elif token[2] and depth <= 1:
            key = token[1]
    return key
