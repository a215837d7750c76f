"""Hooks, aliases and changes after construction, against what the real libraries did."""

import json
from pathlib import Path

import pytest

from tests.frameworks.torch.programs import PRELUDE, PROGRAMS
from tests.frameworks.torch.test_recorded import judged
from tests.support.programs import evaluated

RECORDED = json.loads(Path(__file__).with_name("programs.json").read_text())
# What these give hangs on a tensor's layout, or on weights.
NOT_KNOWN = {
    "contiguous may return the same object",
    "a lazy layer takes the sizes of a checkpoint",
}


@pytest.mark.parametrize("title", PROGRAMS)
def test_a_program_gives_what_it_really_gave(title):
    program = evaluated(PRELUDE + PROGRAMS[title])
    verdict = judged(program, program.build("(result,)"), RECORDED[title])
    assert verdict == ("unknown" if title in NOT_KNOWN else "right")
