"""Time the check of real projects against importing torch and torchvision.

    python -m benchmarks.projects PYTHON LAUNCHES

PYTHON has torch and torchvision. Each line of the file LAUNCHES holds a project's folder and then
shapelint's arguments, as a shell would take them: `nanoGPT train.py -- config/train_gpt2.py`.
"""

import argparse
import shlex
import statistics
import tempfile
from pathlib import Path

from .contenders import IMPORT_TORCH, SHAPELINT
from .timing import race

_IMPORT = f"{IMPORT_TORCH}import torchvision\nprint(0)\n"
_BATCH = 8  # launches between two timings of the import


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python")
    parser.add_argument("launches", type=Path)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    launches = [shlex.split(each) for each in options.launches.read_text().splitlines() if each]
    print("| project | shapelint | processor | memory | of the import |")
    print("| --- | --- | --- | --- | --- |")
    ratios, imports = [], []
    with tempfile.TemporaryDirectory() as name:
        for start in range(0, len(launches), _BATCH):
            batch = launches[start : start + _BATCH]
            commands = {n: [SHAPELINT, *words] for n, (_, *words) in enumerate(batch)}
            homes = {
                n: options.launches.resolve().parent / home for n, (home, *_) in enumerate(batch)
            }
            commands["import"] = [options.python, "-c", _IMPORT]
            timings = race(commands, options.rounds, Path(name), homes)
            imports.append(timings.pop("import").seconds)
            for (home, *_), ours in zip(batch, timings.values(), strict=True):
                if ours is None:
                    raise SystemExit(f"the check of {home} did not run")
                ratios.append(ours.seconds / imports[-1])
                times = f"{ours.seconds:.2f} s | {ours.processor:.2f} s | {ours.megabytes:.0f} MB"
                print(f"| {home} | {times} | {ratios[-1]:.2f} |", flush=True)
    print(f"\nThe import takes {statistics.median(imports):.2f} s.", end=" ")
    print(f"Median launch: {statistics.median(ratios):.2f} of it. Slowest: {max(ratios):.2f}.")


if __name__ == "__main__":
    main()
