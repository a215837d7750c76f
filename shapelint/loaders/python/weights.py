"""`--weights`: a checkpoint against a model that the script does not load it into."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from shapelint.errors import UsageError
from shapelint.frameworks.stored.access import read
from shapelint.frameworks.stored.checkpoints import as_value
from shapelint.frameworks.stored.formats import checkpoints
from shapelint.frameworks.stored.formats.header import Header
from shapelint.frameworks.stored.state_dicts import Layout, load_state
from shapelint.python.attributes import call_method
from shapelint.python.values import Instance
from shapelint.tracing.unknown import Undecided

from . import keras_models
from .program import Program

_MOST_LEVELS = 2


def check_weights(program: Program, file: Path, models: Sequence[Instance]) -> None:
    """Of several models, it takes the one with most of the file's keys. Raises `UsageError`."""
    vm, name = program.vm, str(file.absolute())
    if not models:
        raise UsageError(f"no model was found for {file.name}; name one with --model")
    work: Callable[[], object]
    try:
        if keras_models.is_layer(model := models[0]):
            from shapelint.frameworks.stored.models import keras_weights

            read(vm, name, "models", keras_weights)
            work = partial(call_method, vm, model, "load_weights", name)
        else:
            reader = (checkpoints.read_safetensors, "torch.Tensor")
            is_safe = file.suffix == ".safetensors"
            saved = read(vm, name, "pickles", *(reader if is_safe else (checkpoints.read_torch,)))
            choices = [(each, table) for table in _tables(saved) for each in models]
            if not choices:
                raise UsageError(f"{file.name} holds no table of weights")
            model, table = max(choices, key=lambda c: len(Layout(vm, c[0]).tensors.keys() & c[1]))
            work = partial(load_state, vm, model, as_value(vm, name, table), True, "weights")
    except Undecided as error:
        raise UsageError(error.cause.reason.replace(name, file.name)) from None

    def where_it_is_made() -> None:
        frame, node = model.made_in or (None, None)
        if frame is not None and node is not None:
            vm.frame, frame.node = frame, node
        work()

    program.attempt(where_it_is_made, program.code.body[-1])


def _tables(saved: Any, depth: int = 0) -> Iterator[dict[str, Header]]:
    """Without the prefixes of wrappers, which whoever loads the file takes off."""
    if not isinstance(saved, dict) or not saved:
        return
    if all(type(key) is str and isinstance(each, Header) for key, each in saved.items()):
        yield saved
        yield {k.removeprefix("_orig_mod.").removeprefix("module."): v for k, v in saved.items()}
    elif depth < _MOST_LEVELS:
        for each in saved.values():
            yield from _tables(each, depth + 1)
