"""Recurrent layers and cells."""

from typing import Any

from ...intrinsics import native
from .module import Module
from .utilities import PackedSequence


class RNNBase(Module):
    _spelling: Any = {"in_features": "input_size"}
    _gates = 1

    def __init__(
        self,
        input_size: Any,
        hidden_size: Any,
        num_layers: int = 1,
        bias: bool = True,
        batch_first: bool = False,
        dropout: float = 0.0,
        bidirectional: bool = False,
        proj_size: int = 0,
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        self.input_size, self.hidden_size, self.num_layers, self.bias = (
            input_size,
            hidden_size,
            num_layers,
            bias,
        )
        self.batch_first, self.dropout, self.bidirectional, self.proj_size = (
            batch_first,
            dropout,
            bidirectional,
            proj_size,
        )
        self.weight_ih_l0 = native.weight(self._gates * hidden_size, input_size, dtype=dtype)
        self.weight_hh_l0 = native.weight(
            self._gates * hidden_size, proj_size or hidden_size, dtype=dtype
        )

    def flatten_parameters(self) -> None:
        pass

    reset_parameters = flatten_parameters

    def forward(self, input: Any, hx: Any = None) -> Any:
        is_packed = native.is_known(input) and type(input) is PackedSequence
        sizes = self._gates, self.input_size, self.hidden_size, self.num_layers
        options = self.bias, self.batch_first and not is_packed, self.bidirectional, self.proj_size
        result = native.recurrent(
            input.padded if is_packed else input, hx, self.weight_ih_l0, *sizes, *options
        )
        return (PackedSequence(result[0]), result[1]) if is_packed else result


class RNN(RNNBase):
    def __init__(
        self,
        input_size: Any,
        hidden_size: Any,
        num_layers: int = 1,
        nonlinearity: str = "tanh",
        *args: Any,
        **kwargs: Any,
    ) -> None:
        super().__init__(input_size, hidden_size, num_layers, *args, **kwargs)
        self.nonlinearity = nonlinearity


class GRU(RNNBase):
    _gates = 3


class LSTM(RNNBase):
    _gates = 4


class RNNCellBase(Module):
    _spelling: Any = {"in_features": "input_size"}
    _gates = 1

    def __init__(
        self, input_size: Any, hidden_size: Any, bias: bool = True, *args: Any, **kwargs: Any
    ) -> None:
        self.input_size, self.hidden_size, self.bias = input_size, hidden_size, bias
        self.weight_ih = native.weight(self._gates * hidden_size, input_size)
        self.weight_hh = native.weight(self._gates * hidden_size, hidden_size)

    def forward(self, input: Any, hx: Any = None) -> Any:
        return native.recurrent_step(
            input, hx, self._gates, self.input_size, self.hidden_size, self.bias
        )


class RNNCell(RNNCellBase):
    pass


class GRUCell(RNNCellBase):
    _gates = 3


class LSTMCell(RNNCellBase):
    _gates = 4
