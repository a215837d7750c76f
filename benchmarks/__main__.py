"""Builds the models in a temporary folder, times everything, and prints Markdown tables."""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

from . import growth, stored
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
    "explaining an error in 1,000 nodes, against the sound model": (
        ["broken.onnx"],
        ["sound.onnx"],
    ),
}


def main():
    tables = {
        "peers": print_against_peers,
        "itself": print_against_itself,
        "growth": print_growth,
        "stored": print_stored,
    }
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("models", nargs="*", type=Path, help="ONNX files to time as well")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--table", action="append", choices=tables, help="print only these")
    parser.add_argument("--skip", action="append", default=[], help="rows that hold this text")
    parser.add_argument("--keras-python", default=sys.executable, help="a Python that has Keras")
    options = parser.parse_args()
    chosen = options.table or list(tables)
    with tempfile.TemporaryDirectory() as name:
        # Built elsewhere, since a child process is charged the peak memory of its parent.
        for builder in {table if table in ("growth", "stored") else "files" for table in chosen}:
            subprocess.run([sys.executable, "-m", f"benchmarks.{builder}", name], check=True)
        for table in chosen:
            tables[table](Path(name), options)
            print()


def rows(work, options):
    return [row for row in work.items() if not any(text in row[0] for text in options.skip)]


def print_against_peers(folder, options):
    extra = {path.name: (path.resolve(), [ONNX, *SYMBOLIC]) for path in options.models}
    print_header("work", "tool", "process", "processor", "in-process", "memory", "faster by")
    for title, (path, peers) in rows(AGAINST_PEERS | extra, options):
        commands = {"command": [SHAPELINT, path], "library": LIBRARY.command(path)}
        for peer in peers:
            python = options.keras_python if peer is KERAS else sys.executable
            commands[peer.name] = peer.command(path, python)
        ours, library, *theirs = race(commands, options.rounds, folder).values()
        print_row(title, "shapelint", *cells(ours._replace(in_process=library.in_process)), "")
        for peer, timing in zip(peers, theirs, strict=True):
            if timing:
                ratios = timing.seconds / ours.seconds, timing.processor / ours.processor
                print_row("", peer.name, *cells(timing), "{:.1f}×, {:.1f}×".format(*ratios))
            else:
                print_row("", peer.name, "not installed, or fails", *[""] * 4)


def print_against_itself(folder, options):
    def hook(pattern):
        files = sorted(str(path.relative_to(folder)) for path in folder.glob(pattern))
        return ["--skip-non-models", *files]

    python = "1,000 Python files that reach no framework"
    quick = {
        "the hook over 500 unrelated files": ("unrelated", hook("unrelated/*")),
        f"a search of {python}": ("plain", ["."]),
        f"the hook over {python}": ("plain", hook("plain/*/*.py")),
    }
    work = {title: (".", *pair) for title, pair in AGAINST_ITSELF.items()}
    for title, (home, arguments) in quick.items():
        inside = [each.removeprefix(f"{home}/") for each in arguments]
        work[f"{title}, against `--version`"] = home, inside, ["--version"]
    print_header("work", "time", "against", "time ratio", "memory ratio")
    for title, (home, *pair) in rows(work, options):
        print_row(title, *compared(pair, 3 * options.rounds, folder, home))


def print_growth(folder, options):
    print_header("work", "counts", "larger", "usual", "time ratio", "memory ratio")
    for title, (write, usual) in rows(growth.WORK, options):
        homes = growth.folders(folder, write, usual)
        pair = [[next(home.glob("model.*"), home)] for home in reversed(homes.values())]
        counts = " and ".join(f"{count:,}" for count in reversed(homes))
        print_row(title, counts, *compared(pair, options.rounds, folder))


def print_stored(folder, options):
    print_header("work", "added time", "added memory")
    for title, _ in rows(stored.WORK, options):
        commands = {name: [SHAPELINT, name] for name in stored.scripts(title)}
        large, twin = race(commands, options.rounds, folder).values()
        seconds, megabytes = large.processor - twin.processor, large.megabytes - twin.megabytes
        print_row(title, f"{seconds:.2f} s", f"{megabytes:.0f} MB")


def compared(pair, rounds, folder, home="."):
    """The processor times of two runs of shapelint, and their ratios of time and memory."""
    commands = {index: [SHAPELINT, *arguments] for index, arguments in enumerate(pair)}
    subject, base = race(commands, rounds, folder, dict.fromkeys(commands, home)).values()
    ratios = subject.processor / base.processor, subject.megabytes / base.megabytes
    return f"{subject.processor:.2f} s", f"{base.processor:.2f} s", *map("{:.2f}".format, ratios)


def cells(timing):
    times = (f"{each:.2f} s" for each in (timing.seconds, timing.processor, timing.in_process))
    return *times, f"{timing.megabytes:.0f} MB"


def print_header(*titles):
    print_row(*titles)
    print_row(*["---"] * len(titles))


def print_row(*texts):
    print("|", " | ".join(texts), "|", flush=True)


if __name__ == "__main__":
    main()
