"""Whatever is done to a TFLite, GraphDef or Caffe file, it gives a result or a clean refusal.

Set FUZZ_ROUNDS for a long run.
"""

import contextlib
import json
import os
from pathlib import Path
from random import Random

import pytest

from shapelint.errors import LoadError
from tests.support.files import load_file
from tests.support.findings import examined
from tests.support.mutations import mutated_bytes
from tests.support.tensorflow_files import recorded_programs

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "600"))


def caffe_nets():
    lines = (Path(__file__).parent / "caffe" / "layers.jsonl").read_text().splitlines()
    return [json.loads(line)["net"].encode() for line in lines]


def with_other_bytes(data, random):
    """Of the same length, so that the lengths and offsets in a binary file mostly still hold."""
    data = bytearray(data)
    for _ in range(random.randint(1, 3)):
        at = random.randrange(len(data))
        choices = (
            b"0123456789- " if chr(data[at]).isdigit() else [0, 1, 2, 5, 127, 255, data[at] ^ 1]
        )
        data[at] = random.choice(b"0129 a{" if data.isascii() else choices)
    return bytes(data)


@pytest.mark.parametrize("suffix", [".pb", ".tflite", ".prototxt"])
def test_damaged_files(suffix):
    random, loaded = Random(suffix), 0
    files = [each["data"] for each in recorded_programs(suffix)] or caffe_nets()
    for _ in range(ROUNDS):
        mutate = random.choice([mutated_bytes, *[with_other_bytes] * 4])
        with contextlib.suppress(LoadError):
            examined(load_file(f"model{suffix}", mutate(random.choice(files), random)))
            loaded += 1
    assert 0.1 < loaded / ROUNDS < 0.95
