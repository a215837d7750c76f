"""A pass means "checked, and fine": whatever was left out is said."""

import subprocess

import pytest

from tests.support.cli import checked_paths, run, write
from tests.support.samples import BROKEN, CLEAN, DYNAMIC, onnx_bytes

pytestmark = pytest.mark.usefixtures("project")
MODEL = onnx_bytes("Relu")


def test_a_named_folder_whose_models_are_all_ignored_is_checked():
    write({".gitignore": "*.onnx\nold/", "export/a.onnx": MODEL, "export/old/b.onnx": MODEL})
    write({"export/site.yaml": "layers: [base, roads]\nzoom: 3"})
    assert checked_paths("export") == ["export/a.onnx", "export/old/b.onnx"]


def test_ignored_models_are_counted_and_can_be_taken():
    write({".gitignore": "*.onnx\nold/", "a.onnx": MODEL, "old/b.yaml": BROKEN})
    assert run(".").out.startswith("no models found; 1 file and 1 folder skipped by .gitignore")
    assert "skipped: a.onnx (.gitignore)" in run(".", "-v").out
    assert run(".", "--format=json").json["skipped"]["ignored"] == ["a.onnx", "old/"]
    assert checked_paths(".", "--no-respect-gitignore") == ["a.onnx", "old/b.yaml"]


def test_a_folder_with_a_model_that_is_not_ignored_keeps_its_ignores():
    write({".gitignore": "*.onnx", "nets/a.onnx": MODEL, "nets/b.yaml": CLEAN})
    assert checked_paths("nets") == ["nets/b.yaml"]
    assert "1 file skipped by .gitignore" in run("nets").out


def test_tracked_files_are_always_checked():
    write({".gitignore": "*.onnx\nout/", "shapelint.toml": 'exclude = ["c.onnx"]'})
    write(dict.fromkeys(["a.onnx", "loose.onnx", "out/b.onnx", "out/c.onnx"], MODEL))
    subprocess.run(["git", "init", "-q"], check=True)
    subprocess.run(["git", "add", "-f", "a.onnx", "out"], check=True)
    assert checked_paths(".") == ["a.onnx", "out/b.onnx"]
    assert "1 file and 1 folder skipped" in run(".").out


def test_excluded_models_are_counted():
    write({"shapelint.toml": 'exclude = ["b.yaml"]', "a.yaml": CLEAN, "b.yaml": BROKEN})
    assert run(".").out.endswith("; 1 file skipped by exclude\n")


@pytest.mark.parametrize("output", ["text", "github", "sarif", "junit"])
def test_no_models_is_too_little_coverage(output):
    assert run(".", f"--format={output}").status == 0
    status, out, _ = run(".", "--min-coverage=50", f"--format={output}")
    assert (status, "no models found, though" in out) == (1, True)


def test_a_commit_without_models_passes_the_hook_all_the_same():
    write({"package.json": "{}"})
    assert run("package.json", "--skip-non-models", "--min-coverage=50") == (0, "", "")


UNREAD = {
    "a hyphen": ("pyproject.toml", "[tool.shape-lint]", "[tool.shape-lint] is not read"),
    "an underscore": ("pyproject.toml", "[[tool.shape_lint.models]]", "[tool.shape_lint] is not"),
    "a dot": (".shapelint.toml", "", ".shapelint.toml is not read; name it shapelint.toml"),
    "no match": ("shapelint.toml", '[[models]]\npath = "nest/*"', "for nest/* matches no file"),
}


@pytest.mark.parametrize(("name", "content", "warning"), UNREAD.values(), ids=UNREAD)
def test_settings_that_do_nothing_are_named(name, content, warning):
    write({name: content, "nets/m.yaml": CLEAN})
    status, _, err = run("nets")
    assert (status, err.startswith("warning: "), warning in err) == (0, True, True)


def test_a_table_for_a_file_outside_this_run_is_fine():
    write({"shapelint.toml": '[[models]]\npath = "nets/*"', "nets/m.yaml": CLEAN, "a.yaml": CLEAN})
    assert run("a.yaml").err == ""


def test_an_undecided_promise_is_never_shown_as_kept():
    write({"m.onnx": onnx_bytes("MyOp"), "m.yaml": DYNAMIC})
    promise = "m.onnx", "--dim", "N=1..8"
    assert "the promise about N is undecided" in run(*promise, "--ignore=restricted-size").out
    assert run(*promise, "--format=json").json["files"][0]["undecided"] == ["N"]
    assert "the promise about N is undecided at n0" in run("sizes", *promise).out
    assert "undecided there" in run("sizes", "m.onnx", "--dim", "N=2").out
    verdicts = [run("sizes", "m.yaml", f"--dim=H={n}..9", "--format=json") for n in (3, 2)]
    assert [each.json["promise"] for each in verdicts] == ["kept", "broken"]


GROUPED = {
    "flag": (["--input", "8, 2,048"], ""),
    "dim": (["--dim", "N=2,048"], ""),
    "list": ([], '[[models]]\npath = "*"\ninput = [8, 2,048]'),
    "string": ([], '[[models]]\npath = "*"\ninput = "8,2,048"'),
}


@pytest.mark.parametrize(("flags", "settings"), GROUPED.values(), ids=GROUPED)
def test_a_thousands_separator_is_refused(flags, settings):
    write({"m.onnx": MODEL, "shapelint.toml": settings})
    status, _, err = run("m.onnx", *flags)
    assert (status, "2,048 reads as separate sizes; write 2048" in err) == (2, True)
