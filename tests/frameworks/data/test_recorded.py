"""Each modelled function against what the real library did, the calls that it refused included."""

from pathlib import Path

from tests.frameworks.data import calls
from tests.frameworks.numpy.verdicts import hold_to_recording


def test_no_answer_is_wrong_and_few_are_missing():
    hold_to_recording(Path(__file__).with_name("recorded.jsonl"), calls, 0.1, 0.6)
