"""Draws calls at new seeds, runs them in the real libraries, and prints where we disagree.

Run `python -m tests.frameworks.torch.differential FIRST LAST` where the libraries and shapelint
are installed. Each seed draws every template of `calls.py`, with other element types and shapes.
Add each kind of disagreement to `FOUND` there, once it is mended.
"""

import random
import re
import sys
import warnings
from collections import Counter

from tests.frameworks.torch.calls import CHOICES, PRELUDE, calls
from tests.frameworks.torch.record import outcome
from tests.frameworks.torch.test_recorded import verdict
from tests.support.programs import evaluated

_SHAPES = [*CHOICES["S"], "0", "0, 4", "2, 0, 4", "1, 1", "1, 4, 1, 1"]


def varied(call, chance):
    def retyped(match):
        return f"{chance.choice('dibcu')}(" if chance.random() < 0.25 else match[0]

    def reshaped(match):
        return f"{match[1]}({chance.choice(_SHAPES)})" if chance.random() < 0.1 else match[0]

    return re.sub(r"\b([fib])\([\d, ]*\)", reshaped, re.sub(r"\b[fib]\(", retyped, call))


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    scope, seen, counts = {}, set(calls()), Counter()
    exec(PRELUDE, scope)
    for seed in range(int(sys.argv[1]), int(sys.argv[2]) + 1):
        chance, program = random.Random(seed), evaluated(PRELUDE)
        for call in (varied(each, chance) for each in calls(f"{seed}:")):
            if call not in seen and "np." not in call and not re.search(r"\ba\(", call):
                seen.add(call)
                try:
                    found = verdict(call, program, outcome(call, scope))
                except Exception as error:
                    found, program = f"an internal error, {error!r}", evaluated(PRELUDE)
                counts[found if found in ("right", "unknown", "missed") else "wrong"] += 1
                if found not in ("right", "unknown"):
                    print(f"{call}  # {found}")
    print(dict(counts))
