"""librosa, albumentations, `datasets` and MONAI's data against what the real libraries did."""

import re
from pathlib import Path

from tests.frameworks.libraries import calls
from tests.frameworks.numpy.verdicts import hold_to_recording


def test_no_answer_is_wrong_and_few_are_missing(install):
    text = calls.PRELUDE + " ".join(calls.calls()) + " T.SignalFillEmptyd"
    packages = {
        f"monai/{package}/__init__.py": " = ".join(
            [*set(re.findall(rf"\b{letter}\.(\w+)", text)), "0"]
        )
        for letter, package in (("T", "transforms"), ("D", "data"))
    }
    install({"monai/__init__.py": "", **packages})
    hold_to_recording(Path(__file__).with_name("recorded.jsonl"), calls, 0.12, 0.4)
