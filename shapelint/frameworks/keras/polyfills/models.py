"""Functional, sequential and subclassed models."""

from typing import Any

from ...intrinsics import native
from ...tensorflow.polyfills.structures import flattened, packed, ranked_like
from .base import Input, InputLayer, Layer
from .training import Trainer
from .weights import check_weights


class Model(Trainer, Layer):
    __is_model__ = True
    __lacks__ = """compile_from_config compiled distribute_reduction_method distribute_strategy
        get_compile_config get_metrics_result get_quantization_layer_structure get_state_tree
        jit_compile metrics_names predict_function quantization_summary run_eagerly set_state_tree
        stateless_compute_loss steps_per_execution test_function train_function
        unrolled_steps_per_execution"""
    _keras_graph: Any = None  # the inputs and the outputs, as they were given

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        given = dict(zip(("inputs", "outputs", "name"), args, strict=False), **kwargs)
        inputs = given.get("inputs", given.get("input"))
        outputs = given.get("outputs", given.get("output"))
        name = given.get("name")
        if "outputs" not in given and "output" not in given:
            Layer.__init__(self, name=name)
            return
        is_plain = name is None and self.__class__ in (Model, Functional)
        Layer.__init__(self, name=native.layer_name("functional") if is_plain else name)
        self._keras_connect(inputs, outputs)

    def _keras_connect(self, inputs: Any, outputs: Any) -> None:
        self._keras_graph, self._keras_depth, self.built = (inputs, outputs), native.depth(), True
        self.inputs, self.outputs = flattened(inputs), flattened(outputs)
        self._keras_input = self.inputs[0] if len(self.inputs) == 1 else inputs
        is_lone = len(self.outputs) == 1 and isinstance(outputs, list)
        self._keras_output = self.outputs[0] if is_lone else outputs

    def call(self, inputs: Any, training: Any = None, mask: Any = None) -> Any:
        if self._keras_graph is None:
            return native.unknown("a model has no call")
        names = [native.input_name(each) for each in self.inputs]
        if native.is_unknown(inputs):
            given = [inputs for _ in names]
        elif not isinstance(inputs, dict):
            given = flattened(inputs)
        elif isinstance(self._keras_graph[0], dict):
            given = flattened({key: inputs[key] for key in self._keras_graph[0]})
        else:
            given = [inputs[name] for name in names]
        if len(given) != len(names) and all(map(native.is_array, [*given, *self.inputs])):
            return native.labelled("model", "need_inputs", len(names), len(given))
        if len(given) != len(names) or not all(native.is_array(each) for each in self.inputs):
            return native.unknown("a model is given other inputs than it is known to take")
        if any(native.is_sure(each is None) for each in given):
            return native.unknown("an optional input is left out")
        fitted = [self._keras_fitted(*pair) for pair in zip(self.inputs, given, strict=True)]
        return packed(self._keras_output, native.replay(self.inputs, fitted, self.outputs))

    def _keras_fitted(self, source: Any, value: Any, holds_sizes: bool = True) -> Any:
        declared = native.declared(source)
        if not declared or value is None or "input_spec" in vars(self):
            return value
        value = ranked_like(value, source) if native.has_first_sizes(value) else value
        name = native.input_name(source) or "input"
        what = "an input" if name == "input" else name
        return native.labelled(
            "input", "fit_input", value, (None, *declared[1:]), what, holds_sizes, True, source
        )

    def _all_layers(self) -> Any:
        if self._keras_graph is not None:
            return native.layers_between(self.inputs, self.outputs, self._keras_depth)
        return native.unknown("the layers of a subclassed model are not listed", object)

    @property
    def layers(self) -> Any:
        if self._keras_graph is not None and native.is_chain(self.inputs, self.outputs):
            return self._all_layers()
        return native.unknown("the order of a model's layers is not known", object)

    def get_layer(self, name: Any = None, index: Any = None) -> Any:
        if name is None:
            return self.layers[index]
        return {each.name: each for each in self._all_layers()}[name]

    def _nothing(self, *args: Any, **kwargs: Any) -> None:
        pass

    summary = reset_metrics = _nothing

    def save(self, filepath: Any = None, *args: Any, **kwargs: Any) -> None:
        native.stored.note_written(filepath, "models")

    save_weights = export = save

    def load_weights(self, filepath: Any, *args: Any, **kwargs: Any) -> None:
        """Each of its options lets layers be passed over."""
        if all(each is False for each in (*args, *kwargs.values())):
            check_weights(self, filepath)

    def to_json(self, **kwargs: Any) -> Any:
        return native.unknown("a model's JSON is not known", str)


class Functional(Model):
    pass


class Sequential(Model):
    __builds_itself__ = True

    def __init__(self, layers: Any = None, *args: Any, name: Any = None, **kwargs: Any) -> None:
        Layer.__init__(self, name=name)
        self._layers: Any = []
        self._tensors: Any = []  # the input and what each layer makes of it, once that is known
        for layer in layers if layers is not None else ():
            self.add(layer)

    def add(self, layer: Any, rebuild: bool = True) -> None:
        if native.is_unknown(layer):
            pass
        elif native.is_array(layer) or isinstance(layer, InputLayer):
            self._start(layer if native.is_array(layer) else layer.output)
            return
        elif not self._layers and not self._tensors:
            if layer._input_shape_arg is not None:
                self._start(native.made_by(Input(batch_shape=layer._input_shape_arg), layer))
            elif isinstance(layer, Model) and layer._keras_graph and len(layer.inputs) == 1:
                self._start(Input(batch_shape=native.declared(layer.inputs[0])))
        self._layers.append(layer)
        if self._tensors:
            self._tensors.append(layer(self._tensors[-1]))
            self._keras_connect(self._tensors[0], self._tensors[-1])

    def _start(self, tensor: Any) -> None:
        self._tensors = [tensor]
        for layer in self._layers:
            self._tensors.append(layer(self._tensors[-1]))
        self._keras_connect(tensor, self._tensors[-1])

    def pop(self, rebuild: bool = True) -> Any:
        if self._tensors:
            self._tensors.pop()
            self._keras_connect(self._tensors[0], self._tensors[-1])
        return self._layers.pop()

    def build(self, input_shape: Any = None) -> None:
        if input_shape is not None and not self._tensors:
            self._start(Input(batch_shape=tuple(input_shape)))

    def call(self, inputs: Any, training: Any = None, mask: Any = None) -> Any:
        """In Keras 3 it leaves the sizes of its input for its layers to judge."""
        if self._tensors:
            if not native.is_unknown(inputs) and isinstance(inputs, (list, tuple, dict)):
                if len(flattened(inputs)) != 1:
                    return native.unknown("a sequential model is given several inputs")
                inputs = flattened(inputs)[0]
            inputs = self._keras_fitted(self.inputs[0], inputs, native.is_keras_2())
            declared = native.declared(self.inputs[0])
            if declared and None not in declared[1:] and native.is_array(self.outputs[0]):
                given = native.declared(inputs)
                if given and given[1:] == declared[1:]:
                    return packed(
                        self._keras_output, native.replay(self.inputs, [inputs], self.outputs)
                    )
            if not native.supersede(self.inputs, self.outputs):
                return native.after_error()
        for layer in self._layers:
            inputs = layer(inputs)
        return inputs

    def _all_layers(self) -> Any:
        return list(self._layers)

    @property
    def layers(self) -> Any:
        return list(self._layers)
