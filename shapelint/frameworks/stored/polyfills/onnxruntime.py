"""`onnxruntime`."""

# ruff: noqa: N802 (its own names)

from typing import Any

from ...intrinsics import native

_TYPES = {"float32": "float", "float64": "double"}


class _Argument:
    def __init__(self, name: str, sizes: Any, dtype: Any) -> None:
        self.name = name
        other = native.in_file("a stored model leaves this open")
        self.shape = other if sizes is None else [n or native.in_file("it is open") for n in sizes]
        self.type = other if dtype is None else f"tensor({_TYPES.get(dtype, dtype)})"


class _Session:
    __immutable__ = True

    def __init__(self, path: Any, inputs: Any, outputs: Any) -> None:
        self._path, self._inputs, self._outputs = path, inputs, outputs

    def get_inputs(self) -> Any:
        return [_Argument(*each) for each in self._inputs]

    def get_outputs(self) -> Any:
        return [_Argument(*each) for each in self._outputs]

    def run(self, output_names: Any, input_feed: Any, run_options: Any = None) -> Any:
        names, made = [each[0] for each in self._inputs], [each[0] for each in self._outputs]
        fed = [None] * len(names)
        if native.is_known(input_feed):
            if missing := [each for each in names if each not in input_feed]:
                message = f"feeds {self._path} no {', '.join(missing)}"
                advice = f"name its inputs as the file does: {', '.join(names)}"
                native.stored.refuse("run", "input", message, advice)
            fed = [input_feed[each] for each in names]
        for at, each in enumerate(fed):
            native.stored.feed("run", self._path, at, each, "exact")
        if not native.is_known(output_names) or not all(map(native.is_known, output_names or ())):
            return native.unknown("it is not known which outputs are asked for", object)
        if stray := [each for each in output_names or () if each not in made]:
            advice = f"name its outputs as the file does: {', '.join(made)}"
            native.stored.refuse("run", "input", f"asks {self._path} for {stray[0]}", advice)
        results = native.stored.run("run", self._path, fed, "numpy.ndarray")
        return [results[made.index(each)] for each in output_names] if output_names else results

    def __getattr__(self, name: str) -> Any:
        return native.unknown(f"a session's {name} is not modelled", object)


def InferenceSession(path_or_bytes: Any, *args: Any, **kwargs: Any) -> Any:
    found = native.stored.signature(path_or_bytes)
    return _Session(str(path_or_bytes), *found) if native.is_known(found) else found
