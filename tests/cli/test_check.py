import json

import pytest

from shapelint import __version__
from tests.support.cli import found, run, write
from tests.support.samples import BROKEN, CLEAN, DYNAMIC, KERAS, WARNED, onnx_bytes


@pytest.fixture(autouse=True)
def models(project):
    write(
        {
            "clean.yaml": CLEAN,
            "broken.yaml": BROKEN,
            "warned.yaml": WARNED,
            "dynamic.yaml": DYNAMIC,
            "keras.json": json.dumps(KERAS),
            "half.onnx": onnx_bytes("Relu", "MyOp"),
        }
    )


STATUSES = {
    "clean": ("clean.yaml keras.json", 0),
    "check spelled out": ("check clean.yaml", 0),
    "options first": ("--fail-on error clean.yaml", 0),
    "error": ("clean.yaml broken.yaml", 1),
    "warning": ("warned.yaml", 0),
    "strict": ("warned.yaml --fail-on warning", 1),
    "stricter": ("warned.yaml --fail-on note", 1),
    "ignored": ("broken.yaml --ignore same-stride,flatten-size", 0),
    "ignored elsewhere": ("broken.yaml --ignore flatten-size:other*", 1),
    "unselected": ("broken.yaml --select same-stride", 0),
    "selected": ("broken.yaml --select same-stride --select flatten-size", 1),
    "coverage met": ("half.onnx --min-coverage 50", 0),
    "coverage missed": ("half.onnx --min-coverage 50.1", 1),
    "coverage is per model": ("half.onnx clean.yaml --min-coverage 60", 1),
    "unreadable outranks an error": ("broken.yaml gone.onnx", 2),
    "input that fits": ("clean.yaml --input 2,1,8,8", 0),
    "input that does not": ("clean.yaml --input 2,1,9,9", 1),
    "promise kept": ("dynamic.yaml --dim H=3..9", 0),
    "promise broken": ("dynamic.yaml --dim H=2,8", 1),
    "vast promise": ("dynamic.yaml --dim H=3..1000000000000", 0),
}


@pytest.mark.parametrize(("arguments", "status"), STATUSES.values(), ids=STATUSES)
def test_exit_status(arguments, status):
    assert run(*arguments.split()).status == status


MISUSES = {
    "unknown rule": ("clean.yaml --select flaten-size", "did you mean 'flatten-size'?"),
    "unknown ignored rule": ("clean.yaml --ignore zzz", "`shapelint rules` lists them"),
    "empty selection": ("clean.yaml --select ,", "no rule is selected"),
    "unknown option": ("clean.yaml --fail-in note", "--fail-on"),
    "no path": ("check", "PATH"),
    "coverage beyond 100": ("clean.yaml --min-coverage 101", "from 0 to 100"),
    "coverage not a number": ("clean.yaml --min-coverage nan", "from 0 to 100"),
    "bad shape": ("clean.yaml --input 1,3.5", "--input: '3.5' is neither"),
    "two shapes": ("clean.yaml --input 1,2 --input 3,4", "twice without a name"),
    "two sizes": ("dynamic.yaml --dim H=4 --dim H=5", "twice for H"),
    "wrong rank": ("clean.yaml --input 1,8,8", "clean.yaml: input has 4 axes"),
    "wrong name": ("dynamic.yaml --input img=1,1,8,8", "its inputs are image"),
    "wrong symbol": ("dynamic.yaml --dim Q=4", "no dynamic size Q"),
    "unknown manual": ("rules same-strides", "did you mean 'same-stride'?"),
    "shapes of a folder": ("shapes .", ".: this is a folder"),
    "shapes of nothing": ("shapes gone.onnx", "gone.onnx: no such file"),
}


@pytest.mark.parametrize(("arguments", "cause"), MISUSES.values(), ids=MISUSES)
def test_misuse_gets_one_line(arguments, cause):
    status, out, err = run(*arguments.split())
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err


def test_json_report():
    result = run("broken.yaml", "gone.onnx", "half.onnx", "--format", "json")
    broken, gone, half = result.json["files"]
    (finding,) = broken["findings"]
    assert result.json["version"] == 1
    assert (broken["path"], broken["error"]) == ("broken.yaml", None)
    assert [finding[key] for key in ("rule", "severity", "node", "line")] == [
        "flatten-size",
        "error",
        "fc",
        6,
    ]
    assert "144" in finding["help"]
    assert (gone["error"], gone["findings"]) == ("no such file or directory", [])
    assert half["tensors"] == {"total": 2, "known": 1}
    assert half["findings"][0]["line"] is None
    assert result.err == "error: gone.onnx: no such file or directory\n"


