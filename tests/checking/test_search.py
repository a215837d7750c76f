import json
import os

import pytest

from tests.support.cli import checked_paths, run, write
from tests.support.samples import CLEAN, KERAS, onnx_bytes

pytestmark = pytest.mark.usefixtures("project")

UNRELATED = {
    "package.json": '{"name": "site", "config": {}}',
    "tsconfig.json": '{\n  // not even JSON\n  "strict": true,\n}',
    "compose.yaml": "services:\n  web: {image: nginx}\n",
    "chart.yml": "{{- if .Values.enabled }}\nkind: Service\n{{- end }}\n",
    "empty.yaml": "",
    "notes.txt": "layers",
}


def test_models_are_found_in_order_and_once():
    models = {"b/m.ONNX": onnx_bytes("Relu"), "a/z.yml": CLEAN, "c.json": json.dumps(KERAS)}
    write({**models, **UNRELATED})
    assert checked_paths(".") == ["a/z.yml", "b/m.ONNX", "c.json"]
    assert checked_paths("c.json", ".", "./c.json") == ["./c.json", "a/z.yml", "b/m.ONNX"]


def test_unrelated_files_are_passed_over_only_on_request():
    write(UNRELATED)
    assert run("--skip-non-models", *UNRELATED) == (0, "", "")
    assert run(".") == (0, "no models found\n", "")
    status, _, err = run(*UNRELATED)
    assert (status, [line.split(":")[1].strip() for line in err.splitlines()]) == (2, [*UNRELATED])


def test_an_hdf5_file_of_data_is_passed_over():
    import h5py

    with h5py.File("data.h5", "w") as file:
        file["x"] = [1, 2]
    assert run("--skip-non-models", "data.h5") == (0, "", "")
    assert run("data.h5").status == 2


DAMAGED = {
    "m.yaml": CLEAN.replace("}", "", 1),
    "m.json": json.dumps(KERAS)[:-20],
    "m.onnx": onnx_bytes("Relu")[:30],
    "m.keras": b"PK\x03\x04",
    "m.h5": b"\x89HDF\r\n\x1a\n\0\0",
    "empty.onnx": b"",
}


@pytest.mark.parametrize("name", DAMAGED)
def test_a_damaged_model_is_never_passed_over(name):
    write({name: DAMAGED[name]})
    for result in (run("."), run("--skip-non-models", name)):
        assert result.status == 2
        assert result.err.startswith(f"error: {name}:")
        assert "internal error" not in result.err


IGNORES = {
    "name": ({".gitignore": "a.yaml"}, ".", ["sub/b.yaml"]),
    "anchored": ({".gitignore": "/a.yaml"}, ".", ["sub/a.yaml", "sub/b.yaml"]),
    "folder": ({".gitignore": "sub/\n!b.yaml"}, ".", ["a.yaml"]),
    "nearer file wins": ({".gitignore": "*.yaml", "sub/.gitignore": "!b.*"}, ".", ["sub/b.yaml"]),
    "from above": ({".gitignore": "sub/a.yaml"}, "sub", ["sub/b.yaml"]),
    "named folder": ({".gitignore": "sub/"}, "sub", ["sub/a.yaml", "sub/b.yaml"]),
    "named file": ({".gitignore": "*"}, "a.yaml", ["a.yaml"]),
    "repository's own": ({".git/info/exclude": "sub"}, ".", ["a.yaml"]),
    "malformed line": ({".gitignore": "!\nx\\\n[z-a]\nsub\r\n"}, ".", ["a.yaml"]),
    "virtual environment": ({"sub/pyvenv.cfg": ""}, ".", ["a.yaml"]),
    "hidden and installed": (
        {".gitignore": "sub", ".tox/m.yaml": CLEAN, "._m.onnx": "", "node_modules/m.yaml": CLEAN},
        ".",
        ["a.yaml"],
    ),
}


@pytest.mark.parametrize(("files", "path", "expected"), IGNORES.values(), ids=IGNORES)
def test_what_a_search_leaves_out(files, path, expected):
    write({"a.yaml": CLEAN, "sub/a.yaml": CLEAN, "sub/b.yaml": CLEAN, **files})
    assert checked_paths(path) == expected


@pytest.mark.skipif(os.name != "posix", reason="needs symbolic links")
def test_links_to_files_are_followed_and_links_to_folders_are_not(project):
    write({"store/blob": CLEAN})
    (project / "m.yaml").symlink_to("store/blob")
    (project / "store/loop").symlink_to(project)
    (project / "gone.onnx").symlink_to("nowhere")
    assert checked_paths(".") == ["gone.onnx", "m.yaml"]


def test_a_folder_that_cannot_be_listed_is_no_pass(monkeypatch):
    def refuse(path):
        raise PermissionError(13, "Permission denied")

    write({"nets/m.yaml": CLEAN})
    monkeypatch.setattr("shapelint.checking.search._candidates_in", refuse)
    assert run("nets") == (2, "", "error: nets: permission denied\n")


def test_a_saved_model_folder_is_read():
    write({"export/saved_model.pb": b"\x08\x01\x12\x80\x01"})
    status, _, err = run("export")
    assert (status, "cut off" in err) == (2, True)
