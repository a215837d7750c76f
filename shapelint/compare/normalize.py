"""Taking out of an outline what depends on how its model was written down."""

from __future__ import annotations

from collections import Counter

from .key_layers import Family, Flow, KeyLayer


def normalized(key_layers: list[KeyLayer], ends: list[KeyLayer]) -> list[KeyLayer]:
    """Drop what reaches no output, flatten nested joins, and link each to its readers."""
    alive = _leading_to(ends, key_layers)
    reader_count = Counter(source for each in alive for source in each.sources)
    reader_count.update(ends)
    for join in alive:
        if join.family in (Family.MERGE, Family.CONCAT):
            feeds = [inner for feed in join.feeds for inner in _opened(join, feed, reader_count)]
            join.feeds = list({feed.source: feed for feed in feeds}.values())
    alive = _leading_to(ends, alive)
    for key_layer in alive:
        for source in key_layer.sources:
            source.readers.append(key_layer)
    return alive


def _opened(join: KeyLayer, feed: Flow, reader_count: Counter[KeyLayer]) -> list[Flow]:
    inner = feed.source
    is_direct = not (feed.resizer or feed.border or feed.relayout or feed.opaque)
    is_alike = inner.family is join.family and (inner.operation or "sum") == (
        join.operation or "sum"
    )
    return inner.feeds if is_direct and is_alike and reader_count[inner] == 1 else [feed]


def _leading_to(ends: list[KeyLayer], key_layers: list[KeyLayer]) -> list[KeyLayer]:
    reached = {*ends, *(each for each in key_layers if not each.is_layer)}
    for key_layer in reversed(key_layers):
        if key_layer in reached:
            reached.update(key_layer.sources)
    return [each for each in key_layers if each in reached]
