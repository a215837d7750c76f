"""Draws calls at new seeds, runs them in Keras and TensorFlow, and prints where we disagree.

Run `python -m tests.frameworks.keras.differential FIRST LAST` where both and shapelint are
installed. Add each kind of disagreement to `FOUND` in `calls.py`, once it is mended.
"""

import sys
from collections import Counter

from tests.frameworks.keras.calls import calls
from tests.frameworks.keras.record_calls import outcomes
from tests.frameworks.keras.test_calls import verdicts, wrong

if __name__ == "__main__":
    seeds = range(int(sys.argv[1]), int(sys.argv[2]) + 1)
    drawn = {call for seed in seeds for call in calls(f"{seed}:")} - {*calls()}
    found = verdicts(outcomes(sorted(drawn)))
    for call, verdict in wrong(found).items():
        print(f"{call}  # {verdict}")
        found[call] = "wrong"
    print(dict(Counter(found.values())))
