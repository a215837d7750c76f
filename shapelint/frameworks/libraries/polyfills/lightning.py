"""Lightning: its trainer calls the steps, and the hooks of the model and the callbacks."""

from typing import Any

from ...intrinsics import native, nn, torch
from ...settings.polyfills.tables import AttributeDict

_AS_THEY_ARE = (None, 32, "32", "32-true")
_MIXED = (16, "16", "bf16", "16-mixed", "bf16-mixed")
# For each loop: its step, and what makes its loader.
_LOOPS = {
    "train": ("training_step", "train_dataloader"),
    "validation": ("validation_step", "val_dataloader"),
    "test": ("test_step", "test_dataloader"),
    "predict": ("predict_step", "predict_dataloader"),
}


def _call(owner: Any, hook: str, *args: Any) -> Any:
    """Only where the class has it, since Lightning's own do nothing that bears on a shape."""
    if owner is None or not native.is_known(owner):
        return None
    if hasattr(type(owner), hook) is True or (hook in vars(owner)) is True:
        return native.batches.hook(getattr(owner, hook), *args)
    return None


def _checkpoint() -> Any:
    return native.in_file("a checkpoint is not read", object)


class _Hooks:
    """Lightning's modules have many more members, of which none bears on a shape."""

    def save_hyperparameters(
        self, *args: Any, ignore: Any = None, frame: Any = None, logger: bool = True
    ) -> None:
        given = native.batches.arguments_of_caller()
        if frame is not None:
            given = native.unknown("the hyperparameters are those of another frame")
        elif args and not isinstance(args[0], str):
            given = args[0] if hasattr(args[0], "keys") else vars(args[0])
        elif args:
            given = {name: given[name] for name in args}
        for name in [ignore] if isinstance(ignore, str) else ignore or ():
            given = {key: value for key, value in given.items() if key != name}
        self.hparams = AttributeDict(vars(self).get("hparams", {}), **given)

    def setup(self, stage: Any = None) -> None:
        pass

    def prepare_data(self) -> None:
        pass

    def on_before_batch_transfer(self, batch: Any, dataloader_idx: Any = 0) -> Any:
        return batch

    on_after_batch_transfer = on_before_batch_transfer

    def transfer_batch_to_device(self, batch: Any, device: Any, dataloader_idx: Any = 0) -> Any:
        return batch

    @property
    def device(self) -> Any:
        return torch.device()

    @classmethod
    def load_from_checkpoint(
        cls: Any,
        checkpoint_path: Any,
        map_location: Any = None,
        hparams_file: Any = None,
        strict: Any = None,
        weights_only: Any = None,
        **kwargs: Any,
    ) -> Any:
        saved = native.stored.checkpoint(checkpoint_path)
        if not native.is_known(saved):
            return saved
        settings, (count, names) = (
            saved.get("hyper_parameters", {}),
            native.local_names(cls.__init__),
        )
        is_spread = saved.get("hparams_name") in (None, "kwargs") and native.is_known(settings)
        if hparams_file is not None or not is_spread or not issubclass(cls, LightningModule):
            return _checkpoint()
        given = {**settings, **kwargs}
        if any(each not in names[:count] for each in given):  # it may or may not take them
            return _checkpoint()
        model = cls(**given)
        _call(model, "configure_model")
        _call(model, "on_load_checkpoint", saved)
        is_strict = vars(model).get("strict_loading", True) if strict is None else strict
        model.load_state_dict(saved["state_dict"], strict=is_strict)
        return model

    def __getattr__(self, name: str) -> Any:
        return native.unknown(f"Lightning's {name} is not modelled")


class LightningModule(_Hooks, nn.Module):  # type: ignore[misc]
    def freeze(self) -> None:
        self.eval()

    def unfreeze(self) -> None:
        self.train()

    def on_validation_model_eval(self) -> None:
        self.eval()

    on_test_model_eval = on_predict_model_eval = on_validation_model_eval

    def predict_step(self, batch: Any, batch_idx: Any = 0, dataloader_idx: Any = 0) -> Any:
        return self(batch)


class LightningDataModule(_Hooks):
    pass


class Callback:
    def __getattr__(self, name: str) -> Any:
        return native.unknown(f"Lightning's {name} is not modelled")


class LambdaCallback(Callback):
    def __init__(self, setup: Any = None, teardown: Any = None, **hooks: Any) -> None:
        given = {"setup": setup, "teardown": teardown, **hooks}
        vars(self).update({name: hook for name, hook in given.items() if hook is not None})


