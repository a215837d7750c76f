import sys
import zipfile
from importlib.metadata import entry_points

import pytest

from shapelint.lint import plugins
from shapelint.lint.entry_points import EntryPoint, find_entry_points
from tests.support.cli import run, run_process, write
from tests.support.plugins import install_plugin
from tests.support.samples import BROKEN, CLEAN


@pytest.mark.parametrize("group", ["shapelint.rules", "console_scripts", "pytest11"])
def test_agrees_with_the_standard_library(group):
    expected = sorted((each.name, each.value) for each in entry_points(group=group))
    assert sorted(find_entry_points(group)) == expected != []


def test_a_zipped_plugin_is_found(tmp_path, monkeypatch):
    install_plugin(tmp_path / "site", "extra", "")
    with zipfile.ZipFile(tmp_path / "site.zip", "w") as archive:
        for file in (tmp_path / "site").rglob("*"):
            archive.write(file, file.relative_to(tmp_path / "site"))
    monkeypatch.syspath_prepend(tmp_path / "site.zip")
    assert ("extra", "extra") in find_entry_points("shapelint.rules")


def test_a_target_may_name_an_attribute():
    assert EntryPoint("x", "sys : version_info.major [extra]").load() == sys.version_info.major


FAULTY = {
    "raises": ("raise OSError('no disk')", "plugin faulty failed to load: OSError: no disk"),
    "exits": ("raise SystemExit(0)", "plugin faulty failed to load: SystemExit: 0"),
    "takes a name": (
        "from shapelint.lint.rule import rule\ntwin = rule('flatten-size', 'note')(lambda _: [])",
        "plugin faulty defines flatten-size, a name already taken",
    ),
}


@pytest.mark.parametrize(("source", "failure"), FAULTY.values(), ids=FAULTY)
def test_a_faulty_plugin_is_named_and_the_other_rules_run(source, failure, project):
    write({"m.yaml": BROKEN})
    status, out, err = run_process("m.yaml", PYTHONPATH=install_plugin(project, "faulty", source))
    assert (status, err) == (2, f"error: {failure}\n")
    assert "error[flatten-size]" in out


@pytest.mark.parametrize("entries", [[], [EntryPoint("builtin", "string")]], ids=["gone", "empty"])
@pytest.mark.parametrize("command", ["check", "shapes"])
def test_a_gate_without_its_rules_does_not_pass(command, entries, project, monkeypatch, request):
    write({"m.yaml": CLEAN})
    monkeypatch.setattr(plugins, "find_entry_points", lambda group: entries)
    plugins.load_plugins.cache_clear()
    request.addfinalizer(plugins.load_plugins.cache_clear)
    status, _, err = run(command, "m.yaml")
    assert (status, "the built-in rules are missing" in err) == (2, True)
