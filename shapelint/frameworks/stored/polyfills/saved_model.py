"""`tf.saved_model`, as far as calling a signature."""

from typing import Any

from ...intrinsics import native, tf

DEFAULT_SERVING_SIGNATURE_DEF_KEY = "serving_default"


class _Function:
    """TensorFlow holds the inputs to no shape, but the operations inside do."""

    __immutable__ = True

    def __init__(self, source: Any, inputs: Any, outputs: Any) -> None:
        self._source, self._inputs, self._outputs = source, inputs, outputs

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        keys = list(self._inputs)
        if not native.is_known(kwargs) or (args and (kwargs or len(args) + len(keys) != 2)):
            return native.unknown("this call of a signature is not followed", object)
        given = {keys[0]: args[0]} if args else kwargs
        if stray := [each for each in given if each not in keys]:
            message = f"feeds {self._source[0]} {stray[0]}, which it does not take"
            advice = f"name its inputs as the file does: {', '.join(keys)}"
            native.stored.refuse("signature", "input", message, advice)
        fed = [None] * len(keys)
        for key, each in given.items():
            fed[self._inputs[key]] = each
            if native.is_known(each) and isinstance(each, tf.Tensor):  # others are converted
                native.stored.feed("signature", self._source, self._inputs[key], each, "typed")
        results = native.stored.run("signature", self._source, fed, "tensorflow.Tensor")
        return {key: results[at] for key, at in self._outputs.items()}

    def __getattr__(self, name: str) -> Any:
        return native.unknown(f"a signature's {name} is not modelled", object)


class _Signatures:
    __immutable__ = True
    __lacks__ = "*"

    def __init__(self, path: Any) -> None:
        self._path = path

    def __getitem__(self, name: Any) -> Any:
        found = native.stored.keys(source := (self._path, name))
        return _Function(source, *found) if native.is_known(found) else found

    def __iter__(self) -> Any:
        return iter(native.in_file("the signatures of a model are not listed", object))

    def __contains__(self, name: Any) -> Any:
        return native.in_file("the signatures of a model are not listed", bool)


class _Loaded:
    def __init__(self, path: Any) -> None:
        self.signatures = _Signatures(path)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.__getattr__("__call__")

    def serve(self, *args: Any, **kwargs: Any) -> Any:
        """Keras exports it as a signature too. Called so, it holds its input to the shape."""
        function = self.signatures["serve"]
        if not native.is_known(function) or len(function._inputs) != 1 or len(args) != 1:
            return self.__getattr__("serve")
        native.stored.feed("serve", function._source, 0, args[0], "converts")
        results = function(*args)
        is_lone = native.is_known(results) and list(results) == ["output_0"]
        return results["output_0"] if is_lone else self.__getattr__("serve")

    def __getattr__(self, name: str) -> Any:
        return native.in_file("of a SavedModel, only the signatures are followed", object)


def load(export_dir: Any, tags: Any = None, options: Any = None) -> Any:
    if tags is not None:
        return native.unknown("the tags of a SavedModel are not followed", object)
    return _Loaded(f"{export_dir}/saved_model.pb")


def save(obj: Any, export_dir: Any, signatures: Any = None, options: Any = None) -> None:
    native.may_call(obj)
    native.may_call(signatures)
    native.stored.note_written(export_dir, "models")
