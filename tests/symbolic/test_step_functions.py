import random

from shapelint.symbolic import substitute, symbol
from shapelint.symbolic.step_functions import tidied

H = symbol("H")


def test_padding_to_a_multiple_is_a_rounding_up():
    cells = H // 4
    assert tidied(cells + (7 - cells % 7) % 7) == 7 * ((H + 24) // 28)


def test_uneven_steps_stay_as_they_are():
    assert tidied(H // 2 + H // 3) == H // 2 + H // 3


def test_tidying_never_changes_a_value():
    chooser, (name,) = random.Random(0), H.symbols
    changed = 0
    for _ in range(300):
        inner = (H + chooser.randint(-3, 3)) // chooser.randint(1, 4)
        size = inner + chooser.choice([-1, 1]) * (
            (chooser.randint(-3, 3) - inner) % chooser.randint(2, 5)
        )
        tidy = tidied(size)
        changed += tidy != size
        assert all(
            substitute(tidy, {name: h}) == substitute(size, {name: h}) for h in range(0, 90, 7)
        )
    assert changed > 50
