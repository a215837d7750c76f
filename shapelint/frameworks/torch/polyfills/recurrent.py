"""Recurrent layers and cells."""

from typing import Any

from ...intrinsics import native
from .module import Module
from .utilities import PackedSequence


class _Recurrent(Module):
    __lacks__ = (
        "all_weights check_forward_args check_hidden_size check_input get_expected_cell_size "
        "get_expected_hidden_size mode permute_hidden"
    )
    weight_ih_l0: Any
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
        rows, gives = self._gates * hidden_size, proj_size or hidden_size
        directions = ("", "_reverse") if bidirectional is True else ("",)
        takes = 2 * gives if bidirectional else gives
        for layer in range(num_layers if native.is_fixed(num_layers > 0) else 1):
            shapes: Any = {
                "weight_ih": (rows, takes if layer else input_size),
                "weight_hh": (rows, gives),
            }
            if bias is not False:
                shapes |= {"bias_ih": (rows,), "bias_hh": (rows,)}
            if (proj_size > 0) is True:
                shapes["weight_hr"] = proj_size, hidden_size
            for suffix in directions:
                for name, sizes in shapes.items():
                    vars(self)[f"{name}_l{layer}{suffix}"] = native.weight(*sizes, dtype=dtype)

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


class RNNBase(_Recurrent):
    def __init__(self, mode: str, *args: Any, **kwargs: Any) -> None:
        self._gates = {"LSTM": 4, "GRU": 3}.get(mode, 1)
        super().__init__(*args, **kwargs)


class _OfOneMode(RNNBase):
    __init__: Any = _Recurrent.__init__


class RNN(_OfOneMode):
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


class GRU(_OfOneMode):
    _gates = 3


class LSTM(_OfOneMode):
    _gates = 4


class RNNCellBase(Module):
    _spelling: Any = {"in_features": "input_size"}
    _gates = 1

    def __init__(
        self,
        input_size: Any,
        hidden_size: Any,
        bias: bool,
        num_chunks: int,
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        self.input_size, self.hidden_size, self.bias = input_size, hidden_size, bias
        rows = num_chunks * hidden_size
        self.weight_ih = native.weight(rows, input_size, dtype=dtype)
        self.weight_hh = native.weight(rows, hidden_size, dtype=dtype)
        self.bias_ih = native.weight(rows, dtype=dtype) if bias else None
        self.bias_hh = native.weight(rows, dtype=dtype) if bias else None

    def reset_parameters(self) -> None:
        pass

    def forward(self, input: Any, hx: Any = None) -> Any:
        return native.recurrent_step(
            input, hx, self.weight_ih, self._gates, self.input_size, self.hidden_size, self.bias
        )


class _GatedCell(RNNCellBase):
    def __init__(
        self,
        input_size: Any,
        hidden_size: Any,
        bias: bool = True,
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        super().__init__(input_size, hidden_size, bias, self._gates, device, dtype)


class RNNCell(RNNCellBase):
    def __init__(
        self,
        input_size: Any,
        hidden_size: Any,
        bias: bool = True,
        nonlinearity: str = "tanh",
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        super().__init__(input_size, hidden_size, bias, 1, device, dtype)
        self.nonlinearity = nonlinearity


class GRUCell(_GatedCell):
    _gates = 3


class LSTMCell(_GatedCell):
    _gates = 4
