"""GraphDef and TFLite files that TensorFlow wrote."""

import base64
import json
import zlib
from pathlib import Path


def recorded_programs(suffix="", recording="programs"):
    """Each with its `file` name, its `data`, and what it gave."""
    path = Path(__file__).parents[1] / "loaders" / "tensorflow" / f"{recording}.jsonl"
    records = map(json.loads, path.read_text("utf-8").splitlines())
    return [
        {**each, "data": zlib.decompress(base64.b64decode(each["data"]))}
        for each in records
        if each["file"].endswith(suffix)
    ]
