"""Keras and TensorFlow programs, held against what the real frameworks do with them."""

import json

import pytest

import shapelint
from tests.frameworks.keras.programs import FOLDER, programs
from tests.support.programs import evaluated

PROGRAMS = programs()
RECORDED = json.loads((FOLDER / "programs.json").read_text())


@pytest.mark.parametrize("name", PROGRAMS)
def test_there_is_one_error_exactly_where_the_program_fails(name, tmp_path):
    path = tmp_path / "train.py"
    path.write_text(PROGRAMS[name])
    findings = shapelint.check(path).findings
    errors = [each.message for each in findings if each.severity == "error"]
    assert ("raises" in RECORDED[name]) == name.endswith(":bug")
    assert len(errors) == name.endswith(":bug"), errors
    if not errors and not name.startswith("unread-"):
        assert not [each.message for each in findings if each.rule == "unknown-op"]


@pytest.mark.parametrize("name", [name for name in PROGRAMS if RECORDED[name].get("out")])
def test_the_result_has_its_real_shape(name):
    sizes = evaluated(PROGRAMS[name]).module.variables["out"].sizes
    assert [size if isinstance(size, int) else None for size in sizes] == RECORDED[name]["out"]
