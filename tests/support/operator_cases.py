"""Named cases of one operator, each held against its stated answer and against onnxruntime."""

import pytest

from shapelint.inference import write_shape
from tests.support.onnx_models import Runtime, accepts, analysed, contradicts, evaluated

# The sizes at which a case with symbols is run.
SIZES = {"N": 2, "C": 4, "L": 6, "H": 8, "W": 12, "past": 3}
_NO_KERNEL = ("NOT_IMPLEMENTED", "is under development", "only *guarantees* support")


def named(cases):
    """Parametrize a test over `{name: (model, *expectations)}`."""
    return pytest.mark.parametrize("case", cases.values(), ids=cases)


def check_shapes(model, shapes, *requirements):
    """The last node gives `shapes`, as `write_shape` has them, and needs `requirements`."""
    analysis = analysed(model)
    step = analysis.steps[-1]
    assert not analysis.failures
    assert ", ".join(write_shape(output.shape) for output in step.outputs) == shapes
    assert tuple(str(each.condition) for each in step.requirements) == requirements
    runtime = Runtime(model)
    real = runtime.shapes(**SIZES)
    if real is None and any(excuse in runtime.refusal for excuse in _NO_KERNEL):
        return
    assert accepts(analysis, SIZES) == (real is not None), runtime.refusal
    for name, shape in (real or {}).items():
        assert not contradicts(evaluated(analysis.tensor(name).shape, SIZES), shape)


def check_error(model, fault, message):
    """The model has just this error, and onnxruntime does not run it either."""
    violations = [each for step in analysed(model).failures for each in step.violations]
    assert [(each.fault, each.message) for each in violations] == [(fault, message)]
    assert Runtime(model).shapes(**SIZES) is None
