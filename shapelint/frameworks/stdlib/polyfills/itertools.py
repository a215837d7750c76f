"""`itertools`."""

from typing import Any

from ...intrinsics import native


class chain:  # noqa: N801
    def __new__(cls, *iterables: Any) -> Any:
        return cls.from_iterable(iterables)

    @staticmethod
    def from_iterable(iterables: Any) -> Any:
        for each in iterables:
            yield from each


def repeat(object: Any, times: Any = None) -> Any:
    return iter([object] * times) if times is not None else (object for _ in count())


def count(start: Any = 0, step: Any = 1) -> Any:
    while True:
        yield start
        start += step


def cycle(iterable: Any) -> Any:
    items = list(iterable)
    if not native.is_known(items):
        yield from items
    while items:
        yield from items


def accumulate(iterable: Any, func: Any = None, *, initial: Any = None) -> Any:
    totals = [] if initial is None else [initial]
    for item in iterable:
        totals.append(
            item if not totals else totals[-1] + item if func is None else func(totals[-1], item)
        )
    return iter(totals)


def islice(iterable: Any, *ends: Any) -> Any:
    cut = slice(*ends)
    taken = (
        iterable
        if cut.stop is None
        else (item for _, item in zip(range(cut.stop), iterable, strict=False))
    )
    return iter(list(taken)[cut])


def product(*iterables: Any, repeat: int = 1) -> Any:
    rows: list[Any] = [()]
    for pool in [list(each) for each in iterables] * repeat:
        rows = [(*row, item) for row in rows for item in pool]
    return iter(rows)


def zip_longest(*iterables: Any, fillvalue: Any = None) -> Any:
    pools = [list(each) for each in iterables]
    longest = max(map(len, pools), default=0)
    return zip(*[pool + [fillvalue] * (longest - len(pool)) for pool in pools], strict=True)


def pairwise(iterable: Any) -> Any:
    items = list(iterable)
    return zip(items[:-1], items[1:], strict=True)  # noqa: RUF007 (this is `pairwise`)


def starmap(function: Any, iterable: Any) -> Any:
    return (function(*args) for args in iterable)


def tee(iterable: Any, n: int = 2) -> Any:
    items = list(iterable)
    return tuple(iter(items) for _ in range(n))


def permutations(iterable: Any, r: Any = None) -> Any:
    pool = list(iterable)
    picks = product(range(len(pool)), repeat=len(pool) if r is None else r)
    return (tuple(pool[at] for at in each) for each in picks if len(set(each)) == len(each))


def combinations(iterable: Any, r: int) -> Any:
    pool = list(iterable)
    picks = (each for each in permutations(range(len(pool)), r) if list(each) == sorted(each))
    return (tuple(pool[at] for at in each) for each in picks)


def takewhile(predicate: Any, iterable: Any) -> Any:
    for item in iterable:
        if not predicate(item):
            break
        yield item


def groupby(iterable: Any, key: Any = None) -> Any:
    groups: list[Any] = []
    for item in iterable:
        mark = item if key is None else key(item)
        if not groups or groups[-1][0] != mark:
            groups.append((mark, []))
        groups[-1][1].append(item)
    return iter([(mark, iter(items)) for mark, items in groups])
