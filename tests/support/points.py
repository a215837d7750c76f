"""Sizes and conditions at one choice of their symbols."""

from shapelint.symbolic.evaluate import Table


def evaluate(size, point):
    return _row(point).values(size)[0]


def holds_at(condition, point):
    return _row(point).truths(condition)[0]


def _row(point):
    return Table({symbol: [value] for symbol, value in point.items()})
