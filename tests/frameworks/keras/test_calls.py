"""Each modelled call against what the real Keras and TensorFlow did, their refusals included."""

import json
import re
from collections import Counter
from pathlib import Path

from tests.frameworks.keras.calls import PRELUDE, calls
from tests.frameworks.torch.test_recorded import verdict
from tests.support.programs import evaluated

RECORDING = Path(__file__).with_name("calls.jsonl")
# Arguments that contradict what a function is for, and that one backend happens to get through.
ACCIDENTS = re.compile(
    r"""L\.(GRU|SimpleRNN)\(5\).*\[f\(2, 5\), f          # more states than the cell has
    | L\.RMSNormalization\(axis=(0|1|-2)                 # a scale that broadcasts the wrong way
    | L\.TimeDistributed\(L\.GlobalMaxPooling1D\(\)\)\(f\(\d+, \d+, \d+\)  # steps without length
    | L\.Flatten\('channels_first'\)\(f\(\d\)\)  # channels of a vector
    | a\(.*\) [=!]= f                                    # NumPy hands the comparison over
    | metrics\.(Precision|AUC).*f\(1?\)\)                # one score for many targets
    | losses\.categorical_focal_crossentropy             # ranks that differ
    | ops\.batch_normalization\(f\([\d, ]*1\)            # statistics for more channels than one
    | .*\.moments\(.*\[\] | ops\.(normalize|argsort)\(f\(\)  # no axes
    | L\.Normalization\(axis=\[1, -1\]\)\(f\(\d, \d\)    # one axis twice
    """,
    re.VERBOSE,
)


def verdicts(recorded):
    """By call: "right", "unknown", "missed", "excused", or what is wrong."""
    found = {}
    for number, (call, real) in enumerate(recorded):
        if number % 100 == 0:
            program = evaluated(PRELUDE)
        found[call] = verdict(call, program, real)
        # TensorFlow lets a window that is too large give an empty map, which we report.
        is_empty = found[call] == "a false error" and isinstance(real, dict) and 0 in real["shape"]
        is_wrong = found[call] not in ("right", "unknown", "missed")
        if is_empty or (is_wrong and ACCIDENTS.match(call.replace(" ", ""))):
            found[call] = "excused"
    return found


def wrong(found):
    fine = ("right", "unknown", "missed", "excused")
    return {call: each for call, each in found.items() if each not in fine}


def recorded():
    return [json.loads(line) for line in RECORDING.read_text().splitlines()[1:]]


def test_the_recording_is_current():
    assert [call for call, _ in recorded()] == calls()


def test_no_answer_is_wrong_and_few_are_missing():
    found = verdicts(recorded())
    assert wrong(found) == {}
    counts = Counter(found.values())
    assert counts["right"] >= 0.85 * len(found)
    assert counts["excused"] <= 0.015 * len(found)
