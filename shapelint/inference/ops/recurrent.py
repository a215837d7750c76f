"""RNN, GRU and LSTM."""

from __future__ import annotations

from shapelint.symbolic import Size

from ..analysis import Fault, Place
from ..contracts import expect_input
from ..op import Op
from ..registry import Result, shape_rule
from ..traits import Trait

_GATES = {"RNN": 1, "GRU": 3, "LSTM": 4}
_DIRECTIONS = {"forward": 1, "reverse": 1, "bidirectional": 2}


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
    op.match(shape[2], features, Fault.MATMUL, "features", Place(0, 2))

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
