from random import Random

import pytest

from shapelint.sizes.patterns import conditions, describe
from shapelint.symbolic.sets import SizeSet


def sizes(test, period=1, settles=2000):
    return SizeSet.from_samples([n > 0 and test(n) for n in range(settles + period)], period)


WORDS = {
    "any size": sizes(lambda n: True),
    "at least 75": sizes(lambda n: n >= 75),
    "at most 512": sizes(lambda n: n <= 512),
    "only 3": sizes(lambda n: n == 3),
    "32 to 47": sizes(lambda n: n // 16 == 2),
    "1, 77": sizes(lambda n: n in (1, 77)),
    "multiples of 16, at least 16": sizes(lambda n: n % 16 == 0, 16),
    "multiples of 8, at least 8, at most 1024": sizes(lambda n: n % 8 == 0 and n <= 1024),
    "25 to 32, 57 to 64, … (repeating every 32)": sizes(lambda n: (n + 7) % 32 < 8, 32),
    "44, 60, 76, … (repeating every 16)": sizes(lambda n: n % 16 == 12 and n > 40, 16),
    "multiples of 4, at least 4; also 1": sizes(lambda n: n == 1 or n % 4 == 0, 4),
}


@pytest.mark.parametrize(("words", "subject"), WORDS.items(), ids=WORDS)
def test_words(words, subject):
    assert describe(subject) == words


def test_conditions_read_as_a_person_would_write_them():
    assert conditions("H", WORDS["multiples of 16, at least 16"], 1) == ["H % 16 == 0", "H >= 16"]


def test_the_conditions_of_any_set_hold_for_exactly_its_sizes():
    random = Random(3)
    for _ in range(400):
        period, settles = random.randint(1, 12), random.randint(1, 60)
        cycle = [random.random() < 0.5 for _ in range(period)]
        head = [cycle[n % period] ^ (random.random() < 0.05) for n in range(settles)]
        tail = [False] * period if random.random() < 0.4 else cycle
        subject = sizes(lambda n: head[n] if n < settles else tail[n % period], period, settles)  # noqa: B023
        if not subject.is_empty:
            written = compile(
                " and ".join(f"({c})" for c in conditions("n", subject, 1)) or "True", "", "eval"
            )
            assert [n for n in range(1, 150) if eval(written, {"n": n}) != subject.holds(n)] == []
            assert describe(subject)
