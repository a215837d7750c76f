"""Tracing, compiling, checkpointing and the like, as they are in a plain eager run."""

from typing import Any

from ...intrinsics import native, torch

no_grad = torch.no_grad
autocast = torch.autocast
_traced: Any = []  # the functions that `trace` is running


def is_available() -> Any:
    return native.varies("it depends on the machine", bool)


is_initialized = is_bf16_supported = is_built = is_available


def device_count(group: Any = None) -> Any:
    return native.varies("it depends on the machine", int)


get_rank = get_world_size = current_device = device_count


def _false(*args: Any) -> bool:
    return False


def is_tracing() -> bool:
    return bool(_traced)


_get_tracing_state = is_tracing
is_scripting = is_compiling = is_dynamo_compiling = is_exporting = _false
is_in_onnx_export = has_torch_function = has_torch_function_unary = has_torch_function_variadic = (
    _false
)


def _itself(value: Any = None, *args: Any, **kwargs: Any) -> Any:
    return _itself if value is None else value


def export(model: Any = None, args: Any = None, f: Any = None, *more: Any, **options: Any) -> Any:
    """That of `torch.onnx`, and the decorator of `torch.jit`."""
    if f is not None:
        native.stored.note_written(f, "models")
    return _itself(model)


def script(obj: Any = None, *args: Any, **kwargs: Any) -> Any:
    native.stored.note_scripted(obj)
    return _itself(obj)


ignore = unused = wrap = interface = script_if_tracing = _script_if_tracing = _itself
disable = allow_in_graph = custom_fwd = custom_bwd = _itself


def Variable(data: Any, *args: Any, **kwargs: Any) -> Any:  # noqa: N802
    return data.detach() if torch.is_tensor(data) is True else data


def swap_tensors(t1: Any, t2: Any) -> None:
    t1.data, t2.data = t2.data, t1.data


def annotate(kind: Any, value: Any) -> Any:
    return value


def isinstance(value: Any, kind: Any) -> Any:
    import builtins

    return builtins.isinstance(value, kind)


def trace(func: Any, example_inputs: Any = None, *args: Any, **kwargs: Any) -> Any:
    if example_inputs is not None:
        _traced.append(func)
        try:
            func(*example_inputs if type(example_inputs) in (tuple, list) else (example_inputs,))
        finally:
            _traced.pop()
    return script(func)


def checkpoint(
    function: Any,
    *args: Any,
    use_reentrant: Any = None,
    preserve_rng_state: Any = None,
    context_fn: Any = None,
    determinism_check: Any = None,
    debug: Any = None,
    early_stop: Any = None,
    **kwargs: Any,
) -> Any:
    return function(*args, **kwargs)


def checkpoint_sequential(functions: Any, segments: int, input: Any, **options: Any) -> Any:
    for function in functions:
        input = function(input)
    return input


ScriptModule = torch.nn.Module


class Proxy:
    """No value is one, since `torch.fx` traces nothing here."""

    __lacks__ = "*"


class _Context:
    def save_for_backward(self, *tensors: Any) -> None:
        self.saved_tensors = tensors

    def mark_dirty(self, *args: Any) -> None:
        pass

    mark_non_differentiable = set_materialize_grads = mark_dirty


class Function:
    @classmethod
    def apply(cls: Any, *args: Any) -> Any:
        return (
            cls.forward(*args) if hasattr(cls, "setup_context") else cls.forward(_Context(), *args)
        )


def grad(
    outputs: Any,
    inputs: Any,
    grad_outputs: Any = None,
    retain_graph: Any = None,
    create_graph: bool = False,
    only_inputs: bool = True,
    allow_unused: Any = None,
    *,
    materialize_grads: bool = False,
) -> Any:
    if native.is_known(outputs) and torch.is_tensor(outputs):
        is_listed = native.is_known(grad_outputs) and isinstance(grad_outputs, list | tuple)
        native.need_gradient("grad", outputs, grad_outputs[0] if is_listed else grad_outputs)
    return tuple(
        None
        if allow_unused and native.unknown("a gradient may be unused", bool)
        else torch.rand_like(each)
        for each in ((inputs,) if torch.is_tensor(inputs) else inputs)
    )
