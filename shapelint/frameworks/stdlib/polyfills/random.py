"""`random`: only the kind of each result is known."""

from typing import Any

from ...intrinsics import native


def random(*args: Any) -> Any:
    return native.varies("it is random", float)


uniform = gauss = normalvariate = betavariate = random


def randint(*args: Any) -> Any:
    return native.varies("it is random", int)


randrange = randint


def choice(items: Any) -> Any:
    return items[randint()]


def sample(items: Any, k: Any) -> Any:
    return [choice(items) for _ in range(k)]


def shuffle(items: Any) -> None:
    if isinstance(items, list) and items:
        items[:] = [choice(items)] * len(items)
