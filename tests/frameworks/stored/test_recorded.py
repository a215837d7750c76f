"""Each script gets the shape, or the failure, that it got in the real libraries."""

import json
from pathlib import Path

import pytest

from tests.frameworks.stored.cases import CASES, HEADER
from tests.support.programs import evaluated

RECORDED = json.loads(Path(__file__).with_name("recorded.json").read_text())


@pytest.mark.parametrize("name", CASES)
def test_as_recorded(name, files, check):
    errors = [each["message"] for each in check(f"\n{HEADER}{CASES[name]}")]
    if isinstance(RECORDED[name], str):
        assert len(errors) == 1
    else:
        assert errors == []
        found = evaluated(HEADER + CASES[name]).module.variables["x"]
        assert getattr(found, "sizes", found) == tuple(RECORDED[name])