class BaseFinetuning(Callback):
    def setup(self, trainer: Any, pl_module: Any, stage: Any) -> None:
        self.freeze_before_training(pl_module)

    def on_train_epoch_start(self, trainer: Any, pl_module: Any) -> None:
        _call(self, "finetune_function", pl_module, trainer.current_epoch, trainer.optimizers[0])


class Fabric:
    def __init__(self, *, precision: Any = None, plugins: Any = None, **_: Any) -> None:
        self._converts = plugins is not None or (precision in _AS_THEY_ARE + _MIXED) is not True

    def setup(self, module: Any, *args: Any, **kwargs: Any) -> Any:
        if self._converts:
            module.to(native.unknown("the precision is set"))
        return native.unknown("Fabric's wrapper is not modelled", object)

    setup_module = setup

    def __getattr__(self, name: str) -> Any:
        return native.unknown(f"Lightning's {name} is not modelled")


def _retyped(value: Any) -> Any:
    """A batch whose floats are converted to a precision that we do not follow."""
    if not native.is_known(value):
        return value
    if torch.is_tensor(value):
        is_kept = value.is_floating_point() is False
        return value if is_kept else value.to(native.unknown("the precision is set"))
    if type(value) is dict:
        return {key: _retyped(each) for key, each in value.items()}
    return type(value)(map(_retyped, value)) if type(value) in (list, tuple) else value


def _is_zero(limit: Any) -> bool:
    return bool(native.is_known(limit) and limit == 0)


