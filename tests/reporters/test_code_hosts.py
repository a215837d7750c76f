import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tests.support.cli import run, write
from tests.support.samples import BROKEN, CLEAN, WARNED, onnx_bytes, onnx_chain

EVERYTHING = ("broken.yaml", "warned.yaml", "clean.yaml", "my op.onnx", "gone.onnx")
HOSTILE = 'x\n::error::<a href="&">\x1b[2J\x00##[group]%0A[click](here)'


@pytest.fixture(autouse=True)
def in_a_subfolder(project, monkeypatch):
    (project / "nets").mkdir()
    monkeypatch.chdir("nets")
    write({"broken.yaml": BROKEN, "warned.yaml": WARNED, "clean.yaml": CLEAN})
    write({"my op.onnx": onnx_bytes("Relu", "MyOp")})


def sarif(*arguments):
    report = run(*arguments, "--format=sarif").json
    assert report["version"] == "2.1.0"
    return report["runs"][0]


def place_of(entry):
    location = entry["locations"][0]["physicalLocation"]
    return location["artifactLocation"]["uri"], location["region"]["startLine"]


def test_sarif():
    report = sarif(*EVERYTHING)
    results, rules = report["results"], report["tool"]["driver"]["rules"]
    assert [(each["ruleId"], each["level"], *place_of(each)) for each in results] == [
        ("flatten-size", "error", "nets/broken.yaml", 6),
        ("dropped-input", "warning", "nets/warned.yaml", 4),
        ("dropped-input", "warning", "nets/warned.yaml", 5),
        ("unknown-op", "warning", "nets/my%20op.onnx", 1),
    ]
    assert "n1" in results[-1]["message"]["text"]
    assert [rules[each["ruleIndex"]]["id"] for each in results] == [r["ruleId"] for r in results]
    assert all(rule["help"]["text"] and rule["shortDescription"]["text"] for rule in rules)
    (invocation,) = report["invocations"]
    assert not invocation["executionSuccessful"]
    assert [*map(place_of, invocation["toolExecutionNotifications"])] == [("nets/gone.onnx", 1)]


def test_a_fingerprint_is_its_nodes_own_and_survives_moved_lines():
    def fingerprints():
        results = sarif("warned.yaml")["results"]
        return {each["partialFingerprints"]["shapelint/v1"] for each in results}

    before = fingerprints()
    write({"warned.yaml": "# moved\n" + WARNED.replace("11", "15")})
    assert fingerprints() == before
    assert len(before) == 2


def test_github():
    *commands, summary = run(*EVERYTHING, "--format=github").out.splitlines()
    assert [re.sub(r"endLine=.*,", "", each.split("::")[1]) for each in commands] == [
        "error file=nets/broken.yaml,line=6,title=shapelint (flatten-size)",
        "error file=nets/gone.onnx,line=1,title=shapelint (not-checked)",
        "warning file=nets/warned.yaml,line=4,title=shapelint (dropped-input)",
        "warning file=nets/warned.yaml,line=5,title=shapelint (dropped-input)",
        "warning file=nets/my op.onnx,line=1,title=shapelint (unknown-op)",
    ]
    assert "%0Ahelp: " in commands[0]
    assert summary.startswith("incomplete: 1 error, 3 warnings in 4 models")


def test_a_path_adds_no_property_to_a_workflow_command():
    write({"a,line=9%.yaml": BROKEN})
    assert "file=nets/a%2Cline=9%25.yaml,line=6," in run("a,line=9%.yaml", "--format=github").out


def test_gitlab():
    issues = run(*EVERYTHING, "--format=gitlab").json
    assert [each["severity"] for each in issues] == ["critical", *["minor"] * 3, "critical"]
    assert issues[0]["check_name"] == "flatten-size"
    assert issues[0]["location"] == {"path": "nets/broken.yaml", "lines": {"begin": 6}}
    assert len({each["fingerprint"] for each in issues}) == 5


@pytest.mark.parametrize(("fail_on", "counts"), [("error", "511"), ("warning", "641")])
def test_junit_fails_what_fails_the_run(fail_on, counts):
    root = ElementTree.fromstring(run(*EVERYTHING, "--format=junit", "--fail-on", fail_on).out)
    assert [root.get(count) for count in ("tests", "failures", "errors")] == list(counts)
    assert root.find("testsuite/testcase[failure]").get("name") == "flatten-size at fc"


FORMATS = ["text", "json", "sarif", "github", "gitlab", "junit"]


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_shows_too_little_coverage(name):
    status, out, _ = run("my op.onnx", "--min-coverage=100", "--format", name)
    assert status == 1
    assert ('"meets_coverage": false' if name == "json" else "min-coverage") in out


@pytest.mark.parametrize("name", FORMATS)
def test_a_hostile_name_stays_text(name):
    model = onnx_chain("MyOp")
    model.graph.node[0].name = HOSTILE
    write({"m.onnx": model.SerializeToString()})
    status, out, _ = run("m.onnx", "--format", name, "--verbose", "--fail-on=warning")
    commands = [line for line in out.splitlines() if line.lstrip().startswith("::")]
    assert status == 1
    assert len(commands) == (name == "github")
    assert "click" in out
    assert not any(danger in out for danger in ("\x1b", "\x00", "##["))
    if name == "junit":
        assert '<a href="&">' in ElementTree.fromstring(out).find(".//failure").get("message")


def test_sarif_doubles_braces():
    write({"m.yaml": BROKEN.replace("name: fc", 'name: "fc{0}"')})
    assert sarif("m.yaml")["results"][0]["message"]["text"].startswith("fc{{0}} expects")


def test_github_hashes_the_line_itself_unless_findings_share_it():
    write({"two.onnx": onnx_bytes("MyOp", "MyOp")})
    results = sarif("broken.yaml", "two.onnx")["results"]
    text, *binary = (each["partialFingerprints"].get("primaryLocationLineHash") for each in results)
    assert (text, len(set(binary) - {None})) == (None, 2)


def test_the_job_summary_gets_every_finding(monkeypatch):
    write({"many.onnx": onnx_bytes(*["MyOp"] * 12), "summary.md": "earlier\n"})
    write({"m.yaml": BROKEN.replace("name: fc", 'name: "<b>|[x](y)"')})
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", "summary.md")
    assert run("many.onnx", "m.yaml", "--format=github").out.startswith("::error ")
    lines = Path("summary.md").read_text(encoding="utf-8").splitlines()
    assert (lines[0], sum("| unknown-op |" in line for line in lines)) == ("earlier", 12)
    assert lines[8].startswith(r"| error | nets/m.yaml:6 | flatten-size | \<b\>\|\[x\](y) expects")


def test_the_job_summary_stays_within_its_limit(monkeypatch):
    write({"summary.md": "x" * 999_990})
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", "summary.md")
    run("warned.yaml", "--format=github")
    assert Path("summary.md").read_text().endswith("and 2 more, which the log lists\n")


def test_a_job_summary_that_cannot_be_written_changes_no_verdict(monkeypatch):
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", "gone/summary.md")
    status, _, err = run("clean.yaml", "--format=github")
    assert (status, "was not written" in err) == (0, True)
