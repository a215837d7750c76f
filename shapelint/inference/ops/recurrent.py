"""Recurrent layers. A cell is (gates, units, output size, bias vectors per gate)."""

from __future__ import annotations

from shapelint.graph import Framework
from shapelint.symbolic import Size, equal, product

from ..analysis import Fault, InputAxis
from ..contracts import expect_input, lacks_batch
from ..op import Op
from ..registry import Result, layer_rule, shape_rule
from ..tensor import Shape, write_shape
from ..traits import Trait
from .weights import count_parameters, features_in, held_axis

_GATES = {"RNN": 1, "GRU": 3, "LSTM": 4}
_DIRECTIONS = {"forward": 1, "reverse": 1, "bidirectional": 2}
_LSTM_GATES = 4


@shape_rule(*_GATES, traits=Trait.COMPOSITE)
def recurrent(op: Op) -> Result:
    return recur(op, _GATES[op.node.op], input_axis=2)


def recur(op: Op, gates: int, input_axis: int) -> Result:
    """A recurrent layer whose weights take their input along `input_axis`, 1 or 2."""
    shape, is_batch_first = op.shape(0, rank=3), op.flag("layout")
    batch, steps = shape[:2] if is_batch_first else (shape[1], shape[0])
    directions = _DIRECTIONS.get(op.text("direction", "forward"))
    if directions is None:
        op.fail(Fault.SHAPE, f"has the unknown direction {op.text('direction')}")
    hidden = op.optional_integer("hidden_size") or op.shape(2, rank=3)[input_axis]
    features = op.shape(1, rank=3)[input_axis]
    op.match(shape[2], features, Fault.MATMUL, "features", InputAxis(0, 2))

    def weights(takes: Size) -> tuple[Size, ...]:
        gives = gates * hidden
        return (directions, gives, takes) if input_axis == 2 else (directions, takes, gives)

    state = (batch, directions, hidden) if is_batch_first else (directions, batch, hidden)
    expect_input(op, 1, "weights", weights(features))
    expect_input(op, 2, "recurrent weights", weights(hidden))
    expect_input(op, 3, "biases", (directions, 2 * gates * hidden))
    expect_input(op, 4, "sequence lengths", (batch,))
    expect_input(op, 5, "an initial state", state)
    expect_input(op, 6, "an initial cell state", state)
    expect_input(op, 7, "peephole weights", (directions, 3 * hidden))
    return [(batch, steps, *state[1:]) if is_batch_first else (steps, *state), state, state]


@layer_rule("Recurrent", traits=Trait.COMPOSITE)
def recurrent_layer(op: Op) -> Result:
    shape, directions = op.shape(0, rank=3 - lacks_batch(op, 3)), op.integer("directions")
    batch = () if len(shape) == 2 else shape[:1] if op.flag("batch_first") else shape[1:2]
    widths = _state_widths(op, shape, directions)
    cells = op.attribute("cells", tuple)
    states: list[Shape] = [(*batch, width) for width in widths]
    if op.flag("stacks_states"):
        states = [
            (len(cells) * directions, *state) for state in states[: len(states) // len(cells)]
        ]
    _check_initial_states(op, states, first=1)
    _, _, width, _ = cells[-1]
    leading = shape[:-1] if _returns_sequences(op) else batch
    return [(*leading, width * directions), *states]


@layer_rule("RecurrentStep", traits=Trait.COMPOSITE)
def recurrent_step(op: Op) -> Result:
    shape = op.shape(0, rank=2 - lacks_batch(op, 2))
    states: list[Shape] = [(*shape[:-1], width) for width in _state_widths(op, shape, 1)]
    _check_initial_states(op, states, first=1)
    return [states[0]] * len(op.node.outputs)


@layer_rule("LastOrAllSteps")
def last_or_all_steps(op: Op) -> Result:
    """The inputs are the steps, with time folded into the batch; the sequence; and any states."""
    step, (batch, length, *_) = op.shape(0, min_rank=1)[1:], op.shape(1, min_rank=2)
    state = (batch, *step)
    _check_initial_states(op, [state, state], first=2)
    return [(batch, length, *step) if _returns_sequences(op) else state, state, state]


def _state_widths(op: Op, shape: Shape, directions: int) -> list[int]:
    """The width of each state of each cell. Also holds the input against the weights."""
    takes = features_in(op, shape)
    parameters: Size = 0
    widths = []
    for gates, units, width, biases in op.attribute("cells", tuple):
        projection = width * units if width != units else 0
        parameters += directions * (gates * units * (takes + width + biases) + projection)
        widths += [width, units] if gates == _LSTM_GATES else [width]
        takes = width * directions
    count_parameters(op, parameters)
    return widths


def _check_initial_states(op: Op, states: list[Shape], first: int) -> None:
    given = range(first, len(op.inputs))
    if given and len(given) != len(states):
        op.require(False, Fault.SHAPE, f"needs {len(states)} initial states, but gets {len(given)}")
        return
    for index, state in zip(given, states, strict=False):
        shape = op.shape(index, rank=len(state))
        message = f"needs an initial state of {write_shape(state)}, but gets {write_shape(shape)}"
        for axis, (size, wanted) in enumerate(zip(shape, state, strict=True)):
            place = InputAxis(index, axis)
            op.require(
                equal(size, wanted), Fault.SHAPE, message, place, actual=size, expected=wanted
            )


def _returns_sequences(op: Op) -> bool:
    stated = op.flag("returns_sequences")
    is_a_choice = op.node.origin.framework is Framework.TENSORFLOW
    return op.setting("return_sequences", stated) if is_a_choice else stated


@layer_rule("Steps")
def steps(op: Op) -> Result:
    """A sequence as steps, samples and features. The layer is unrolled for one number of steps."""
    shape = op.shape(0, min_rank=3)
    for axis, (size, what) in enumerate(
        zip(op.shape(1, rank=2), ("steps", "samples"), strict=True)
    ):
        op.match(size, shape[axis], Fault.SHAPE, what, InputAxis(1, axis), InputAxis(0, axis))
    if op.has(2):
        op.match(op.shape(2, min_rank=1)[0], shape[1], Fault.SHAPE, "samples", InputAxis(2, 0))
    length = shape[0] if op.step.violations else held_axis(op, shape, 0, None, Fault.SHAPE)
    return length, shape[1], product(shape[2:])
