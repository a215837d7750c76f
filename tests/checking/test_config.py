import pytest

from tests.support.cli import checked_paths, found, run, write
from tests.support.samples import BROKEN, CLEAN, DYNAMIC, WARNED

STRICT = 'fail-on = "warning"\n'


@pytest.fixture(autouse=True)
def models(project):
    write({"nets/warned.yaml": WARNED, "nets/dynamic.yaml": DYNAMIC, "old/broken.yaml": BROKEN})


PLACES = {
    "own file": ({"shapelint.toml": STRICT}, 1),
    "pyproject": ({"pyproject.toml": f"[tool.shapelint]\n{STRICT}"}, 1),
    "pyproject's form in our file": ({"shapelint.toml": f"[tool.shapelint]\n{STRICT}"}, 1),
    "saved by Notepad": ({"shapelint.toml": f"\ufeff{STRICT}".replace("\n", "\r\n")}, 1),
    "own file wins": ({"shapelint.toml": "", "pyproject.toml": f"[tool.shapelint]\n{STRICT}"}, 0),
    "nearest wins": ({"shapelint.toml": STRICT, "nets/shapelint.toml": ""}, 0),
    "past another tool's pyproject": (
        {
            "shapelint.toml": STRICT,
            "nets/pyproject.toml": "[project]\ndependencies = ['shapelint']",
        },
        1,
    ),
}


@pytest.mark.parametrize(("files", "status"), PLACES.values(), ids=PLACES)
def test_found_from_the_working_folder_upward(files, status, monkeypatch):
    write(files)
    monkeypatch.chdir("nets")
    assert run("warned.yaml").status == status


def test_flags_win():
    write({"shapelint.toml": f'{STRICT}ignore = ["flatten-size"]'})
    assert run("nets/warned.yaml", "--fail-on", "error").status == 0
    assert run("old/broken.yaml").status == 0
    assert run("old/broken.yaml", "--select", "flatten-size").status == 1


def test_severity():
    write({"shapelint.toml": 'severity = { dropped-input = "error", flatten-size = "note" }'})
    assert run("nets/warned.yaml").status == 1
    status, out, _ = run("old/broken.yaml")
    assert status == 0
    assert "1 note" in out
    assert "ignored" not in out


def test_exclude_holds_for_a_search_and_for_the_hook_but_not_for_a_person(monkeypatch):
    write({"shapelint.toml": 'exclude = ["./old/**", "nets\\\\dyn*"]'})
    assert checked_paths(".") == ["nets/warned.yaml"]
    assert checked_paths("--skip-non-models", "old/broken.yaml") == []
    assert checked_paths("old/broken.yaml") == ["old/broken.yaml"]
    assert checked_paths("old") == ["old/broken.yaml"]
    monkeypatch.chdir("nets")
    assert checked_paths("..") == ["../nets/warned.yaml"]


def test_ignore_by_model_and_node():
    table = '[[models]]\npath = "nets/w*.yaml"\nignore = ["dropped-input:stem/*"]'
    write({"shapelint.toml": table, "other.yaml": WARNED})
    assert found("nets/warned.yaml") == [("dropped-input", "head/pool")]
    assert len(found("other.yaml")) == 2


def test_sizes_by_model():
    table = (
        '[[models]]\npath = "dynamic.yaml"\ninput = {image = [1, 1, "S", "S"]}\ndim = {S = "2..8"}'
    )
    write({"shapelint.toml": table})
    assert found("nets/dynamic.yaml") == [("window-too-large", "conv")]
    assert found("nets/dynamic.yaml", "--dim", "S=8") == []
    assert run("nets/dynamic.yaml", "--input", "1,1,8,8").status == 0
    assert run("shapes", "nets/dynamic.yaml", "--format=json").json["inputs"] == {
        "image": [1, 1, "S", "S"]
    }


def test_a_configured_size_that_the_model_lacks_is_an_error():
    write({"shapelint.toml": '[[models]]\npath = "*.yaml"\ndim = {H = 8}', "m.yaml": CLEAN})
    status, _, err = run("m.yaml", "nets/dynamic.yaml")
    assert status == 2
    assert err.startswith("error: m.yaml: the model has no dynamic size H")


MISTAKES = {
    "key": ('fail_on = "note"', "shapelint.toml: unknown key 'fail_on'; did you mean 'fail-on'?"),
    "model's key": (
        '[[models]]\npath = "a"\ninputs = [1]',
        "models: unknown key 'inputs'; did you",
    ),
    "no path": ("[[models]]\ninput = [1]", "needs a path"),
    "single brackets": ('[models]\npath = "a"', "double brackets"),
    "severity": ('fail-on = "warn"', "fail-on: 'warn' is no severity; did you mean 'warning'?"),
    "rule": ('severity = { same-strid = "note" }', "did you mean 'same-stride'?"),
    "rule of another model": (
        '[[models]]\npath = "a"\nignore = ["drop-input:x"]',
        "'dropped-input'",
    ),
    "type": ("exclude = [1]", "exclude: expected a string, not 1"),
    "coverage": ("min-coverage = true", "from 0 to 100"),
    "size": ('[[models]]\npath = "a"\ndim = { H = 1.5 }', "models: dim: '1.5' is not a size"),
    "syntax": ("fail-on = ", "shapelint.toml: Invalid value"),
    "encoding": (b"\xff\xfe", "shapelint.toml: 'utf-8' codec"),
}


@pytest.mark.parametrize(("text", "cause"), MISTAKES.values(), ids=MISTAKES)
def test_a_mistake_stops_the_run(text, cause):
    write({"shapelint.toml": text})
    status, out, err = run("nets")
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err
