"""Draws calls at new seeds, runs them in the real libraries, and prints where we disagree.

Run `python -m tests.frameworks.numpy.differential numpy FIRST LAST` where the libraries and
shapelint are installed, or with `data` for PIL, OpenCV, pandas and scikit-learn. Add each kind of
disagreement to `FOUND` in that folder's `calls.py`, once it is mended.
"""

import sys
import warnings
from collections import Counter
from importlib import import_module

from tests.frameworks.numpy.record import outcome
from tests.frameworks.numpy.verdicts import SOUND, verdict
from tests.support.programs import evaluated

if __name__ == "__main__":
    warnings.simplefilter("ignore")
    source = import_module(f"tests.frameworks.{sys.argv[1]}.calls")
    scope, seen, counts = {}, set(source.calls()), Counter()
    exec(source.PRELUDE, scope)
    for seed in range(int(sys.argv[2]), int(sys.argv[3]) + 1):
        program = evaluated(source.PRELUDE)
        for call in source.calls(f"{seed}:"):
            if call not in seen:
                seen.add(call)
                try:
                    found = verdict(call, program, outcome(call, scope))
                except Exception as error:
                    found, program = f"an internal error, {error!r}", evaluated(source.PRELUDE)
                counts[found if found in SOUND else "wrong"] += 1
                if found != "right":
                    print(f"{call}  # {found}")
    print(dict(counts))
