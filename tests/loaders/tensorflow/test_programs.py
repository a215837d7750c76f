"""TensorFlow programs in each saved form, held against real runs. See record.py."""

import pytest

from shapelint.inference import analyze
from shapelint.symbolic import substitute, substitute_in
from tests.support.files import load_file
from tests.support.layers import analyze_at, failures, plain, unknown_ops
from tests.support.tensorflow_files import recorded_programs

programs = pytest.mark.parametrize(
    "case", recorded_programs(), ids=lambda case: f"{case['file']} {case['program'][:60]}"
)


def results(analysis):
    """The shapes of the program's outputs. A loop of TensorFlow 1 leaves other loose ends."""
    names = analysis.graph.outputs
    own = [name for name in names if name.startswith("y")]
    return [analysis.tensor(name).shape for name in (own if "Exit" in str(names) else names)]


@programs
def test_at_each_size(case):
    graph = load_file(case["file"], case["data"])
    for size, shapes in case["runs"]:
        analysis = analyze_at(graph, *size)
        assert unknown_ops(analysis) == []
        if shapes is None:
            assert failures(analysis), size
        else:
            assert (failures(analysis), [*map(plain, results(analysis))]) == ([], shapes)


@programs
def test_at_free_sizes(case):
    analysis = analyze(load_file(case["file"], case["data"]))
    [declared] = analysis.inputs.values()
    needs = [need for step in analysis.steps for need, _ in step.requirements]
    for size, shapes in case["runs"]:
        pairs = zip(declared, size, strict=True)
        values = {symbol: n for each, n in pairs for symbol in getattr(each, "symbols", ())}
        assert all(substitute_in(need, values) for need in needs) == (shapes is not None), size
        if shapes is not None:
            assert [[substitute(n, values) for n in each] for each in results(analysis)] == shapes