class Trainer:
    datamodule: Any = None

    def __init__(
        self,
        *,
        precision: Any = None,
        callbacks: Any = None,
        fast_dev_run: Any = False,
        limit_train_batches: Any = None,
        limit_val_batches: Any = None,
        limit_test_batches: Any = None,
        limit_predict_batches: Any = None,
        num_sanity_val_steps: Any = None,
        plugins: Any = None,
        max_epochs: Any = None,
        max_steps: Any = None,
        **_: Any,
    ) -> None:
        self._precision = precision if plugins is None else native.unknown("a plugin may set it")
        self.callbacks = _listed(callbacks)
        self._checks_first = fast_dev_run is False and (
            num_sanity_val_steps is None or (num_sanity_val_steps != 0) is True
        )
        limits = limit_train_batches, limit_val_batches, limit_test_batches, limit_predict_batches
        self._trains = not (_is_zero(max_epochs) or _is_zero(max_steps))
        self._limits = dict(zip(_LOOPS, limits, strict=True))

    def fit(
        self,
        model: Any,
        train_dataloaders: Any = None,
        val_dataloaders: Any = None,
        datamodule: Any = None,
        ckpt_path: Any = None,
        weights_only: Any = None,
        **older: Any,
    ) -> None:
        loader = older.get("train_dataloader", train_dataloaders)
        loader = self._set_up(model, loader, datamodule, ckpt_path, "fit")
        _call(model, "configure_optimizers")
        self._tell(model, "on_fit_start")
        if self._checks_first:
            self._tell(model, "on_sanity_check_start")
            self._loop(model, "validation", val_dataloaders)
            self._tell(model, "on_sanity_check_end")
        if self._trains:
            self._loop(model, "train", loader, None if self._checks_first else [val_dataloaders])
        self._tell(model, "on_fit_end")
        self._tear_down(model, "fit")

    def validate(
        self,
        model: Any = None,
        dataloaders: Any = None,
        ckpt_path: Any = None,
        verbose: bool = True,
        datamodule: Any = None,
        weights_only: Any = None,
    ) -> Any:
        return self._evaluate(model, dataloaders, datamodule, ckpt_path, "validate", "validation")

    def test(
        self,
        model: Any = None,
        dataloaders: Any = None,
        ckpt_path: Any = None,
        verbose: bool = True,
        datamodule: Any = None,
        weights_only: Any = None,
        **older: Any,
    ) -> Any:
        loader = older.get("test_dataloaders", dataloaders)
        return self._evaluate(model, loader, datamodule, ckpt_path, "test", "test")

    def predict(
        self,
        model: Any = None,
        dataloaders: Any = None,
        datamodule: Any = None,
        return_predictions: Any = None,
        ckpt_path: Any = None,
        weights_only: Any = None,
    ) -> Any:
        return self._evaluate(model, dataloaders, datamodule, ckpt_path, "predict", "predict")

    def _evaluate(
        self, model: Any, loader: Any, data: Any, path: Any, stage: str, loop: str
    ) -> Any:
        if model is None:
            model, path = vars(self).get("lightning_module"), "best"
        if model is not None:
            self._loop(model, loop, self._set_up(model, loader, data, path, stage))
            self._tear_down(model, stage)
        return native.varies("metrics are not known", object)

    def _set_up(self, model: Any, loader: Any, datamodule: Any, path: Any, stage: str) -> Any:
        """Returns the loader, unless that was a data module."""
        if native.is_known(loader) and isinstance(loader, LightningDataModule):
            loader, datamodule = None, loader
        if datamodule is not None:
            self.datamodule = datamodule
        self.lightning_module = model
        self._told = _listed(self.callbacks) + _listed(_call(model, "configure_callbacks"))
        for each in (self.datamodule, model):
            _call(each, "prepare_data")
        _call(self.datamodule, "setup", stage)
        self._tell(model, "setup", stage)
        _call(model, "configure_sharded_model")
        _call(model, "configure_model")
        if path is not None and native.is_known(model):
            self._tell(model, "on_load_checkpoint", _checkpoint())
            _call(self.datamodule, "load_state_dict", _checkpoint())
            model.load_state_dict(_checkpoint())
        self._converts = (self._precision in _AS_THEY_ARE + _MIXED) is not True
        if self._converts:
            torch.set_default_dtype(native.unknown("the precision is set"))
        if (self._precision in _AS_THEY_ARE) is not True:
            model.to(native.unknown("the precision is set"))
        return loader

    def _tear_down(self, model: Any, stage: str) -> None:
        _call(self.datamodule, "teardown", stage)
        self._tell(model, "teardown", stage)

    def _tell(self, model: Any, hook: str, *args: Any) -> Any:
        for each in self._told:
            _call(each, hook, self, model, *args)
        return _call(model, hook, *args)

    def _loop(self, model: Any, loop: str, loader: Any, validation: Any = None) -> None:
        step, maker = _LOOPS[loop]
        if (
            not native.is_known(model)
            or not hasattr(type(model), step)
            or _is_zero(self._limits[loop])
        ):
            return
        was_training = model.training
        model.train() if loop == "train" else _call(model, f"on_{loop}_model_eval")
        if loader is None:
            has_own = self.datamodule is not None and hasattr(type(self.datamodule), maker)
            source = self.datamodule if has_own else model
            loader = getattr(source, maker)()
        if not native.is_known(loader) or isinstance(loader, list | tuple | dict):
            loader = native.unknown("the batches are not known")
        self._tell(model, f"on_{loop}_start")
        self._tell(model, f"on_{loop}_epoch_start")
        for batch in loader:
            self._step(model, loop, getattr(model, step), self._transferred(model, batch))
        if validation is not None:
            self._loop(model, "validation", *validation)
        self._tell(model, f"on_{loop}_epoch_end")
        self._tell(model, f"on_{loop}_end")
        model.train(was_training)

    def _transferred(self, model: Any, batch: Any) -> Any:
        batch = _retyped(batch) if self._converts else batch
        for hook, more in (
            ("on_before_batch_transfer", ()),
            ("transfer_batch_to_device", (torch.device(),)),
            ("on_after_batch_transfer", ()),
        ):
            own = getattr(_Hooks, hook)
            is_data = (
                self.datamodule is not None and getattr(type(self.datamodule), hook) is not own
            )
            batch = native.batches.hook(
                getattr(self.datamodule if is_data else model, hook), batch, *more, 0
            )
        return batch

    def _step(self, model: Any, loop: str, step: Any, batch: Any) -> None:
        index = native.varies("it is any batch", int)
        if (
            self._tell(model, f"on_{loop}_batch_start", batch, index) is not None
            and loop == "train"
        ):
            batch = native.unknown("a hook may skip the batch")
        outputs = native.batches.step(model, step, batch, index)
        if loop == "train":
            optimizer = native.unknown("an optimiser is not followed", object)
            self._tell(model, "on_before_zero_grad", optimizer)
            self._tell(model, "on_before_backward", native.varies("a loss is data", object))
            self._tell(model, "on_after_backward")
            self._tell(model, "on_before_optimizer_step", optimizer)
            outputs = native.varies("a loss is data", object)
        self._tell(model, f"on_{loop}_batch_end", outputs, batch, index)

    def __getattr__(self, name: str) -> Any:
        return native.unknown(f"Lightning's {name} is not modelled")


def _on_first_process(fn: Any, default: Any = None) -> Any:
    return fn


rank_zero_only: Any = _on_first_process
rank_zero_only.rank = native.varies("it is the rank of a process", int)


def _listed(callbacks: Any) -> Any:
    """Those that we can read. Lightning's own change no shape."""
    if callbacks is None:
        return []
    given = callbacks if isinstance(callbacks, list | tuple) is True else [callbacks]
    return native.batches.known_members(given)
