"""`--input` with element types, plain values, tuples and dicts."""

import pytest

import shapelint
from tests.support.cli import run

MODEL = """
import torch
from torch import nn

class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.table, self.head = nn.Embedding(100, 8), nn.Linear(32, 2)

    {comment}
    def forward(self, batch, state, copies, mask):
        hidden, cell = state
        x = self.table(batch["ids"]).mean(1) + hidden * cell
        return self.head((x if mask is None else x[:, :1]).repeat(1, copies))
"""
GOOD = {
    "batch.ids": "int64[N,T]",
    "state.0": "N,8",
    "state.1": "N,8",
    "copies": "int(4)",
    "mask": "none()",
}


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "net.py").write_text(MODEL.format(comment=""))


def with_flags(inputs):
    return run("net.py", *(f"--input={name}={value}" for name, value in inputs.items() if value))


@pytest.mark.parametrize(
    ("change", "status", "words"),
    [
        ({}, 0, "passed"),
        ({"copies": "int(3)"}, 1, "but gets 24"),
        ({"mask": "bool(true)"}, 1, "but gets 4"),
        ({"state.1": "N,9"}, 1, "merge-mismatch"),
        ({"batch.ids": "float32[N,T]"}, 1, "type-mismatch"),
        ({"batch.ids": "long[N,T]"}, 2, "long is no element type"),
        ({"copies": "int(many)"}, 2, "is no value; write int(4)"),
        ({"state.0": None}, 2, "lacks state.0"),
        ({"state": "N,8"}, 2, "both state and its part state.0"),
        ({"other.0": "N"}, 2, "has no input other"),
    ],
)
def test_flags(change, status, words):
    result = with_flags(GOOD | change)
    assert (result.status, words in result.out + result.err) == (status, True), result


def test_the_comment(tmp_path):
    inputs = " ".join(f"{name}={value}" for name, value in (GOOD | {"copies": "int(3)"}).items())
    (tmp_path / "net.py").write_text(MODEL.format(comment=f"# shapelint: input {inputs}"))
    assert "but gets 24" in run("net.py").out


def test_the_configuration(tmp_path):
    lines = (f'input.{name} = "{value}"' for name, value in (GOOD | {"copies": "int(3)"}).items())
    (tmp_path / "shapelint.toml").write_text("\n".join(["[[models]]", 'path = "net.py"', *lines]))
    assert "but gets 24" in run("net.py").out


def test_the_api():
    nested = {"batch": {"ids": "int64[N,T]"}, "state": {0: ("N", 8), 1: ("N", 8)}}
    result = shapelint.check("net.py", inputs=nested | {"copies": "int(3)", "mask": "none()"})
    assert ["but gets 24" in each.message for each in result.findings] == [True]


def test_a_layer_spec_takes_no_plain_value(tmp_path):
    (tmp_path / "net.yaml").write_text("framework: keras\ninput: [1, 4]\nlayers:\n- {type: ReLU}\n")
    result = run("net.yaml", "--input", "int(4)")
    assert (result.status, "is a tensor" in result.out + result.err) == (2, True)
