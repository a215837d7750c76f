"""A script reads the settings that it reads under the real libraries."""

import json
from pathlib import Path

import pytest

from shapelint.errors import UsageError
from shapelint.launch import Launch
from shapelint.loaders.python.program import Program
from shapelint.loaders.python.session import Session
from shapelint.python.code import Code, Owner
from shapelint.python.project import Project
from tests.frameworks.settings.cases import RECORDING, cases

CASES, RECORDED = cases(), json.loads(RECORDING.read_text())


def seen_by(case):
    case.write(Path.cwd())
    launch = Launch(case.arguments, case.environment, Path.cwd())
    code = Code("main.py", case.files["main.py"], Owner.USER)
    program = Program(Session(Project("main.py", (), None, launch)), code)
    seen = program.vm.import_module("builtins").variables["seen"] = []
    program.run(is_main=True)
    return repr(seen)


@pytest.mark.parametrize("name", CASES)
def test_a_launch_ends_as_it_really_does(name, project):
    if "seen" in RECORDED[name]:
        assert seen_by(CASES[name]) == RECORDED[name]["seen"]
        return
    with pytest.raises(UsageError) as refusal:
        seen_by(CASES[name])
    assert " ".join(str(refusal.value).split()) in RECORDED[name]["refused"]
