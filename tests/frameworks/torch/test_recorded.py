"""Each modelled function against what real torch did, the calls that it refused included."""

import json
from collections import Counter
from pathlib import Path

import pytest

from shapelint.python.values import plain
from shapelint.symbolic import is_known
from shapelint.tracing.recorder import Array, Dim
from shapelint.tracing.unknown import Unknown
from tests.frameworks.torch.calls import PRELUDE, calls
from tests.support.programs import evaluated

_LINES = Path(__file__).with_name("recorded.jsonl").read_text().splitlines()
RECORDED = dict(map(json.loads, _LINES[1:]))


def verdict(call, program, real):
    """ "right", "unknown", "missed" for a refusal that we let pass, or what is wrong."""
    program.vm.tracer.begin_model()
    program.vm.steps = 0
    return judged(program, program.build(f"({call},)"), real)


def judged(program, value, real):
    if program.vm.tracer.has_error or real == "refused":
        return (
            ("right" if real == "refused" else "a false error")
            if program.vm.tracer.has_error
            else "missed"
        )
    marks = set(compared(value[0] if type(value) is tuple else value, real))
    return (
        f"{value}, where torch gives {real}"
        if "wrong" in marks
        else "unknown"
        if "unknown" in marks
        else "right"
    )


def compared(value, real):
    value = value.value if type(value) is Dim else plain(value)
    if type(value) is Unknown or (type(value) is Array and value.sizes is None):
        yield "unknown"
    elif type(value) is Array and isinstance(real, dict) and len(value.sizes) == len(real["shape"]):
        for size, wanted in zip(value.sizes, real["shape"], strict=True):
            yield (
                ("right" if size == wanted else "wrong")
                if type(size) is int
                else "right"
                if is_known(size)
                else "unknown"
            )
        yield "right" if value.dtype in (None, real["dtype"]) else "wrong"
    elif isinstance(value, tuple | list) and isinstance(real, list) and len(value) == len(real):
        for pair in zip(value, real, strict=True):
            yield from compared(*pair)
    else:
        is_plain = type(value) is type(real) and not isinstance(real, list)
        yield "right" if is_plain and value == pytest.approx(real) else "wrong"


@pytest.fixture(scope="module")
def verdicts():
    program = evaluated(PRELUDE)
    return {call: verdict(call, program, real) for call, real in RECORDED.items()}


def test_the_recording_is_current():
    assert list(RECORDED) == calls()


def test_no_answer_is_wrong_and_few_are_missing(verdicts):
    assert {
        call: v for call, v in verdicts.items() if v not in ("right", "unknown", "missed")
    } == {}
    counts, refused = Counter(verdicts.values()), list(RECORDED.values()).count("refused")
    assert counts["unknown"] <= 0.01 * (len(RECORDED) - refused)
    assert counts["missed"] <= 0.1 * refused
