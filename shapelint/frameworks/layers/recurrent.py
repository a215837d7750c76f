"""Recurrent layers."""

from __future__ import annotations

from functools import partial

from shapelint.graph import WindowKind

from .catalog import layer_type
from .kinds import AMOUNT, COUNT, FLAG, choice, list_of
from .layer import ONE_OR_MORE, WRAPPED, Call, Layer, Tensors
from .parameters import BIAS, DATA_FORMAT, KERNEL, OUT_CHANNELS, Parameter
from .windows import DILATION, PADDING, STRIDE, read_window
from .wrappers import LAYER, opaque

INPUT_SIZE = Parameter(COUNT, "input_size in_features", role="in_features")
UNITS = Parameter(COUNT, "hidden_size", keras="units", caffe="num_output", role="out_features")
DEPTH = Parameter(COUNT, "num_layers")
PROJECTION = Parameter(AMOUNT, "proj_size")
IS_BIDIRECTIONAL = Parameter(FLAG, "bidirectional")
BATCH_FIRST = Parameter(FLAG, "batch_first")
TIME_MAJOR = Parameter(FLAG, "time_major")
RETURNS_SEQUENCES = Parameter(FLAG, "return_sequences", role="return_sequences")
RETURNS_STATE = Parameter(FLAG, "return_state")
RESETS_AFTER = Parameter(FLAG, "reset_after")
CELL = Parameter(WRAPPED, "cell")
CELLS = Parameter(list_of(WRAPPED, "a list of cells"), "cells")
BACKWARD = Parameter(WRAPPED, "backward_layer")
MERGE_MODE = Parameter(choice("concat", "sum", "mul", "ave"), "merge_mode")

_RETURNS = (RETURNS_SEQUENCES, RETURNS_STATE)
_RECURRENT = (
    *(INPUT_SIZE, UNITS, DEPTH, IS_BIDIRECTIONAL, BATCH_FIRST, TIME_MAJOR, BIAS),
    *_RETURNS,
)
_OPTIONS = (
    "dropout recurrent_dropout recurrent_activation unit_forget_bias go_backwards stateful unroll "
    "use_cudnn implementation nonlinearity zero_output_for_mask"
)
_MOST_LAYERS = 100

_recurrent_type = partial(layer_type, ignores=_OPTIONS, inputs=ONE_OR_MORE)


@_recurrent_type(*_RECURRENT, PROJECTION, keras="LSTM CuDNNLSTM", torch="LSTM")
def lstm(call: Call) -> Tensors:
    return _recur(call, [call])


@_recurrent_type(*_RECURRENT, RESETS_AFTER, keras="GRU CuDNNGRU", torch="GRU")
def gru(call: Call) -> Tensors:
    return _recur(call, [call])


@_recurrent_type(*_RECURRENT, CELL, keras="SimpleRNN RNN", torch="RNN")
def rnn(call: Call) -> Tensors:
    """PyTorch's RNN is Keras's SimpleRNN, while Keras's RNN runs the cells that it is given."""
    cell = call.get(CELL)
    if cell is None:
        return _recur(call, [call])
    stacked = call.wrapping(cell).get(CELLS) if cell.type.lower is stacked_cells else None
    cells = [call.wrapping(each) for each in stacked or [cell]]
    if any(each.layer.type.lower not in _GATES for each in cells):
        return opaque(call)
    return _recur(call, cells)


@_recurrent_type(INPUT_SIZE, UNITS, BIAS, keras="LSTMCell", torch="LSTMCell")
def lstm_cell(call: Call) -> Tensors:
    return _step(call)


@_recurrent_type(INPUT_SIZE, UNITS, BIAS, RESETS_AFTER, keras="GRUCell", torch="GRUCell")
def gru_cell(call: Call) -> Tensors:
    return _step(call)


@_recurrent_type(INPUT_SIZE, UNITS, BIAS, keras="SimpleRNNCell", torch="RNNCell")
def simple_cell(call: Call) -> Tensors:
    return _step(call)


@layer_type(CELLS, keras="StackedRNNCells")
def stacked_cells(call: Call) -> Tensors:
    """It has a shape rule only as the cell of an RNN."""
    return opaque(call)


