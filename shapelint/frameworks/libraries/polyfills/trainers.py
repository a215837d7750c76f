"""Whatever calls a model on a script's behalf: Accelerate, torchinfo and tqdm."""

from typing import Any

from ...intrinsics import native, torch


class Accelerator:
    device = torch.device()

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        pass

    def prepare(self, *args: Any, **kwargs: Any) -> Any:
        for each in args:
            native.stored.may_be_wrapped(each, "module.")
        return args[0] if len(args) == 1 else args

    def backward(self, loss: Any) -> None:
        loss.backward()

    def unwrap_model(self, model: Any) -> Any:
        return model

    def __getattr__(self, name: str) -> Any:
        return native.unknown(f"Accelerator.{name} is not modelled")


def _probe(model: Any, inputs: Any, kwargs: Any) -> Any:
    was_training = model.training
    model.eval()
    model(**inputs, **kwargs) if isinstance(inputs, dict) else model(*inputs, **kwargs)
    model.train(was_training)
    return native.unknown("a summary is not modelled", object)


def _sized(input_size: Any, batch: Any) -> Any:
    sizes = [input_size] if isinstance(input_size[0], int) else input_size
    return [
        torch.zeros(*batch, *each).to(native.unknown("the type is not followed")) for each in sizes
    ]


def torchinfo_summary(
    model: Any,
    input_size: Any = None,
    input_data: Any = None,
    batch_dim: Any = None,
    **options: Any,
) -> Any:
    own = "cache_forward_pass col_names col_width depth device dtypes mode row_settings verbose"
    kwargs = {name: value for name, value in options.items() if name not in own.split()}
    if input_data is not None:
        return _probe(model, [input_data] if torch.is_tensor(input_data) else input_data, kwargs)
    if input_size is not None and batch_dim in (None, 0):
        return _probe(model, _sized(input_size, () if batch_dim is None else (1,)), kwargs)
    return native.unknown("a summary is not modelled", object)


def torchsummary_summary(model: Any, input_size: Any, *args: Any, **options: Any) -> Any:
    return _probe(
        model, [input_size] if torch.is_tensor(input_size) else _sized(input_size, (2,)), {}
    )


class tqdm:  # noqa: N801
    def __init__(self, iterable: Any = None, *args: Any, **kwargs: Any) -> None:
        self.iterable = iterable

    def __iter__(self) -> Any:
        return iter(self.iterable)

    def __len__(self) -> int:
        return len(self.iterable)

    def __enter__(self) -> Any:
        return self

    def __exit__(self, *details: Any) -> None:
        pass

    @staticmethod
    def write(*args: Any, **kwargs: Any) -> None:
        pass

    def __getattr__(self, name: str) -> Any:
        return native.unknown("a progress bar is not modelled")


def trange(*args: Any, **kwargs: Any) -> Any:
    return tqdm(range(*args))
