"""Holding what the evaluator gives for a call to what `record.py` saw."""

import json
from collections import Counter

import pytest

from shapelint.python.values import plain
from shapelint.tracing.recorder import Array, Dim
from shapelint.tracing.unknown import Unknown
from tests.support.programs import evaluated

SOUND = ("right", "unknown", "missed")


def verdict(call, program, real):
    """One of `SOUND`, where "missed" is a refusal that we let pass, or else what is wrong."""
    tracer = program.vm.tracer
    tracer.begin_model()
    program.vm.steps, program.vm.raises_own_errors = 0, True
    value = program.build(f"({call},)")
    if real == "refused":
        return "right" if tracer.has_error else "missed"
    if tracer.has_error:
        return "a false error"
    value = value[0] if type(value) is tuple else value
    marks = set(_compared(value, real))
    if "wrong" in marks:
        return f"{value} {getattr(value, 'dtype', '')}, where it is really {real}"
    return "unknown" if "unknown" in marks else "right"


def _compared(value, real):
    value = value.value if type(value) is Dim else plain(value)
    is_array = isinstance(real, dict)
    if type(value) is Unknown:
        kind = type(real.get("value") if is_array else real)
        is_wrong = value.is_number and (value.kind is float) != (kind is float)
        yield (
            "unknown"
            if not value.is_number
            else "wrong"
            if is_wrong or kind not in (int, float, bool)
            else "right"
        )
    elif type(value) is Array and value.sizes is None:
        yield "unknown"
    elif type(value) is Array and is_array and len(value.sizes) == len(real["shape"]):
        pairs = zip(value.sizes, real["shape"], strict=True)
        is_right = all(size == wanted for size, wanted in pairs if type(size) is int)
        yield "right" if is_right and value.dtype in (None, real["dtype"]) else "wrong"
    elif isinstance(value, tuple | list) and isinstance(real, list) and len(value) == len(real):
        for pair in zip(value, real, strict=True):
            yield from _compared(*pair)
    else:
        real = real.get("value", real) if is_array else real
        value = getattr(value, "name", value) if type(value) is not Array else value
        is_plain = type(value) is type(real) and not isinstance(real, list)
        yield "right" if is_plain and value == pytest.approx(real, nan_ok=True) else "wrong"


def hold_to_recording(path, source, most_unknown, most_missed):
    """The limits are shares of the calls that work, and of those that are refused."""
    recorded = dict(map(json.loads, path.read_text().splitlines()))
    assert list(recorded) == source.calls()
    program = evaluated(source.PRELUDE)
    found = {call: verdict(call, program, real) for call, real in recorded.items()}
    assert {call: each for call, each in found.items() if each not in SOUND} == {}
    counts, refused = Counter(found.values()), list(recorded.values()).count("refused")
    assert counts["unknown"] <= most_unknown * (len(recorded) - refused)
    assert counts["missed"] <= most_missed * refused
