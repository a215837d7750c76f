"""Recurrent layers and cells."""

from __future__ import annotations

from typing import Any

from shapelint.frameworks.arrays.arguments import bounded, fixed, integer
from shapelint.frameworks.arrays.dtypes import need_same_type
from shapelint.graph import LAYER
from shapelint.tracing.recorder import Argument, Recorder
from shapelint.tracing.unknown import Unknown

from .table import lowers

_LSTM_GATES = 4


def _states(gates: int, state: Argument) -> list[Argument]:
    if state is None or isinstance(state, Unknown):
        return []
    return list(state) if gates == _LSTM_GATES and isinstance(state, list | tuple) else [state]


@lowers(layer="recurrent")
def recurrent(
    rec: Recorder,
    input: Argument,
    state: Argument,
    weight: Argument,
    gates: int,
    input_size: Argument,
    hidden_size: Argument,
    num_layers: Argument,
    bias: Argument,
    batch_first: Argument,
    bidirectional: Argument,
    proj_size: Argument,
) -> Any:
    array, units = rec.array(input), integer(hidden_size)
    need_same_type(rec, array, weight)
    cell = gates, units, integer(proj_size) or units, 2 * bool(bias)
    attributes = {
        "cells": (cell,) * len(bounded(range(integer(num_layers)))),
        "directions": 1 + bool(bidirectional),
        "batch_first": bool(batch_first),
        "in_features": fixed(input_size),
        "stacks_states": True,
        "returns_sequences": True,
    }
    count = 3 if gates == _LSTM_GATES else 2
    steps, *last = rec.emit_many(
        "Recurrent", LAYER, count, [array, *_states(gates, state)], attributes
    )
    return steps, tuple(last) if gates == _LSTM_GATES else last[0]


@lowers(layer="recurrent_step")
def recurrent_step(
    rec: Recorder,
    input: Argument,
    state: Argument,
    weight: Argument,
    gates: int,
    input_size: Argument,
    hidden_size: Argument,
    bias: Argument,
) -> Any:
    need_same_type(rec, input := rec.array(input), weight)
    units = integer(hidden_size)
    attributes = {
        "cells": ((gates, units, units, 2 * bool(bias)),),
        "in_features": fixed(input_size),
    }
    count = 2 if gates == _LSTM_GATES else 1
    results = rec.emit_many(
        "RecurrentStep", LAYER, count, [input, *_states(gates, state)], attributes
    )
    return tuple(results) if gates == _LSTM_GATES else results[0]
