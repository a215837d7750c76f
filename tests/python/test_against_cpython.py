"""The evaluator against CPython, on generated programs. `FUZZ_ROUNDS` runs more of them."""

import itertools
import os

from shapelint.python.values import OTHERS, Gap
from shapelint.tracing.unknown import Unknown
from tests.python.random_programs import program
from tests.support.programs import evaluated

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "150"))
NAMES = ("out", "result", "total")


def really(text):
    scope = {"__name__": "__main__"}
    exec(text, scope)
    return [scope[name] for name in NAMES]


def ours(text):
    variables = evaluated(text).module.variables
    return [variables[name] for name in NAMES]


def covers(value, real):
    """Whether all that `value` claims is true of `real`."""
    if type(value) is Unknown:
        kinds = {None: object, float: int | float, int: int}
        return isinstance(real, kinds.get(value.kind, value.kind)) and (
            real is not None or not value.kind
        )
    if type(value) is not type(real):
        return False
    if type(value) is list and value and type(value[-1]) is Gap:
        known = len(value) - 1
        return covers(value[:known], real[:known]) and all(
            covers(value[-1].item, x) for x in real[known:]
        )
    if type(value) in (list, tuple):
        return len(value) == len(real) and all(map(covers, value, real))
    if type(value) is dict:
        keys = value.keys() - {OTHERS}
        is_whole = keys <= real.keys() if OTHERS in value else keys == real.keys()
        return is_whole and all(covers(value[key], real[key]) for key in keys)
    return value == real


def test_fuzz_a_program_of_constants_gives_what_python_gives(project):
    for seed in range(ROUNDS):
        text = program(seed)
        assert repr(ours(text)) == repr(really(text)), f"seed {seed}"


def test_fuzz_what_is_claimed_holds_whichever_way_the_unknowns_go(project, monkeypatch):
    exact = 0
    for seed in range(ROUNDS):
        text = program(seed, has_secrets=True)
        claimed = ours(text)
        for secrets in itertools.product((0, 3), repeat=3):
            for number, value in enumerate(secrets):
                monkeypatch.setenv(f"SECRET_{number}", str(value))
            assert covers(claimed, really(text)), f"seed {seed} with {secrets}"
        exact += "unknown" not in repr(claimed)
    assert 0 < exact < ROUNDS
