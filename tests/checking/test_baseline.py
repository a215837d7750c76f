import errno
import json
from pathlib import Path

import pytest

from tests.support.cli import found, run, write
from tests.support.samples import BROKEN, CLEAN, WARNED


@pytest.fixture(autouse=True)
def accepted(project):
    write({"nets/broken.yaml": BROKEN, "nets/warned.yaml": WARNED})
    assert run("nets", "--write-baseline", "base.json").status == 0


def entries():
    return [tuple(each.values()) for each in json.loads(Path("base.json").read_text())["accepted"]]


def test_the_file_is_versioned_and_has_an_entry_a_line():
    assert Path("base.json").read_text() == (
        '{"shapelint-baseline": 1, "accepted": [\n'
        '  {"path": "nets/broken.yaml", "rule": "flatten-size", "node": "fc"},\n'
        '  {"path": "nets/warned.yaml", "rule": "dropped-input", "node": "head/pool"},\n'
        '  {"path": "nets/warned.yaml", "rule": "dropped-input", "node": "stem/pool"}\n'
        "]}\n"
    )


def test_accepted_findings_pass_and_are_counted():
    status, out, _ = run(".", "--baseline", "base.json", "--fail-on", "note")
    assert status == 0
    assert out.endswith("; 1 error, 2 warnings accepted by the baseline\n")


def test_it_survives_moved_lines_but_takes_no_other_node_or_file():
    write({"nets/broken.yaml": f"# moved\n{BROKEN}", "nets/copy.yaml": BROKEN})
    write({"nets/warned.yaml": WARNED.replace("head", "tail")})
    assert found("nets", "--baseline", "base.json") == [
        ("flatten-size", "fc"),
        ("dropped-input", "tail/pool"),
    ]


def test_it_holds_from_any_folder_and_from_the_configuration(project, monkeypatch):
    write({"shapelint.toml": 'baseline = "base.json"'})
    monkeypatch.chdir("nets")
    assert run("broken.yaml").status == run(project / "nets/broken.yaml").status == 0


def test_writing_again_replaces_only_what_was_checked():
    write({"nets/broken.yaml": CLEAN})
    run("nets/broken.yaml", "--write-baseline", "base.json")
    assert [path for path, _, _ in entries()] == ["nets/warned.yaml"] * 2
    run("nets", "--select", "flatten-size", "--write-baseline", "base.json")
    assert len(entries()) == 2
    write({"nets/warned.yaml": WARNED + "  - {"})
    assert run("nets", "--write-baseline", "base.json").status == 2
    assert len(entries()) == 2
    Path("nets/warned.yaml").unlink()
    run("nets", "--write-baseline", "base.json")
    assert entries() == []


NOT_BASELINES = {
    "a model": BROKEN,
    "other JSON": '{"version": 1}',
    "a list": "[]",
    "a wrong entry": '{"shapelint-baseline": 1, "accepted": [{"path": 1}]}',
    "a later version": '{"shapelint-baseline": 2}',
}


@pytest.mark.parametrize("content", NOT_BASELINES.values(), ids=NOT_BASELINES)
@pytest.mark.parametrize("flag", ["--baseline", "--write-baseline"])
def test_anything_else_is_refused_and_left_alone(flag, content):
    write({"other": content})
    status, _, err = run("nets", flag, "other")
    assert (status, Path("other").read_text()) == (2, content)
    assert err.startswith("error: other:")


@pytest.mark.parametrize("flag", ["--baseline", "--write-baseline"])
def test_a_missing_folder(flag):
    status, _, err = run("nets", flag, "no/base.json")
    assert (status, err) == (2, f"error: {Path('no/base.json')}: no such file or directory\n")


def test_stale_entries_are_named():
    assert run("nets/warned.yaml", "--baseline=base.json").err == ""
    write({"nets/broken.yaml": CLEAN})
    status, _, err = run("nets", "--baseline=base.json")
    assert status == 0
    assert "base.json has 1 stale entry, flatten-size at fc in nets/broken.yaml" in err


def test_rewriting_keeps_the_mode():
    Path("base.json").chmod(0o640)
    run("nets", "--write-baseline=base.json")
    assert Path("base.json").stat().st_mode & 0o777 == 0o640


DAMAGE = {
    "a version in quotes": (": 1,", ': "1",', "base.json:1: "),
    "a lost comma": ('"fc"},', '"fc"}', "base.json:3: "),
    "a lost key": (', "node": "head/pool"', "", "base.json:3: "),
    "a merge conflict": ('"fc"},', '"fc"},\n<<<<<<< HEAD', "merge conflict"),
}


@pytest.mark.parametrize(("old", "new", "cause"), DAMAGE.values(), ids=DAMAGE)
def test_a_damaged_one_is_named_with_its_line(old, new, cause):
    write({"base.json": Path("base.json").read_text().replace(old, new)})
    status, _, err = run("nets", "--baseline=base.json")
    assert (status, cause in err) == (2, True)


def test_a_full_disk_leaves_the_old_file_whole(monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    before = Path("base.json").read_text()
    write({"nets/broken.yaml": CLEAN})
    monkeypatch.setattr("os.fsync", full)
    status, _, err = run("nets", "--write-baseline=base.json")
    assert (status, err) == (2, "error: base.json: no space left on device\n")
    assert Path("base.json").read_text() == before
    assert sorted(each.name for each in Path().iterdir()) == [".git", "base.json", "nets"]


def test_an_entry_for_one_repeated_call_matches_another_but_only_once(project):
    script = "import torch\nx = torch.ones(4)\nx.view(4)\nx.view(5)\n"
    entry = '{"path": "a.py", "rule": "reshape-size", "node": "view@7"}'
    write({"a.py": script, "b.json": f'{{"shapelint-baseline": 1, "accepted": [{entry}]}}'})
    assert run("a.py", "--baseline=b.json")[::2] == (0, "")
    write({"a.py": script + "torch.ones(6).view(7)\n"})
    assert run("a.py", "--baseline=b.json").status == 1