def test_a_flag_applies_to_the_models_that_have_its_name():
    both = ("clean.yaml", "dynamic.yaml")
    assert found(*both, "--dim", "H=2") == [("window-too-large", "conv")]
    assert found(*both, "--input", "image=1,1,2,2") == [("window-too-large", "conv")]


@pytest.mark.parametrize("flag", ["--dim Q=2", "--input img=1,1,8,8"])
def test_a_flag_that_fits_none_of_several_models_is_misuse(flag):
    status, _, err = run("clean.yaml", "dynamic.yaml", *flag.split())
    assert (status, err) == (
        2,
        f"error: {flag.split('=')[0]} names nothing in any of these models\n",
    )


SUMMARIES = {
    "clean": ("clean.yaml", "passed: no findings in clean.yaml; 3 of 3 tensors checked"),
    "unknown operator": (
        "half.onnx",
        "passed: 1 warning in half.onnx; 1 of 2 tensors left unchecked",
    ),
    "ignored warning": ("half.onnx --ignore unknown-op", "1 of 2 tensors left unchecked"),
    "ignored error": ("broken.yaml --ignore flatten-size", "; 1 error ignored"),
    "error ignored at its node": ("broken.yaml --ignore flatten-size:fc", "; 1 error ignored"),
    "unselected error": ("broken.yaml --select same-stride", "; 1 error ignored"),
    "unreadable": ("clean.yaml gone.onnx", "; 1 file could not be checked"),
}


@pytest.mark.parametrize(("arguments", "ending"), SUMMARIES.values(), ids=SUMMARIES)
def test_summary_says_what_was_left_out(arguments, ending):
    assert run(*arguments.split()).out.endswith(f"{ending}\n")


@pytest.mark.parametrize("command", ["check", "shapes"])
def test_an_internal_error_is_no_pass(command, monkeypatch):
    monkeypatch.setattr("shapelint.loaders.identify", lambda *_: {}["oops"])
    status, out, err = run(command, "clean.yaml")
    assert (status, out) == (2, "")
    assert err.startswith("error: clean.yaml: internal error at test_check.py:")
    assert err.endswith("a bug in shapelint: KeyError: 'oops'\n")


def test_an_internal_error_in_a_reporter_is_no_pass(monkeypatch):
    monkeypatch.setattr("shapelint.reporters.text.render", lambda *_: 1 / 0)
    status, _, err = run("clean.yaml")
    assert status == 2
    assert "internal error" in err


def test_a_chain_of_100_000_nodes():
    write({"long.onnx": onnx_bytes(*["Relu"] * 100_000)})
    assert run("long.onnx").out.endswith("100,000 of 100,000 tensors checked\n")


def test_shapes_as_json():
    assert run("shapes", "dynamic.yaml", "--dim", "W=8", "--format", "json").json == {
        "version": 1,
        "inputs": {"image": ["N", 1, "H", 8]},
        "nodes": [
            {
                "name": "conv",
                "op": "Conv2d",
                "outputs": [{"name": "conv", "shape": ["N", 4, "H - 2", 6]}],
                "pads": [[0, 0], [0, 0]],
            }
        ],
        "modules": {},
        "outputs": [["N", 4, "H - 2", 6]],
    }


def test_shapes_passes_whenever_the_file_can_be_read():
    assert run("shapes", "broken.yaml").status == 0
    nodes = run("shapes", "half.onnx", "--format", "json").json["nodes"]
    assert [node["outputs"][0]["shape"] for node in nodes] == [["N", 4], None]


def test_rules_are_listed_and_explained():
    rules = {rule["name"]: rule for rule in run("rules", "--format", "json").json["rules"]}
    rule = rules["flatten-size"]
    assert rule["severity"] == "error"
    assert [line.split()[0] for line in run("rules").out.splitlines()[:-2]] == list(rules)
    assert run("rules", "flatten-size", "--format", "json").json["rules"] == [rule]
    manual = run("rules", "flatten-size").out
    assert manual.startswith("flatten-size (error)\n")
    assert rule["summary"] in " ".join(manual.split())
    assert "```" not in manual


def test_version_and_help():
    assert run("--version") == (0, f"shapelint {__version__}\n", "")
    listed = {line.split()[0] for line in run("--help").out.split("Commands:\n")[1].splitlines()}
    assert listed == {
        "check",
        "init",
        "shapes",
        "sizes",
        "diff",
        "pad",
        "report",
        "rules",
        "server",
    }
    assert run().status == 2


def test_a_misspelt_rule_in_a_spec_is_refused():
    write({"s.yaml": "framework: keras\ninput: [1, 4]\nlayers:\n- {type: ELU, ignore: [frozen]}"})
    status, _, err = run("s.yaml")
    assert status == 2
    assert "s.yaml:4: there is no rule 'frozen'; did you mean 'frozen-dim'?" in err
