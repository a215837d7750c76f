"""Which files are read, what is said of the others, and what is never repeated."""

from pathlib import Path

import numpy as np
import pytest

from shapelint.limits import MAX_FOLLOWED_TEXT, MAX_LISTED_FILES
from tests.support.cli import checked_paths, run, write

USE = "\nnn.Linear(4, 2)(torch.from_numpy(np.load({!r})))"


def reason(check, text, *flags):
    assert check(text, *flags) == []
    return check(text, *flags, severity="warning")[0]["message"]


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (None, "b.npy is not here"),
        (b"version https://git-lfs.github.com/spec/v1\noid", "b.npy is a Git LFS pointer"),
        (b"\x93NUMPY\x01\x00\x08\x00tangerine", "b.npy is damaged"),
    ],
)
def test_the_reason_says_which(content, said, project, check):
    if content:
        Path("b.npy").write_bytes(content)
    message = reason(check, USE.format("b.npy"))
    assert said in message
    assert "tangerine" not in message


def test_a_file_outside_is_read_only_at_a_given_path(project, check, tmp_path_factory):
    folder = tmp_path_factory.mktemp("outside")
    np.save(folder / "a.npy", np.zeros((2, 3), np.float32))
    Path("link.npy").symlink_to(folder / "a.npy")
    for name in ("link.npy", str(folder / "a.npy")):
        assert "outside the project" in reason(check, USE.format(name))
    assert run("train.py", "--", f"--data={folder}").status == 1


@pytest.mark.parametrize(
    "line",
    [
        "np.save('a', np.ones(4))",
        "np.save(input(), np.ones(4))",
        "open('a.npy', 'wb')",
        "np.ones(4).tofile('a.npy')",
        "import os; os.system('python prepare.py')",
        "import shutil; shutil.copy('b.npy', 'a.npy')",
        "import urllib.request; urllib.request.urlretrieve('url', 'a.npy')",
    ],
)
def test_a_file_that_is_written_first_is_not_what_is_on_disk(line, files, check):
    assert len(check(USE.format("a.npy"))) == 1
    assert "written by the script" in reason(check, f"\n{line}" + USE.format("a.npy"))


@pytest.mark.parametrize("command", ["'stty size'", "['poetry', 'version']", "'nvcc --version'"])
def test_a_program_that_only_looks_writes_no_file(command, files, check):
    assert len(check(f"\nimport subprocess; subprocess.run({command})" + USE.format("a.npy"))) == 1


def test_a_model_that_is_exported_first_is_not_what_is_on_disk(files, check):
    export = "\ntorch.onnx.export(nn.ReLU(), torch.ones(2), 'net.onnx')"
    use = "\nimport onnxruntime\nonnxruntime.InferenceSession('net.onnx').run(None, {'x': 1})"
    assert len(check(use)) == 1
    assert check(export + use) == []


def test_weights_that_a_callback_saves_are_not_what_is_on_disk(files, check):
    model = "\nimport keras\nm = keras.Sequential([keras.Input((3,)), keras.layers.Dense(1)])"
    load = "\nm.load_weights('net.weights.h5')"
    assert len(check(model + load)) == 1
    assert check(f"{model}\nkeras.callbacks.ModelCheckpoint('net.weights.h5'){load}") == []


@pytest.mark.parametrize(
    "word",
    [
        "open('secret.txt').read().split()[0]",
        "__import__('pandas').read_csv('secret.txt').columns[0]",
        "torch.load('whole.pt')['args'].note",
    ],
)
@pytest.mark.parametrize(
    "use",
    [
        "nn.Sequential({w: nn.Linear(4, 2)})(torch.ones(5))",
        "assert torch.ones(5).shape[0] == 4, w",
        "nn.Linear(4, 2)(np.load(w + '.npy'))",
        "nn.Linear(4, 2).load_state_dict({w: torch.ones(1)})",
    ],
)
def test_no_content_is_repeated(word, use, files):
    Path("secret.txt").write_text("tangerine\n1\n")
    write({"train.py": f"import torch, numpy as np\nfrom torch import nn\nw = {word}\n{use}"})
    for form in ("text", "json"):
        result = run("train.py", f"--format={form}")
        assert result.status in (0, 1)
        assert "tangerine" not in str(result)


def test_a_long_text_has_a_length_and_an_alphabet(project, check):
    Path("long.txt").write_text("abc" * MAX_FOLLOWED_TEXT)
    text = "\nt = open('long.txt').read()\nnn.Linear(4, 2)(torch.ones(len(t), len(set(t))))"
    assert "3" in check(text)[0]["message"]


@pytest.mark.parametrize("names", [[".gitkeep", "README.md"], range(MAX_LISTED_FILES + 1)])
def test_a_folder_without_data_or_with_too_much_has_no_count(names, project, check):
    write({f"data/{each}": "" for each in names})
    assert check("\nimport os\nnn.Linear(4, 2)(torch.ones(len(os.listdir('data'))))") == []


@pytest.mark.parametrize("changed", ["a.npy", "pictures/a/0.png", "net.onnx"])
def test_the_hook_checks_a_script_whose_file_has_changed(changed, files):
    script = "import torch\ntorch.ones(2) + 1\nFILES = 'a.npy', 'pictures', 'net.onnx'"
    write({"train.py": script, "other.py": script.rpartition("\n")[0]})
    assert [p for p in checked_paths("--skip-non-models", changed) if p != changed] == ["train.py"]


def test_reading_text_costs_no_sight_and_no_advice(files, check):
    text = "\nopen('words.txt').read()\nfor n in range(3): x = torch.ones(int(input()), 5) + n"
    assert len(check(text + "\nnn.Linear(4, 2)(x)")) == 1
    unread = "\nopen('words.txt').read()\nx = torch.load('absent.pt')\nnn.Conv2d(1, 1, 1)(x + x)"
    assert "withheld" not in str(check(unread, severity="warning"))
