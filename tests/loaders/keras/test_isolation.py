"""HDF5 is read in another process, which may die, hang, or lack its library."""

import pytest

from shapelint.errors import LoadError
from shapelint.frameworks.stored.formats import hdf5
from tests.support.cli import run, write
from tests.support.files import load_file
from tests.support.keras_files import CONVNET, write_archive, write_h5
from tests.support.samples import CLEAN

STAND_INS = {
    "dies": ("import os\ndef File(*_): os._exit(3)", "damaged"),
    "hangs": ("def File(*_):\n    while True: pass", "damaged"),
    "is broken": ("raise ValueError('wrong numpy')", r"h5py does not import \(ValueError: wrong"),
}


@pytest.mark.parametrize(("library", "cause"), STAND_INS.values(), ids=STAND_INS)
def test_a_library_that_never_answers(library, cause, tmp_path, monkeypatch):
    path = write_h5(tmp_path / "m.h5", CONVNET, {})
    (tmp_path / "h5py.py").write_text(library)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setattr(hdf5, "_PATIENCE", 0.1)
    with pytest.raises(LoadError, match=cause):
        load_file(path)


@pytest.mark.parametrize(("name", "save"), [("m.h5", write_h5), ("m.keras", write_archive)])
def test_bytes_that_are_not_on_disk(name, save, tmp_path):
    data = save(tmp_path / name, CONVNET, {}).read_bytes()
    assert load_file(f"elsewhere/{name}", data).nodes[-1].name == "logits"


def test_without_h5py_only_its_models_are_refused(project, monkeypatch):
    write_h5("m.h5", CONVNET, {})
    write_archive("m.keras", CONVNET, {})
    write({"clean.yaml": CLEAN, "images.h5": b"\x89HDF\r\n\x1a\n" + bytes(99)})
    monkeypatch.setattr(hdf5, "find_spec", lambda name: None)
    files = run(".", "--format=json").json["files"]
    refused = {each["path"]: "pip install h5py" in (each.get("error") or "") for each in files}
    assert refused == {"clean.yaml": False, "m.h5": True, "m.keras": True}
