"""The formats that shapelint reads. Adding one takes an entry in `FORMATS`, and its loader."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from shapelint.input_spec import InputSpec
from shapelint.limits import MAX_JSON_FILE_BYTES, MAX_PROTOBUF_TEXT_BYTES, MAX_YAML_FILE_BYTES
from shapelint.source import SourceFile

if TYPE_CHECKING:
    from shapelint.account import Account
    from shapelint.graph import Graph
    from shapelint.launch import Launch
    from shapelint.python.workspace import Workspace


class LoadOptions(NamedTuple):
    input_spec: InputSpec = InputSpec()
    model: str | None = None  # the text of `--model`
    python_path: Sequence[str] = ()
    is_named: bool = True  # by the user; false for what a folder search or the hook came upon
    same_shape: Sequence[str] = ()  # patterns of layers whose result has their first input's shape
    workspace: Workspace | None = None  # of an editor, or of the trial of a fix
    launch: Launch | None = None
    accounts: list[Account] | None = None  # gets the one of Python source


Loader: TypeAlias = Callable[[SourceFile, LoadOptions], "list[Graph]"]


class Format(NamedTuple):
    """A kind of file. Its `load` raises `NotAModel` where `matches` was too hopeful."""

    name: str
    suffixes: tuple[str, ...]
    # A cheap test of a binary file's first bytes, or of all of a text file's.
    matches: Callable[[bytes], object]
    load: Loader
    text_limit: int | None = None  # in bytes; None for a binary format
    owns_suffixes: bool = False  # a file with one that fails the test is damaged, not unrelated
    needs_suffix: bool = False  # the test is too weak to know a file that has another


def lazily(package: str, function: str = "load") -> Loader:
    """The loader in one of our packages, imported when a file first needs it."""

    def load(source: SourceFile, options: LoadOptions) -> list[Graph]:
        loader: Loader = getattr(import_module(f"{__package__}.{package}"), function)
        return loader(source, options)

    return load


def opens_with(pattern: bytes) -> Callable[[bytes], object]:
    return lambda data: re.match(pattern, data, re.DOTALL)


def mentions(*patterns: bytes) -> Callable[[bytes], object]:
    """A test that each of the patterns occurs."""
    return lambda data: all(re.search(pattern, data) for pattern in patterns)


def mentions_keras(data: bytes) -> bool:
    """Data sets have a `class_name` too, so it takes one of Keras's own words as well."""
    if b"class_name" not in data:  # unless the file is cut off before its first class
        return re.match(rb"\W*module\W+(?:tf_)?keras[^}]*$", data[:512]) is not None
    classes = rb'class_name\W+(?:Sequential|Functional|Model|InputLayer)\\?"'
    return re.search(classes + rb"|keras_version|inbound_nodes|batch_input_shape", data) is not None


mentions_caffe = mentions(rb"\blayers?\s*:?\s*[{<]", rb"\b(?:top|bottom|input_dim)\s*:")

FORMATS = [
    Format(
        "ONNX",
        (".onnx",),
        # It has no signature, but opens with its IR version. A SavedModel has 1 in that place.
        opens_with(rb"\x08[\x03-\x1f][\x12\x1a\x22\x28\x32\x3a]"),
        lazily("onnx"),
        owns_suffixes=True,
    ),
    Format(
        "Keras archive",
        (".keras",),
        opens_with(rb"PK\x03\x04.*\.json"),
        lazily("keras", "load_archive"),
        owns_suffixes=True,
    ),
    Format(
        "Keras HDF5",
        (".h5", ".hdf5"),
        opens_with(rb"\x89HDF\r\n\x1a\n"),
        lazily("keras", "load_h5"),
        owns_suffixes=True,
    ),
    Format(
        "TensorFlow Lite",
        (".tflite",),
        opens_with(rb".{4}TFL3"),
        lazily("tflite"),
        owns_suffixes=True,
    ),
    Format(
        "TensorFlow GraphDef",
        (".pb",),
        # A node's name and its operator, or a SavedModel's version and its first graph.
        opens_with(
            rb"\x0a[\x80-\xff]*[\0-\x7f]\x0a[\x80-\xff]?.[ -~]+\x12.[A-Z_]|\x08\x01\x12[\x80-\xff]"
        ),
        lazily("graphdef"),
        needs_suffix=True,
    ),
    Format(
        "TensorFlow GraphDef text",
        (".pbtxt",),
        mentions(rb"\bnode:?\s*[{<]", rb"\bop\s*:"),
        lazily("graphdef", "load_text"),
        MAX_PROTOBUF_TEXT_BYTES,
    ),
    Format(
        "Caffe",
        (".prototxt",),
        mentions_caffe,
        lazily("caffe"),
        MAX_YAML_FILE_BYTES,
    ),
    Format(
        "Keras JSON",
        (".json",),
        mentions_keras,
        lazily("keras", "load_json"),
        MAX_JSON_FILE_BYTES,
    ),
    Format(
        "layer spec",
        (".yaml", ".yml", ".json"),
        mentions(rb"(?i)\b(?:layers?|framework)\W? *[:=]"),
        lazily("spec"),
        MAX_YAML_FILE_BYTES,
    ),
    Format(
        "Ultralytics",
        (".yaml", ".yml"),
        mentions(
            rb"(?m)^\W{0,4}backbone\W?:", rb"(?m)^\W?head\W?:", rb"-1\W{1,20}\d+\W{1,20}[a-zA-Z]"
        ),
        lazily("python.ultralytics"),
        MAX_YAML_FILE_BYTES,
        needs_suffix=True,
    ),
    Format("Python", (".py",), mentions(rb"import"), lazily("python"), 8 << 20, needs_suffix=True),
    Format(
        "notebook",
        (".ipynb",),
        mentions(rb"import"),
        lazily("python"),
        128 << 20,
        needs_suffix=True,
    ),
]


def suffixes() -> tuple[str, ...]:
    """Those of every format: the files that a folder search and the hook look at."""
    return tuple(dict.fromkeys(suffix for each in FORMATS for suffix in each.suffixes))
