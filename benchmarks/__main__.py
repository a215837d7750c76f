"""Builds the models in a temporary folder, times everything, and prints Markdown tables."""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

from .contenders import KERAS, LIBRARY, ONNX, SHAPELINT, SYMBOLIC
from .timing import race

AGAINST_PEERS = {
    "ResNet-50, 100 MB": ("resnet50.onnx", [ONNX, *SYMBOLIC]),
    "MiniLM-sized encoder, dynamic axes, 90 MB": ("minilm.onnx", [ONNX, *SYMBOLIC]),
    "8,000-node transformer": ("deep.onnx", [ONNX, *SYMBOLIC]),
    "1 GB of embedded weights": ("embedded.onnx", [ONNX]),
    "Keras ResNet-50 JSON": ("resnet50.json", [KERAS]),
}
AGAINST_ITSELF = {
    "1 GB of embedded weights, against none": (["embedded.onnx"], ["embedded-bare.onnx"]),
    "2.5 GB of external data, against none": (["external.onnx"], ["external-bare.onnx"]),
    "80,000 nodes, against 8,000": (["deeper.onnx"], ["deep.onnx"]),
    "explaining an error in 1,000 nodes, against the sound model": (
        ["broken.onnx"],
        ["sound.onnx"],
    ),
}


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("models", nargs="*", type=Path, help="ONNX files to time as well")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--keras-python", default=sys.executable, help="a Python that has Keras")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        # Built elsewhere, since a child process is charged the peak memory of its parent.
        subprocess.run([sys.executable, "-m", "benchmarks.files", folder], check=True)
        extra = {path.name: (path.resolve(), [ONNX, *SYMBOLIC]) for path in options.models}
        print_against_peers(AGAINST_PEERS | extra, folder, options)
        print()
        print_against_itself(folder, options)


def print_against_peers(work, folder, options):
    print("| work | tool | process | in-process | memory | shapelint is faster by |")
    print("| --- | --- | --- | --- | --- | --- |")
    for title, (path, peers) in work.items():
        commands = {"command": [SHAPELINT, path], "library": LIBRARY.command(path)}
        for peer in peers:
            python = options.keras_python if peer is KERAS else sys.executable
            commands[peer.name] = peer.command(path, python)
        ours, library, *theirs = race(commands, options.rounds, folder).values()
        print(f"| {title} | shapelint | {cells(ours._replace(in_process=library.in_process))} | |")
        for peer, timing in zip(peers, theirs, strict=True):
            result = "not installed, or fails | | |"
            if timing:
                result = f"{cells(timing)} | {timing.seconds / ours.seconds:.1f}×"
            print(f"| | {peer.name} | {result} |", flush=True)


def print_against_itself(folder, options):
    unrelated = sorted(str(path.relative_to(folder)) for path in folder.glob("unrelated/*"))
    hook = "the hook over 500 unrelated files, against `--version`"
    work = AGAINST_ITSELF | {hook: (["--skip-non-models", *unrelated], ["--version"])}
    print("| work | time | against | time ratio | memory ratio |")
    print("| --- | --- | --- | --- | --- |")
    for title, pair in work.items():
        commands = {index: [SHAPELINT, *arguments] for index, arguments in enumerate(pair)}
        subject, base = race(commands, 3 * options.rounds, folder).values()
        ratios = f"{subject.seconds / base.seconds:.2f} | {subject.megabytes / base.megabytes:.2f}"
        print(
            f"| {title} | {subject.seconds:.2f} s | {base.seconds:.2f} s | {ratios} |", flush=True
        )


def cells(timing):
    return f"{timing.seconds:.2f} s | {timing.in_process:.3f} s | {timing.megabytes:.0f} MB"


if __name__ == "__main__":
    main()
