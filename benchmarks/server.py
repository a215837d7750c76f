"""From an edit to its diagnostics, against a cold run; and the server's memory over many edits.

    python -m benchmarks.server [--edits 1000] FOLDER...

The folders hold timm and what it imports, which are read and never run. Needs Linux.
"""

import argparse
import os
import statistics
import subprocess
import tempfile
from pathlib import Path

from tests.support.language_client import Editor

from .contenders import SHAPELINT

MODELS = ("resnet50", "efficientnet_b0", "vit_base_patch16_224")
SMALL_MODEL = "resnet10t"  # for the many edits
SCRIPT = """\
import timm
import torch

backbone = timm.create_model("{model}", num_classes=0)
head = torch.nn.Linear({features}, 10)
scores = head(backbone(torch.zeros(2, 3, 224, 224)))
"""
ROUNDS = 9


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.server", description=__doc__)
    parser.add_argument("folders", nargs="+", type=lambda each: str(Path(each).resolve()))
    parser.add_argument("--edits", type=int, default=1000)
    options = parser.parse_args()
    print("| model | cold run | edit to diagnostics | ratio |")
    print("| --- | --- | --- | --- |")
    for model in MODELS:
        with tempfile.TemporaryDirectory() as folder:
            cold, warm = latency(Path(folder), model, options.folders)
        print(f"| {model} | {cold:.2f} s | {warm:.2f} s | {warm / cold:.2f} |", flush=True)
    if options.edits:
        with tempfile.TemporaryDirectory() as folder:
            print_memory(Path(folder), options.folders, options.edits)


def opened(folder, model, folders):
    editor = Editor(folder, options={"pythonPath": folders})
    editor.open("train.py", SCRIPT.format(model=model, features=1))
    editor.diagnostics("train.py")
    return editor


def processor_seconds(process):
    fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def edit(editor, model, features):
    """The server's processor time until the error for this very number is published."""
    start = processor_seconds(editor.process)
    editor.change("train.py", SCRIPT.format(model=model, features=features))
    (error,) = editor.receive()["params"]["diagnostics"]
    assert f"expects {features} features" in error["message"], error
    return processor_seconds(editor.process) - start


def cold_run(folder, folders):
    command = [SHAPELINT, "train.py", *(f"--python-path={each}" for each in folders)]
    environment = {**os.environ, "PYTHONPYCACHEPREFIX": str(folder / "bytecode")}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    with subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.PIPE) as child:
        assert b"expects 1 feature" in child.stdout.read()
        usage = os.wait4(child.pid, 0)[2]
    return usage.ru_utime + usage.ru_stime


def latency(folder, model, folders):
    """In turns, so that a busy moment costs both alike. Each cold run is the server's pause."""
    (folder / "train.py").write_text(SCRIPT.format(model=model, features=1))
    editor = opened(folder, model, folders)
    turns = [(cold_run(folder, folders), edit(editor, model, 2 + n)) for n in range(1 + ROUNDS)]
    editor.quit()
    return [statistics.median(each) for each in zip(*turns[1:], strict=True)]


def print_memory(folder, folders, edits):
    editor = opened(folder, SMALL_MODEL, folders)
    print("\n| edits without a pause | resident memory |\n| --- | --- |")
    for count in range(1, edits + 1):
        edit(editor, SMALL_MODEL, 3000 + count)
        if count in (edits // 10, edits // 2, edits):
            status = Path(f"/proc/{editor.process.pid}/status").read_text()
            kilobytes = int(status.partition("VmRSS:")[2].split()[0])
            print(f"| {count:,} | {kilobytes / 1024:.0f} MB |", flush=True)
    editor.quit()


if __name__ == "__main__":
    main()
