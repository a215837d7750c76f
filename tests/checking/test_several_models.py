"""Files with several models or none, through formats that one registration adds."""

import json
from pathlib import Path
from xml.etree import ElementTree

import pytest

import shapelint
from shapelint.checking.checker import Checker
from shapelint.checking.run import check_targets
from shapelint.checking.settings import Settings
from shapelint.checking.targets import Target
from shapelint.errors import LoadError
from shapelint.graph import Graph, Input, Node, Origin
from shapelint.input_spec import InputSpec
from shapelint.loaders import registry
from shapelint.reporters import text
from shapelint.reporters.style import Styler
from shapelint.source import SourceFile, Span
from tests.support.cli import checked_paths, found, run, write
from tests.support.samples import BROKEN

LIBRARY = "def join(a, b):\n\treturn «a» + b  # x[:, ::2]\n"
CALL = Span("lib.py", 2, 9, 2, 16)


def load_toy(source, options):
    """A line is a model: its name, an operator, and the widths of its two inputs."""
    graphs = []
    for line in source.read().decode().splitlines()[1:]:
        if line == "damaged":
            raise LoadError("it is damaged")
        name, op, *widths = line.split()
        inputs = [Input(f"x{i}", ("N", int(width))) for i, width in enumerate(widths)]
        origin = Origin()
        if source.path.endswith(".py"):
            origin = Origin(line=2, call=CALL, definition=Span(source.path, 1, 3, 1, 6))
        node = Node("join", op, ("x0", "x1"), ("y",), origin=origin)
        graphs.append(Graph(inputs, [node], ["y"], name=name))
    return graphs


@pytest.fixture(autouse=True)
def loads(project, monkeypatch):
    """The options of each load. The toy format stands in for Python source too."""
    seen = []

    def load(source, options):
        seen.append(options)
        return load_toy(source, options)

    toy = registry.Format("toy", (".toy", ".py"), registry.opens_with(b"# toy"), load, 1 << 20)
    formats = list(registry.FORMATS)
    registry.FORMATS[:] = [toy, *(each for each in formats if ".py" not in each.suffixes)]
    write({"two.toy": "# toy\ngood Add 4 4\nbad Add 4 5", "none.toy": "# toy", "lib.py": LIBRARY})
    yield seen
    registry.FORMATS[:] = formats


def test_every_model_of_a_file_is_checked():
    assert found("two.toy") == [("merge-mismatch", "bad/join")]
    assert run("two.toy").out.splitlines()[-1].startswith("failed: 1 error in two.toy; ")
    assert checked_paths(".") == ["two.toy"]


def test_a_file_without_models():
    assert run("none.toy") == (0, "no models found\n", "warning: none.toy holds no model\n")
    assert run("none.toy", "--min-coverage=1").status == 1
    assert run("shapes", "none.toy") == (2, "", "error: none.toy: holds no model\n")


@pytest.mark.parametrize("command", ["check", "shapes", "sizes", "report"])
def test_choosing_one(command):
    assert run(command, "two.toy::good").status == 0
    assert run(command, "two.toy", "--model", "good").status == 0
    cause = "holds no model 'ugly'; choose with --model from good, bad"
    assert run(command, "two.toy::ugly") == (2, "", f"error: two.toy: {cause}\n")


def test_an_input_is_for_the_models_that_it_fits():
    write({"m.toy": "# toy\npair Add 4 4\ntriple Add 4 4 4"})
    assert run("m.toy", "--input", "x2=1,4").status == 0
    assert "triple was taken" in run("shapes", "m.toy", "--input", "x2=1,4").err
    assert run("m.toy", "--input", "x2=1,4,4").status == 2


def test_a_command_that_shows_one_model_says_which(scripts):
    status, _, err = run("shapes", "two.toy")
    assert (status, "good was taken; choose with --model from good, bad" in err) == (0, True)
    assert (
        run("shapes", "a.py").err == "error: a.py: holds 2 models; choose with --model from A, B\n"
    )
    assert run("shapes", "two.toy::good", "--format=json").json["outputs"] == [["N", 4]]
    assert run("diff", "two.toy::good", "two.toy", "--model=good").status == 0
    assert run("diff", "two.toy::good", "two.toy::bad").status == 1


def test_wrong_ways_to_choose():
    assert "leave out --model" in run("two.toy::good", "--model=bad").err
    assert "name is empty" in run("two.toy::").err
    assert "is a folder" in run(".", "--model=good").err


def test_a_file_whose_name_holds_two_colons():
    write({"a::b.yaml": BROKEN})
    assert run("a::b.yaml").status == 1


def test_the_api():
    assert shapelint.check("two.toy::good").shapes["y"] == ("N", 4)
    report = shapelint.check("two.toy")
    assert (report.passed, report.shapes["good/y"]) == (False, ("N", 4))
    with pytest.raises(shapelint.LoadError, match="holds no model"):
        shapelint.check("none.toy")


def test_a_table_for_one_model():
    write({"shapelint.toml": '[[models]]\npath = "*.toy"\nmodel = "bad"\ninput.x1 = ["N", 4]'})
    assert run("two.toy").status == 0


