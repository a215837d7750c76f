"""GraphDef and TFLite files: those that TensorFlow wrote, and small ones written here."""

import base64
import json
import zlib
from pathlib import Path


def recorded_programs(suffix=""):
    """Each with its `program`, its `file` name, its `data`, and its `runs`."""
    path = Path(__file__).parents[1] / "loaders" / "tensorflow" / "programs.jsonl"
    records = map(json.loads, path.read_text("utf-8").splitlines())
    return [
        {**each, "data": zlib.decompress(base64.b64decode(each["data"]))}
        for each in records
        if each["file"].endswith(suffix)
    ]
