"""`torch.nn.utils`."""

from typing import Any

from ...intrinsics import native, plumbing


def _same_module(module: Any, *args: Any, **kwargs: Any) -> Any:
    module._has_other_keys = True
    return module


weight_norm = spectral_norm = remove_weight_norm = remove_spectral_norm = _same_module


def skip_init(module_cls: Any, *args: Any, **kwargs: Any) -> Any:
    return module_cls(*args, **kwargs)


class PackedSequence:
    """It keeps the padded tensor, whose time axis is as long as the longest sequence."""

    def __init__(self, padded: Any) -> None:
        self.padded = padded  # time first

    @property
    def data(self) -> Any:
        count = native.unknown("the lengths of packed sequences are not known", int)
        return self.padded.new_zeros(count, *self.padded.shape[2:])

    def __getitem__(self, index: Any) -> Any:
        return self.data if index == 0 else self.batch_sizes

    def __getattr__(self, name: str) -> Any:
        return native.unknown("the lengths of packed sequences are not known", object)


def pack_padded_sequence(
    input: Any, lengths: Any, batch_first: bool = False, enforce_sorted: bool = True
) -> Any:
    return PackedSequence(input.transpose(0, 1) if batch_first else input)


def pad_packed_sequence(
    sequence: Any, batch_first: bool = False, padding_value: float = 0.0, total_length: Any = None
) -> Any:
    _, batch, *rest = sequence.padded.shape
    length = (
        native.unknown("the longest sequence is not known", int)
        if total_length is None
        else total_length
    )
    sizes = (batch, length) if batch_first else (length, batch)
    return sequence.padded.new_zeros(*sizes, *rest), sequence.padded.new_zeros(batch).long()


def pad_sequence(
    sequences: Any, batch_first: bool = False, padding_value: float = 0.0, **options: Any
) -> Any:
    if not native.is_known(sequences[0]):
        padded = native.unknown("the shape of a sequence is not known", object)
        return plumbing.of_rank(padded, (2, 3, 4), "torch.Tensor")
    count, length = len(sequences), max(each.shape[0] for each in sequences)
    return sequences[0].new_zeros(
        *((count, length) if batch_first else (length, count)), *sequences[0].shape[1:]
    )
