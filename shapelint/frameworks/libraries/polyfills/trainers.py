"""Whatever calls a model on a script's behalf: Lightning, Accelerate, torchinfo and tqdm."""

from typing import Any

from ...intrinsics import native, nn, torch
from ...settings.polyfills.commands import DictConfig


class _Hooks:
    """Lightning's modules have many more members, of which none bears on a shape."""

    def save_hyperparameters(self, *args: Any, ignore: Any = (), **options: Any) -> None:
        given = native.batches.arguments_of_caller()
        if args and not isinstance(args[0], str):
            given = args[0] if isinstance(args[0], dict) else vars(args[0])
        self.hparams = DictConfig(given)

    def setup(self, stage: Any = None) -> None:
        pass

    def prepare_data(self) -> None:
        pass

    @property
    def device(self) -> Any:
        return torch.device()

    @classmethod
    def load_from_checkpoint(cls, *args: Any, **kwargs: Any) -> Any:
        return native.in_file("a checkpoint is not read", object)

    def __getattr__(self, name: str) -> Any:
        return native.unknown(f"Lightning's {name} is not modelled")


class LightningModule(_Hooks, nn.Module):  # type: ignore[misc]
    pass


class LightningDataModule(_Hooks):
    pass


class Trainer:
    def __init__(self, *args: Any, precision: Any = None, **kwargs: Any) -> None:
        self._precision = precision

    def fit(
        self,
        model: Any,
        train_dataloaders: Any = None,
        val_dataloaders: Any = None,
        datamodule: Any = None,
        **options: Any,
    ) -> None:
        if native.is_known(train_dataloaders) and isinstance(
            train_dataloaders, LightningDataModule
        ):
            train_dataloaders, datamodule = None, train_dataloaders
        source = self._set_up(model, datamodule, "fit")
        self._steps(model.eval(), "validation_step", val_dataloaders, source, "val_dataloader")
        self._steps(model.train(), "training_step", train_dataloaders, source, "train_dataloader")

    def validate(
        self, model: Any = None, dataloaders: Any = None, datamodule: Any = None, **options: Any
    ) -> Any:
        return self._evaluate(
            model, dataloaders, datamodule, "validate", "validation_step", "val_dataloader"
        )

    def test(
        self, model: Any = None, dataloaders: Any = None, datamodule: Any = None, **options: Any
    ) -> Any:
        return self._evaluate(
            model, dataloaders, datamodule, "test", "test_step", "test_dataloader"
        )

    def _evaluate(self, model: Any, loader: Any, datamodule: Any, stage: str, *names: str) -> Any:
        if native.is_known(loader) and isinstance(loader, LightningDataModule):
            loader, datamodule = None, loader
        if model is not None:
            self._steps(
                model.eval(), names[0], loader, self._set_up(model, datamodule, stage), names[1]
            )
        return native.varies("metrics are not known", object)

    def _set_up(self, model: Any, datamodule: Any, stage: str) -> Any:
        for each in [model] if datamodule is None else [datamodule, model]:
            each.prepare_data()
            each.setup(stage)
        if self._precision is not None:
            model.to(native.unknown("the precision is set"))
        return model if datamodule is None else datamodule

    def _steps(self, model: Any, step: str, loader: Any, source: Any, maker: str) -> None:
        if not native.is_known(model) or not hasattr(type(model), step):
            return
        hooks = ("on_before_batch_transfer", "on_after_batch_transfer", "transfer_batch_to_device")
        loader = getattr(source, maker)() if loader is None else loader
        is_changed = any(hasattr(type(each), name) for each in (model, source) for name in hooks)
        if is_changed or not native.is_known(loader) or isinstance(loader, list | tuple | dict):
            loader = native.unknown("the batches are not known")
        for batch in loader:
            native.batches.step(
                model, getattr(model, step), batch, native.varies("it is any batch", int)
            )

    def __getattr__(self, name: str) -> Any:
        return native.unknown(f"Lightning's {name} is not modelled")


class Accelerator:
    device = torch.device()

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        pass

    def prepare(self, *args: Any, **kwargs: Any) -> Any:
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