@_recurrent_type(
    *(OUT_CHANNELS, KERNEL, STRIDE, PADDING, DILATION, DATA_FORMAT, BIAS, *_RETURNS),
    keras="ConvLSTM#D",
)
def convolutional_lstm(call: Call) -> Tensors:
    folded = call.piece(call.inputs[:1]).emit("FoldTime")
    steps = call.piece(folded).emit(
        "Convolution",
        window=read_window(call, WindowKind.CONV),
        channels_last=call.channels_last,
        in_channels=call.built_size(-1 if call.channels_last else 2),
        out_channels=call.need(OUT_CHANNELS),
        bias=call.get(BIAS, True),
        gates=4,
    )
    return call.emit(
        "LastOrAllSteps",
        [*steps, *call.inputs],
        outputs=3 if call.get(RETURNS_STATE) else 1,
        returns_sequences=call.get(RETURNS_SEQUENCES, False),
    )


@layer_type(LAYER, BACKWARD, MERGE_MODE, keras="Bidirectional", inputs=ONE_OR_MORE)
def bidirectional(call: Call) -> Tensors:
    """The outputs are the merged sequence (or both), then the forward and the backward states."""
    forward = call.need(LAYER)
    layers = (forward, call.get(BACKWARD, forward))
    if not all(map(_is_recurrent, layers)):
        return opaque(call)
    sequence, states = call.inputs[:1], call.inputs[1:]
    halves = (states[: len(states) // 2], states[len(states) // 2 :])
    (ahead, *ahead_states), (behind, *behind_states) = (
        call.piece(sequence + half).wrapping(_built_like(layer, call.layer)).lower()
        for layer, half in zip(layers, halves, strict=True)
    )
    mode = call.get(MERGE_MODE, None if "merge_mode" in call.layer.arguments else "concat")
    merged: Tensors = (ahead, behind)
    if mode == "concat":
        merged = call.piece(merged).emit("Concat", domain="", axis=-1)
    elif mode is not None:
        merged = call.piece(merged).emit("Merge")
    return call.expose((*merged, *ahead_states, *behind_states))


_GATES = {lstm: 4, lstm_cell: 4, gru: 3, gru_cell: 3, rnn: 1, simple_cell: 1}


def _is_recurrent(layer: Layer) -> bool:
    return layer.type.lower in (lstm, gru, rnn, convolutional_lstm)


def _built_like(layer: Layer, wrapper: Layer) -> Layer:
    return layer if layer.built.input_shapes else layer._replace(built=wrapper.built)


def _cell(call: Call) -> tuple[int, int, int, int]:
    """A cell's gates, its units, its output size, and its bias vectors per gate."""
    gates, units = _GATES[call.layer.type.lower], call.need(UNITS)
    if (call.get(PROJECTION) or 0) >= units:
        call.refuse(PROJECTION, f"must be below hidden_size, which is {units}")
    is_doubled = not call.is_keras or call.layer.origin.type.startswith("CuDNN")
    is_doubled = is_doubled or (gates == 3 and call.get(RESETS_AFTER, True))
    return gates, units, call.get(PROJECTION) or units, call.get(BIAS, True) * (1 + is_doubled)


def _recur(call: Call, cells: list[Call]) -> Tensors:
    """Keras returns the last step unless told otherwise; the others, all steps and the states."""
    depth = call.get(DEPTH, 1)
    if depth > _MOST_LAYERS:
        call.refuse(DEPTH, f"is above {_MOST_LAYERS}, the limit")
    described = tuple(map(_cell, cells)) * depth
    speaks_keras = call.is_keras or call.get(RETURNS_SEQUENCES) is not None
    states = sum(2 if gates == 4 else 1 for gates, *_ in described[: None if call.is_keras else 1])
    return call.emit(
        "Recurrent",
        outputs=1 + states * call.get(RETURNS_STATE, not speaks_keras),
        cells=described,
        in_features=call.get(INPUT_SIZE) or call.built_size(-1),
        directions=2 if call.get(IS_BIDIRECTIONAL) else 1,
        batch_first=call.get(BATCH_FIRST, speaks_keras and not call.get(TIME_MAJOR)),
        returns_sequences=call.get(RETURNS_SEQUENCES, not speaks_keras),
        stacks_states=not call.is_keras,
    )


def _step(call: Call) -> Tensors:
    """A cell called by itself gives its output and its states; PyTorch's, only the states."""
    cell = _cell(call)
    return call.emit(
        "RecurrentStep",
        outputs=call.is_keras + (2 if cell[0] == 4 else 1),
        cells=(cell,),
        in_features=call.get(INPUT_SIZE) or call.built_size(-1),
    )
