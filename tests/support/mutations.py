"""Seeded damage to a file's bytes, or to the values in its tree."""

import copy

ODD_VALUES = [
    *(
        None,
        True,
        False,
        0,
        1,
        -1,
        2,
        3,
        7,
        -5,
        10**6,
        2**63,
        10**30,
        0.5,
        -2.0,
        1e308,
        float("inf"),
    ),
    *("", "x", "y", "same", "N", "2*3", "(1, 2)", "1/0", "9**9**9", "channels_first", "\0", "é"),
    *([], [[]], [0], [-1], [1, 2], [2, 2, 2], [None], [[1, 2], [3, 4]], ["x", 0, 0], [1, [2]]),
    *({}, {"a": 1}, {"start": 1, "stop": None, "step": 0}, {"class_name": "Dense", "config": {}}),
]
_TOKENS = [*(bytes([each]) for each in b"{}[](),:-#&*!|>'\"\t\n \0\xff?%"), b"*a", b"&a ", b"<<: "]


def mutated_bytes(data, random):
    data = bytearray(data)
    for _ in range(random.randint(1, 3)):
        start = random.randrange(len(data) + 1)
        end = start + random.choice([0, 0, 1, 1, 2, 8, 60, len(data)])
        other = random.randrange(len(data) + 1)
        data[start:end] = random.choice([b"", random.choice(_TOKENS), data[other : other + 20]])
    return bytes(data)


def mutated_tree(tree, random, donor):
    """`tree` with values removed, made odd, or taken from `donor`."""
    tree, gifts = copy.deepcopy(tree), _slots(donor)
    for _ in range(random.randint(1, 2)):
        holder, key = random.choice(_slots(tree))
        giver, gift = random.choice(gifts)
        alike = [each[name] for each, name in gifts if name == key] or [giver[gift]]
        action = random.random()
        if action < 0.15 and len(holder) > 1:
            del holder[key]
        elif action < 0.25 and isinstance(holder, dict) and isinstance(gift, str):
            holder[gift] = copy.deepcopy(giver[gift])
        else:
            holder[key] = copy.deepcopy(random.choice(alike if action < 0.5 else ODD_VALUES))
    return tree


def _slots(tree):
    if not isinstance(tree, dict | list):
        return []
    keys = tree if isinstance(tree, dict) else range(min(len(tree), 8))
    return [slot for key in keys for slot in [(tree, key), *_slots(tree[key])]]
