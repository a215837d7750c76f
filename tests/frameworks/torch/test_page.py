"""docs/pytorch.md names what torch has and we leave out.

Run `python -m tests.frameworks.torch.test_page` to bring it up to date.
"""

import json
import textwrap
from collections import Counter
from pathlib import Path

from shapelint.tracing.unknown import Unknown
from tests.frameworks.torch.calls import PRELUDE
from tests.frameworks.torch.test_recorded import RECORDED, verdict
from tests.support.cli import ROOT
from tests.support.figures import FIGURES, write_table
from tests.support.programs import evaluated

PAGE = ROOT / "docs" / "pytorch.md"
MARKER = "<!-- The rest is written by `python -m tests.frameworks.torch.test_page`. -->\n"
NAMES = json.loads(Path(__file__).with_name("names.json").read_text())


def figures():
    program = evaluated(PRELUDE)
    counts = Counter(
        (verdict(call, program, real), real == "refused") for call, real in RECORDED.items()
    )
    refused = counts["right", True] + counts["missed", True]
    runs, right, unknown = len(RECORDED) - refused, counts["right", False], counts["unknown", False]
    return (
        "| calls | count | right | unknown, or passed | wrong |\n"
        "| --- | --- | --- | --- | --- |\n"
        f"| that torch runs | {runs:,} | {right:,} | {unknown} | {runs - right - unknown} |\n"
        f"| that torch refuses | {refused} | {counts['right', True]} "
        f"| {counts['missed', True]} | |\n"
    )


def generated():
    program = evaluated(PRELUDE)
    text = "\n## Left out\n\nThe result of each of these is unknown.\n"
    for place, listed in NAMES.items():
        owner, names = place.replace("torch.Tensor", "f(1)"), listed.split()
        missing = [n for n in names if type(program.build(f"[{owner}.{n}]")[0]) is Unknown]
        lead = f"**`{place}`**, {len(missing)} of {len(names)}: "
        text += f"\n{textwrap.fill(lead + ', '.join(f'`{n}`' for n in missing), 100)}\n" * bool(
            missing
        )
    return text


def test_the_page_is_current():
    assert PAGE.read_text("utf-8").partition(MARKER)[2] == generated()
    assert figures() in FIGURES.read_text("utf-8")


if __name__ == "__main__":
    PAGE.write_text(PAGE.read_text("utf-8").partition(MARKER)[0] + MARKER + generated(), "utf-8")
    write_table(figures())
