"""Formats that people take for ones we read, each with the way to one that we do."""

from __future__ import annotations

import re
from pathlib import Path

_EXPORT = 'export it with `torch.onnx.export(model, (example,), "model.onnx")`'
_PYTORCH = f"this is a PyTorch checkpoint, which only PyTorch can run; {_EXPORT}"
_CORE_ML = "this is a Core ML model; check the model that it was converted from"

_BY_CONTENT = {
    rb"PK\x03\x04.{26}[^\0]*?/(data\.pkl|data/|code/|version|byteorder|archive_format)": _PYTORCH,
    rb"\x80\x02\x8a\x0al\xfc\x9cF\xf9 j\xa8P\x19": _PYTORCH,
    rb"\x80[\x02-\x05]": f"this is a Python pickle, which is never loaded; for PyTorch, {_EXPORT}",
    rb".{4}\0{4}\{\"": f"this is a safetensors file, which holds weights but no graph; {_EXPORT}",
    rb".{4}ORTM": "this is onnxruntime's own format; check the .onnx that it was made from",
    rb"GGUF": "this is a GGUF file, which holds weights but no graph",
    rb"\x93NUMPY|PK\x03\x04.{26}[\w./]+\.npy": "this holds NumPy arrays, not a model",
    rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd": "the file is compressed; unpack it first",
    rb"(?i:\s*<(!doctype html|html))": "this is a web page, not a model; download it again",
}
_CONTENT = re.compile(
    b"|".join(b"(?P<_%d>%s)" % each for each in enumerate(_BY_CONTENT)), re.DOTALL
)

_BY_NAME = {
    ".pt": _PYTORCH,
    ".pth": _PYTORCH,
    ".ckpt": "this is a training checkpoint; export the model to ONNX or save it as .keras",
    ".caffemodel": "this holds the weights of a Caffe net; check its .prototxt",
    ".mlmodel": _CORE_ML,
}


def foreign_content(head: bytes) -> str | None:
    """What a file is and what to do about it, if its first bytes give it away."""
    match = _CONTENT.match(head)
    if match is None or match.lastgroup is None:
        return None
    return list(_BY_CONTENT.values())[int(match.lastgroup[1:])]


def foreign_name(path: Path) -> str | None:
    """The same, for formats that have no signature."""
    return _BY_NAME.get(path.suffix.lower())
