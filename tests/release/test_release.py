"""What the first release promised still holds. Additions pass; a loss or a change does not."""

import json
from shutil import copytree

import pytest

from tests.release import record

RELEASED = json.loads((record.HERE / "released.json").read_text(encoding="utf-8"))


def takes_the_same_calls(old, new):
    """Whether every call that fits the parameters `old` means the same under `new`."""
    positional = [each for each in old if each[1] != "KEYWORD_ONLY"]
    added = [each for each in new if each not in old]
    return (
        new[: len(positional)] == positional
        and all(each in new for each in old)
        and all(len(each) == 3 or each[1].startswith("VAR_") for each in added)
    )


def broken_promises(old, new):
    def is_kept(name):
        if isinstance(old[name], list):
            return isinstance(new[name], list) and takes_the_same_calls(old[name], new[name])
        return old[name] in (None, new[name])

    return [name for name in old if name not in new or not is_kept(name)]


def test_exported_names_keep_their_arguments_and_attributes():
    assert broken_promises(RELEASED["exports"], record.exports()) == []


A, B = ["a", "POSITIONAL_OR_KEYWORD"], ["b", "POSITIONAL_OR_KEYWORD", 1]
CHANGES = {
    "an optional addition at the end": ({"f": [A, B, ["c", B[1], 0]], "g": None}, []),
    "a required addition": ({"f": [A, B, ["c", "KEYWORD_ONLY"]]}, ["f"]),
    "an addition in the middle": ({"f": [A, ["c", B[1], 0], B]}, ["f"]),
    "another default": ({"f": [A, ["b", B[1], 2]]}, ["f"]),
    "a lost name": ({}, ["f"]),
}


@pytest.mark.parametrize(("new", "broken"), CHANGES.values(), ids=CHANGES)
def test_what_counts_as_a_break(new, broken):
    assert broken_promises({"f": [A, B]}, new) == broken


@pytest.mark.parametrize("kind", ["flags", "json_keys", "rules"])
def test_none_is_gone(kind):
    assert set(RELEASED[kind]) - set(getattr(record, kind)()) == set()


@pytest.mark.parametrize("name", RELEASED["results"])
def test_stored_files_give_the_same_result(name):
    assert record.result(name) == RELEASED["results"][name]


def test_a_stored_spec_gives_the_same_shapes():
    assert record.spec_shapes() == RELEASED["spec_shapes"]


@pytest.mark.parametrize("file", ["keras_models.py", "torch_models.py"])
def test_a_stored_baseline_of_source_still_matches(file, tmp_path):
    """Commit 01d587a wrote it, by `shapelint check . --write-baseline baseline.json`."""
    copytree(record.HERE / "stored_source", tmp_path, dirs_exist_ok=True)
    entries = json.loads((tmp_path / "baseline.json").read_bytes())["accepted"]
    arguments = "check", file, "--baseline=baseline.json", "--format=json"
    status, output = record.run(*arguments, folder=tmp_path)
    (result,) = json.loads(output)["files"]
    assert (status, result["findings"]) == (0, [])
    assert result["accepted"] == sum(each["path"] == file for each in entries) > 10
