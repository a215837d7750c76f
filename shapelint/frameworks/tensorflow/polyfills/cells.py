"""The recurrent cells of TensorFlow 1, and the functions that run them over a sequence."""

from collections import namedtuple
from typing import Any

from ...intrinsics import keras, native, tf
from .scopes import variable_scope
from .structures import mapped

LSTMStateTuple = namedtuple("LSTMStateTuple", "c h")


class RNNCell:
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        pass

    def zero_state(self: Any, batch_size: Any, dtype: Any) -> Any:
        return mapped(lambda size: tf.zeros([batch_size, size]), self.state_size)

    def get_initial_state(
        self, inputs: Any = None, batch_size: Any = None, dtype: Any = None
    ) -> Any:
        return self.zero_state(native.sizes(inputs)[0] if batch_size is None else batch_size, dtype)

    def __call__(self, inputs: Any, state: Any, scope: Any = None) -> Any:
        return native.unknown("a recurrent cell of your own is not followed"), state


class BasicRNNCell(RNNCell):
    def __init__(self, num_units: Any, *args: Any, **kwargs: Any) -> None:
        self.output_size = self.state_size = num_units
        self._step = keras.layers.SimpleRNNCell(num_units)

    def __call__(self, inputs: Any, state: Any, scope: Any = None) -> Any:
        output = self._step(inputs, [state])[0]
        return output, output


class GRUCell(BasicRNNCell):
    def __init__(self, num_units: Any, *args: Any, **kwargs: Any) -> None:
        self.output_size = self.state_size = num_units
        self._step = keras.layers.GRUCell(num_units, reset_after=False)


class LSTMCell(RNNCell):
    def __init__(self, num_units: Any, *args: Any, **kwargs: Any) -> None:
        self.output_size = kwargs.get("num_proj") or num_units
        self.state_size: Any = LSTMStateTuple(num_units, self.output_size)
        self._step = keras.layers.LSTMCell(num_units)
        self._is_plain = not kwargs.get("num_proj")
        if kwargs.get("state_is_tuple") is False or (len(args) > 1 and args[1] is False):
            self.state_size, self._is_plain = num_units + self.output_size, False
        if len(args) > 3:
            self.output_size = self.state_size = native.unknown("a projection is not known", int)
            self._is_plain = False

    def __call__(self, inputs: Any, state: Any, scope: Any = None) -> Any:
        if not self._is_plain:
            return native.labelled("cell", "with_last_axis", inputs, self.output_size), state
        output = self._step(inputs, [state[1], state[0]])[0]
        return output, LSTMStateTuple(output, output)


BasicLSTMCell = LSTMCell


class MultiRNNCell(RNNCell):
    def __init__(self, cells: Any, state_is_tuple: bool = True) -> None:
        self._cells, self._is_joined = cells, not state_is_tuple
        self.output_size = cells[-1].output_size
        self.state_size: Any = tuple(each.state_size for each in cells)
        if self._is_joined:
            self.state_size = sum(self.state_size)

    def __call__(self, inputs: Any, state: Any, scope: Any = None) -> Any:
        if self._is_joined:
            return native.labelled("cell", "with_last_axis", inputs, self.output_size), state
        states, had_failed = [], native.has_failed()
        for at, cell in enumerate(self._cells):
            if native.has_failed() and not had_failed:
                return native.after_error(), native.after_error()
            with variable_scope(f"cell_{at}"):
                inputs, after = cell(inputs, state[at])
            states.append(after)
        return inputs, tuple(states)


def DropoutWrapper(cell: Any, *args: Any, **kwargs: Any) -> Any:  # noqa: N802
    return cell


def _not_followed() -> Any:
    return native.unknown("the inputs of a recurrent cell are not known")


def dynamic_rnn(
    cell: Any,
    inputs: Any,
    sequence_length: Any = None,
    initial_state: Any = None,
    dtype: Any = None,
    parallel_iterations: Any = None,
    swap_memory: Any = False,
    time_major: Any = False,
    scope: Any = None,
) -> Any:
    """Every step is like the first."""
    if not native.has_rank(inputs):
        return _not_followed(), _not_followed()
    sizes = native.sizes(inputs)
    if len(sizes) < 3:
        return native.labelled("dynamic_rnn", "need_steps", inputs), native.after_error()
    rows = sizes[1 if time_major else 0]
    step = native.labelled("step", "shaped", inputs, (rows, *sizes[2:]))
    state = cell.zero_state(rows, dtype) if initial_state is None else initial_state
    with variable_scope(scope or "rnn"):
        output, state = cell(step, state)
    if not native.has_rank(output):
        return output if native.is_unknown(output) else _not_followed(), state
    whole = (*sizes[:2], *native.sizes(output)[1:])
    return native.labelled("dynamic_rnn", "shaped", output, whole), state


def static_rnn(
    cell: Any,
    inputs: Any,
    initial_state: Any = None,
    dtype: Any = None,
    sequence_length: Any = None,
    scope: Any = None,
) -> Any:
    if not native.is_known(inputs) or not native.has_rank(inputs[0]):
        return _not_followed(), _not_followed()
    rows = native.sizes(inputs[0])[0]
    state = cell.zero_state(rows, dtype) if initial_state is None else initial_state
    with variable_scope(scope or "rnn"):
        output, state = cell(inputs[0], state)
    return [output] * len(inputs), state


def bidirectional_dynamic_rnn(
    cell_fw: Any,
    cell_bw: Any,
    inputs: Any,
    sequence_length: Any = None,
    initial_state_fw: Any = None,
    initial_state_bw: Any = None,
    *args: Any,
    time_major: Any = False,
    scope: Any = None,
    **kwargs: Any,
) -> Any:
    with variable_scope(scope or "bidirectional_rnn"):
        ahead = dynamic_rnn(
            cell_fw, inputs, None, initial_state_fw, time_major=time_major, scope="fw"
        )
        behind = dynamic_rnn(
            cell_bw, inputs, None, initial_state_bw, time_major=time_major, scope="bw"
        )
    return (ahead[0], behind[0]), (ahead[1], behind[1])


def static_bidirectional_rnn(
    cell_fw: Any,
    cell_bw: Any,
    inputs: Any,
    initial_state_fw: Any = None,
    initial_state_bw: Any = None,
    *args: Any,
    scope: Any = None,
    **kwargs: Any,
) -> Any:
    with variable_scope(scope or "bidirectional_rnn"):
        ahead, first = static_rnn(cell_fw, inputs, initial_state_fw, scope="fw")
        behind, second = static_rnn(cell_bw, inputs, initial_state_bw, scope="bw")
    return [tf.concat([ahead[0], behind[0]], -1)] * len(inputs), first, second
