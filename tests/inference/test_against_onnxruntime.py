"""On random graphs, every shape and every accept-or-reject agrees with onnxruntime.

Each graph is analysed once with symbols, and again at each size at which it is run.
"""

from collections import Counter

import pytest

from tests.support.random_graphs import ALL_MOVES, WINDOW_MOVES, compare


@pytest.mark.parametrize("moves", [WINDOW_MOVES, ALL_MOVES], ids=["window stacks", "any operator"])
def test_random_graphs(moves):
    verdicts = Counter(verdict for seed in range(200) for verdict in compare(seed, moves, length=6))
    assert verdicts.keys() <= {"runs", "fails", "undefined"}
    assert min(verdicts["runs"], verdicts["fails"]) > 100