def test_one_model_does_not_hide_the_coverage_of_another():
    write({"m.toy": "# toy\n" + "known Add 4 4\n" * 9 + "odd Mystery 4 4"})
    assert "0 of 1 tensors of odd got a shape" in run("m.toy", "--min-coverage=50").out


def test_checking_one_model_keeps_the_baseline_of_the_others():
    run("two.toy", "--write-baseline=base.json")
    assert run("two.toy::good", "--write-baseline=base.json").err == ""
    assert run("two.toy", "--baseline=base.json").status == 0
    assert run("two.toy::bad", "--baseline=base.json").status == 0


def test_bytes_that_are_not_on_disk():
    result = Checker(Settings()).check_file(Target(SourceFile("new.yaml", BROKEN.encode())))
    assert [each.rule for each in result.findings] == ["flatten-size"]


def test_what_a_loader_of_source_is_told(loads):
    table = 'path = "net.py"\nmodel = "Net(8)"\ninput = [1, 4]\nsame-shape = ["Gate"]'
    write({"shapelint.toml": f'python-path = ["src"]\n[[models]]\n{table}', "vendor/x": ""})
    write({"net.py": "# toy\nNet Add 4 4"})
    assert run("net.py").status == 0
    assert run("net.py::Other()", "--python-path=vendor", "--input=x=2,4").status == 0
    assert [each[:5] for each in loads] == [
        (InputSpec({None: (1, 4)}), "Net(8)", (str(Path.cwd() / "src"),), True, ("Gate",)),
        (InputSpec({"x": (2, 4)}), "Other()", ("vendor",), True, ()),
    ]


def test_source_that_a_search_finds_is_not_failed_for_what_is_unchecked():
    write(
        {
            "src/unknown.py": "# toy: import torch\nNet Mystery 4 4",
            "src/damaged.py": "# toy: import torch\ndamaged",
        }
    )
    strict = ["--fail-on=note"]
    status, out, err = run("src", *strict)
    assert (status, err, "not checked: it is damaged" in out) == (0, "", True)
    assert "left unchecked" in out
    assert (run("src/unknown.py", *strict).status, run("src/damaged.py").status) == (1, 2)
    assert run("src", "--min-coverage=100").status == 1


@pytest.fixture
def scripts():
    write({"a.py": "# toy\nA Add 4 5\nB Add 4 5", "b.py": "# toy\nC Add 4 5"})


def test_a_finding_that_several_models_reach_is_reported_once(scripts):
    assert found("a.py", "b.py") == [("merge-mismatch", "join")]
    run("a.py", "b.py", "--write-baseline=base.json")
    assert run("b.py", "--baseline=base.json").status == 0


def test_text_shows_the_source(scripts):
    assert run("b.py").out.splitlines()[1:7] == [
        "  --> lib.py:2:9, from b.py",
        " 2 |  return «a» + b  # x[:, ::2]",
        "   |         ^^^^^^^",
        "  --> b.py:1:3",
        " 1 |  # toy",
        "   |    --- join is defined here",
    ]


def test_the_source_of_a_buffer_is_the_buffers():
    buffer = Target(SourceFile("unsaved.py", b"# toy!\nC Add 4 5"))
    assert " 1 |  # toy!" in text.render(check_targets([buffer], Settings(), InputSpec()), Styler())


def test_a_notebook_is_shown_by_cell_and_line(scripts, monkeypatch):
    write({"n.ipynb": json.dumps({"cells": [{"source": []}, {"source": ["x = 1\n", "a + b"]}]})})
    monkeypatch.setitem(globals(), "CALL", Span("n.ipynb", 2, 1, 2, 6, cell=2))
    assert "n.ipynb:cell 2:2:1, from b.py\n 2 |  a + b\n   |  ^^^^^\n" in run("b.py").out
    assert "file=n.ipynb,line=1,endLine=1,col=52," in run("b.py", "--format=github").out
    assert "cell 2, line 2: join" in run("b.py", "--format=github").out


def test_every_format_points_at_the_span(scripts):
    (finding,) = run("b.py", "--format=json").json["files"][0]["findings"]
    assert [finding[key] for key in ("file", "cell", "line", "column")] == ["lib.py", None, 2, 9]
    assert [(each["file"], each["line"]) for each in finding["related"]] == [("b.py", 1)]
    assert "file=lib.py,line=2,endLine=2,col=9,endColumn=15," in run("b.py", "--format=github").out
    (result,) = run("b.py", "--format=sarif").json["runs"][0]["results"]
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "lib.py"},
        "region": {"startLine": 2, "startColumn": 9, "endLine": 2, "endColumn": 16},
    }
    assert result["relatedLocations"][0]["message"]["text"] == "join is defined here"
    (entry,) = run("b.py", "--format=gitlab").json
    assert entry["location"] == {"path": "lib.py", "lines": {"begin": 2}}
    case = ElementTree.fromstring(run("b.py", "--format=junit").out).find(".//testcase")
    assert (case.get("file"), case.get("line")) == ("lib.py", "2")


def test_json_holds_the_suggested_changes():
    write({"m.yaml": BROKEN})
    (finding,) = run("m.yaml", "--format=json").json["files"][0]["findings"]
    (change,) = finding["suggestions"][0]["changes"]
    assert (change["node"], change["setting"], change["value"]) == ("fc", "in_features", 144)
    assert change["span"]["line"] == 6
