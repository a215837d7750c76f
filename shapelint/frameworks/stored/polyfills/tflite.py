"""TensorFlow Lite's interpreter."""

# ruff: noqa: N802 (its own names)

from typing import Any

from ...intrinsics import native, np


class _Index:
    """The number of a tensor, of which we know only what it stands for."""

    def __init__(self, is_input: bool, at: int) -> None:
        self.is_input, self.at = is_input, at


class _Details(dict[str, Any]):
    def __missing__(self, key: str) -> Any:
        return native.in_file("this detail of a tensor is not read", object)


def _place(index: Any, is_input: bool) -> Any:
    is_own = native.is_known(index) and type(index) is _Index and index.is_input is is_input
    return index.at if is_own else None


class _Interpreter:
    def __init__(self, path: Any, inputs: Any, outputs: Any) -> None:
        self._path, self._inputs, self._outputs = path, inputs, outputs
        self._fed, self._results = [None] * len(inputs), None
        self._is_resized = False

    def _details(self, tensors: Any, is_input: bool) -> Any:
        found = []
        for at, (_, sizes, dtype) in enumerate(tensors):
            details = _Details(index=_Index(is_input, at))
            if sizes and not self._is_resized:
                own = [
                    each or native.in_file("a stored model leaves it open", int) for each in sizes
                ]
                details["shape"] = np.array(own, np.int32) if all(sizes) else own
            if dtype is not None:
                details["dtype"] = np.zeros(0, dtype).dtype
            found.append(details)
        return found

    def get_input_details(self) -> Any:
        return self._details(self._inputs, True)

    def get_output_details(self) -> Any:
        return self._details(self._outputs, False)

    def allocate_tensors(self) -> None:
        pass

    def resize_tensor_input(self, input_index: Any, tensor_size: Any, strict: Any = False) -> None:
        self._is_resized = True

    def set_tensor(self, tensor_index: Any, value: Any) -> None:
        if (at := _place(tensor_index, True)) is not None and not self._is_resized:
            native.stored.feed("set_tensor", self._path, at, value, "exact")
            self._fed[at] = value

    def invoke(self) -> None:
        if self._is_resized:
            self._results = None
        else:
            self._results = native.stored.run("invoke", self._path, self._fed, "numpy.ndarray")

    def get_tensor(self, tensor_index: Any) -> Any:
        if (at := _place(tensor_index, False)) is None or self._results is None:
            return native.unknown("this tensor of an interpreter is not followed", object)
        return self._results[at]

    def __getattr__(self, name: str) -> Any:
        self._is_resized = self._is_resized or name == "get_signature_runner"
        return native.unknown(f"an interpreter's {name} is not modelled", object)


def Interpreter(model_path: Any = None, *args: Any, **kwargs: Any) -> Any:
    if model_path is None:
        return native.unknown("a model that is given as bytes is not read", object)
    found = native.stored.signature(model_path)
    return _Interpreter(str(model_path), *found) if native.is_known(found) else found
