"""Hold shapelint against a recording of real PyTorch, and rank what blinds it.

`python -m benchmarks.libraries.sweep RECORDING.jsonl --python-path SITE_PACKAGES`
"""

from __future__ import annotations

import argparse
import json
import re
import tempfile
import time
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

from shapelint.inference import analyze
from shapelint.input_spec import InputSpec
from shapelint.loaders import LoadOptions, load_models
from shapelint.source import SourceFile
from shapelint.symbolic.rewrite import substitute


class Result(NamedTuple):
    verdict: str  # whole, partial or wrong
    right: int
    total: int
    why: str


def with_symbols(inputs):
    """The inputs with symbols for the batch and the lengths, and what those stand for."""
    shape = next(iter(inputs.values()))
    free = {2: "NT", 4: "N_HW", 5: "N_DHW"}.get(len(shape), "N")
    values = {letter: size for letter, size in zip(free, shape, strict=False) if letter != "_"}
    first = (
        *(size if c == "_" else c for c, size in zip(free, shape, strict=False)),
        *shape[len(free) :],
    )
    return {k: first if v == shape else v for k, v in inputs.items()}, values


def compare(case, python_path, is_symbolic=False):
    inputs = {name: tuple(shape) for name, shape in case["inputs"].items()}
    inputs, values = with_symbols(inputs) if is_symbolic else (inputs, {})
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model.py")
        path.write_text(case["script"])
        spec = InputSpec(inputs)
        (graph,) = load_models(SourceFile(str(path)), LoadOptions(spec, "build()", python_path))
    analysis = analyze(graph)
    names = {**graph.modules, **dict(enumerate(graph.outputs))}
    # Weight normalisation calls a module of its own, which no user names.
    modules = {k: v for k, v in case["modules"].items() if ".parametrizations." not in k}
    truth = {**modules, **dict(enumerate(case["outputs"]))}
    errors = [s for s in analysis.failures if s.node.is_certain]
    wrong = [f"false error: {s.violations[0].message} {place(s.node)}" for s in errors]
    unknown = []
    for key, real in truth.items():
        tensor = analysis.tensors.get(names.get(key))
        shape = tensor and tensor.shape and tuple(at(values, size) for size in tensor.shape)
        if shape is None or not all(type(size) is int for size in shape):
            unknown.append(key)
        if shape is not None and (
            len(shape) != len(real)
            or any(type(a) is int and a != b for a, b in zip(shape, real, strict=True))
        ):
            wrong.append(f"{key} is {shape}, really {real}")
    if wrong:
        return Result("wrong", 0, len(truth), wrong[0])
    why = first_loss(analysis) or f"{unknown[0]} is not reached" if unknown else ""
    return Result("partial" if unknown else "whole", len(truth) - len(unknown), len(truth), why)


def at(values, size):
    if type(size) is int or not {each.name for each in size.symbols} <= values.keys():
        return size
    return substitute(size, {each: values[each.name] for each in size.symbols})


def first_loss(analysis):
    for step in analysis.steps:
        if step.node.op == "Lost":
            return f"{step.node.attributes['reason']} {place(step.node)}"
    step = next((s for s in analysis.steps if not all(o.is_known for o in s.outputs)), None)
    return step and f"{step.node.op} gives an unknown size {place(step.node)}"


def place(node):
    inside = node.origin.inside
    return f"@ {'/'.join(Path(inside.file).parts[-2:])}:{inside.line}" if inside else ""


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recording", type=Path)
    parser.add_argument("--python-path", action="append", default=[])
    parser.add_argument("--only", default="", help="a regular expression for LIBRARY/NAME")
    parser.add_argument("--each", action="store_true", help="print a line for each model")
    parser.add_argument("--symbolic", action="store_true", help="leave the input's sizes free")
    parser.add_argument("--keep", type=Path, help="a file of results, to go on from")
    options = parser.parse_args()
    results, skipped = defaultdict(list), Counter()
    is_resumed = options.keep and options.keep.exists()
    kept = dict(map(json.loads, options.keep.read_text().splitlines())) if is_resumed else {}
    for case in map(json.loads, options.recording.read_text().splitlines()):
        title = f"{case['library']}/{case['name']}"
        if not re.search(options.only, title):
            continue
        if "skipped" in case:
            skipped[case["library"]] += 1
            continue
        if title in kept:
            results[case["library"]].append(Result(*kept[title]))
            continue
        start = time.process_time()
        try:
            result = compare(case, options.python_path, options.symbolic)
        except Exception as error:
            result = Result("wrong", 0, len(case["modules"]), f"crash: {error!r}")
        results[case["library"]].append(result)
        if options.keep:
            with options.keep.open("a") as file:
                print(json.dumps([title, result]), file=file)
        if options.each or result.verdict == "wrong":
            print(
                title, result.verdict, f"{time.process_time() - start:.1f}s", result.why, flush=True
            )
    print_shares(results, skipped)


def print_shares(results, skipped):
    print("| library | models | whole | shapes right | wrong | not run by torch |")
    print("| --- | --- | --- | --- | --- | --- |")
    for library, found in results.items():
        verdicts = Counter(each.verdict for each in found)
        right = sum(each.right for each in found) / sum(each.total for each in found)
        whole = verdicts["whole"] / len(found)
        shares = f"{whole:.1%} | {right:.1%} | {verdicts['wrong']}"
        print(f"| {library} | {len(found)} | {shares} | {skipped[library]} |")
    causes = Counter(r.why.partition(" @")[0] for found in results.values() for r in found if r.why)
    for why, count in causes.most_common(20):
        print(f"{count:5} {why}")


if __name__ == "__main__":
    main()
