"""Whatever is done to a file, it gives a result or a clean refusal.

Set FUZZ_ROUNDS for a long run.
"""

import contextlib
import json
import os
from random import Random

import pytest

from shapelint.errors import LoadError
from shapelint.loaders.keras import load_keras_json
from shapelint.loaders.spec import load_spec
from tests.support.cli import ROOT
from tests.support.files import load_file
from tests.support.findings import examined
from tests.support.keras_files import CONVNET, OLD_MODELS, write_archive
from tests.support.layers import measured_layers, saved_functions, saved_models
from tests.support.mutations import mutated_bytes, mutated_tree

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "1500"))


def spec_trees():
    return [tree for name in ("pytorch", "keras") for tree, _, _ in measured_layers(name)]


def keras_trees():
    return [each["model"] for each in saved_models() * 5 + saved_functions()] + OLD_MODELS * 10


def survives(load, sources):
    """The share of `sources` that load."""
    outcomes = []
    for source in sources:
        outcomes.append(False)
        with contextlib.suppress(LoadError):
            try:
                outcomes[-1] = bool(examined(load(source)).steps)
            except Exception as error:
                error.add_note(f"on {source!r}")
                raise
    return sum(outcomes) / len(outcomes)


@pytest.mark.parametrize(
    ("load", "read_trees"), [(load_spec, spec_trees), (load_keras_json, keras_trees)]
)
def test_odd_values(load, read_trees):
    random, trees = Random(1), read_trees()
    mutants = (
        mutated_tree(random.choice(trees), random, random.choice(trees)) for _ in range(ROUNDS)
    )
    assert 0.1 < survives(load, (json.dumps(each).encode() for each in mutants)) < 0.95


def test_damaged_specs():
    random = Random(2)
    files = [path.read_bytes() for path in sorted(ROOT.glob("examples/*.yaml"))]
    mutants = (mutated_bytes(random.choice(files), random) for _ in range(ROUNDS // 3))
    assert 0.02 < survives(load_spec, mutants) < 0.9


def test_damaged_json():
    random = Random(3)
    files = [json.dumps(each).encode() for each in keras_trees()]
    mutants = (mutated_bytes(random.choice(files), random) for _ in range(ROUNDS // 3))
    assert 0.02 < survives(load_keras_json, mutants) < 0.9


def test_damaged_archives(tmp_path):
    random, path = Random(4), write_archive(tmp_path / "model.keras", CONVNET)
    whole = path.read_bytes()

    def load(data):
        path.write_bytes(data)
        return load_file(path)

    def flipped():
        data = bytearray(whole)
        data[random.randrange(len(data))] = random.randrange(256)
        return bytes(data)

    assert 0.02 < survives(load, (flipped() for _ in range(ROUNDS // 3))) < 0.9
