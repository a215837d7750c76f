"""`random`: only the kind of each result is known."""

from typing import Any

from ...intrinsics import native


def random(*args: Any) -> Any:
    return native.varies("it is random", float)


uniform = gauss = normalvariate = betavariate = random


def randrange(start: Any, stop: Any = None, step: Any = 1) -> Any:
    low, high = (0, start) if stop is None else (start, stop)
    is_place = native.is_fixed(low >= 0 and step > 0) and low >= 0 and step > 0
    return native.place_below(high) if is_place else native.varies("it is random", int)


def randint(a: Any, b: Any) -> Any:
    return randrange(a, b + 1)


def choice(items: Any) -> Any:
    return items[native.varies("it is random", int)]


def sample(items: Any, k: Any) -> Any:
    return [choice(items) for _ in range(k)]


def shuffle(items: Any) -> None:
    if isinstance(items, list) and not (native.is_fixed(len(items) == 0) and len(items) == 0):
        mixed = [choice(items)] * len(items)
        items.clear()
        items.extend(mixed)
