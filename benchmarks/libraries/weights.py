"""Hold shapelint's `state_dict()` against one that `record.py --weights` has recorded.

`python -m benchmarks.libraries.weights RECORDING.jsonl --python-path SITE_PACKAGES`
"""

import argparse
import json
import re
from collections import Counter, defaultdict
from pathlib import Path

from shapelint.frameworks.arrays.modules import is_module
from shapelint.frameworks.stored.state_dicts import Layout, compare
from shapelint.loaders.python.program import Program
from shapelint.loaders.python.session import Session
from shapelint.python.code import Code, Owner
from shapelint.python.project import Project

from ..__main__ import print_header, print_row

VERDICTS = ("equal", "partly unknown", "wrong")


def judge(case, python_path):
    """The verdict and its reason. It is wrong if loading the real weights would be an error."""
    session = Session(Project("model.py", python_path))
    program = Program(session, Code("model.py", f"{case['script']}\nmodel = build()", Owner.USER))
    program.run(is_main=True)
    if not is_module(model := program.module.variables.get("model")):
        return "partly unknown", "the model is not known"
    layout, real = Layout(session, model), {k: tuple(v) for k, v in case["weights"].items()}
    if any(found := compare(layout, real, is_whole=True)):
        return "wrong", str(found)[:400]
    ours = {key: each.sizes for key, each in layout.tensors.items()}
    unknown = [key for key in real | ours if ours.get(key) != real.get(key)]
    return ("partly unknown", f"{len(unknown)}, as {unknown[0]}") if unknown else ("equal", "")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recording", type=Path)
    parser.add_argument("--python-path", action="append", default=[])
    parser.add_argument("--only", default="", help="a regular expression for LIBRARY/NAME")
    options = parser.parse_args()
    counts = defaultdict(Counter)
    for case in map(json.loads, options.recording.read_text().splitlines()):
        title = f"{case['library']}/{case['name']}"
        if "weights" in case and re.search(options.only, title):
            verdict, why = judge(case, options.python_path)
            counts[case["library"]][verdict] += 1
            print(title, verdict, why, flush=True)
    print_header("library", *VERDICTS)
    for library, found in counts.items():
        print_row(library, *(str(found[each]) for each in VERDICTS))


if __name__ == "__main__":
    main()
