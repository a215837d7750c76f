"""`Layer`, and the inputs of a graph."""

from typing import Any

from ...intrinsics import native, tf
from ...tensorflow.polyfills.structures import mapped


def _marking_built(function: Any) -> Any:
    def build(self: Any, *args: Any, **kwargs: Any) -> Any:
        result = function(self, *args, **kwargs)
        self.built = True
        return result

    build.__wrapped__ = function  # type: ignore[attr-defined]
    return build


class Layer:
    __is_layer__ = __is_keras__ = True
    __call__ = native.call_layer
    __lacks__ = """activity_regularizer autocast build_from_config call_signature_parameters
        compute_output_spec from_config get_build_config input_dtype input_spec load_own_variables
        lora_enabled metrics_variables non_trainable_variables path quantization_config
        quantization_mode quantize quantized_build quantized_call rematerialized_call
        save_own_variables stateless_call supports_jit symbolic_call variable_serialization_spec"""
    built = supports_masking = False
    _trainable = True
    dtype = compute_dtype = variable_dtype = "float32"
    _input_shape_arg: Any = None

    def __init_subclass__(cls, **kwargs: Any) -> None:
        """Whoever calls a layer's `build`, the layer is built from then on."""
        own = vars(cls).get("build")
        if native.is_function(own) and "__builds_itself__" not in vars(cls):
            cls.build = _marking_built(own)  # type: ignore[method-assign]

    def __init__(self, *args: Any, name: Any = None, **kwargs: Any) -> None:
        self._is_named = name is not None
        self.name = native.layer_name(self.__class__.__name__) if name is None else name
        if "trainable" in kwargs:
            self._trainable = kwargs["trainable"]
        if native.is_sure(isinstance(kwargs.get("dtype"), str)):
            self.compute_dtype = kwargs["dtype"].removeprefix("mixed_")
            is_mixed = self.compute_dtype != kwargs["dtype"]
            self.dtype = self.variable_dtype = "float32" if is_mixed else self.compute_dtype
        batched = kwargs.get("batch_input_shape", kwargs.get("batch_shape"))
        if batched is not None:
            self._input_shape_arg = batched
        elif kwargs.get("input_shape") is not None:
            self._input_shape_arg = (kwargs.get("batch_size"), *kwargs["input_shape"])

    def build(self, input_shape: Any = None) -> None:
        self.built = True

    def call(self, *args: Any, **kwargs: Any) -> Any:
        return native.unknown("a layer has no call")

    def add_weight(self, *args: Any, shape: Any = None, **kwargs: Any) -> Any:
        """Keras 2 takes the name first, and Keras 3 the shape."""
        order = ("name", "shape") if args and isinstance(args[0], str) else ("shape",)
        given = dict(zip(order, args, strict=False)).get("shape", shape)
        return native.variable(() if given is None else given, *order)

    add_variable = add_weight

    def compute_output_shape(self, input_shape: Any) -> Any:
        sizes = native.output_shape_for(self, input_shape)
        return sizes if native.is_unknown(sizes) else tf.TensorShape(sizes)

    def _shapes_of(self, inputs: Any) -> Any:
        def shape_of(each: Any) -> Any:
            return tf.TensorShape(native.static_shape(each)) if native.is_array(each) else None

        return mapped(shape_of, inputs)

    @property
    def trainable(self) -> Any:
        return self._trainable

    @trainable.setter
    def trainable(self, value: Any) -> None:
        native.set_trainable(self, value)

    @property
    def input(self) -> Any:
        return self._keras_input  # type: ignore[attr-defined]

    @property
    def output(self) -> Any:
        return self._keras_output  # type: ignore[attr-defined]

    @property
    def input_shape(self) -> Any:
        return mapped(native.static_shape, self.input)

    @property
    def output_shape(self) -> Any:
        return mapped(native.static_shape, self.output)

    def _nothing(self, *args: Any, **kwargs: Any) -> None:
        pass

    add_loss = add_metric = add_update = set_weights = reset_states = reset_state = _nothing

    def _not_known(self, *args: Any, **kwargs: Any) -> Any:
        return native.in_file("weights are not read", object)

    get_weights = get_config = count_params = compute_mask = _not_known
    weights = variables = losses = metrics = dtype_policy = property(_not_known)
    trainable_weights = trainable_variables = non_trainable_weights = property(_not_known)


class InputLayer(Layer):
    __lacks__ = "optional ragged sparse"

    def __init__(
        self,
        shape: Any = None,
        batch_size: Any = None,
        *args: Any,
        name: Any = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(name=name, batch_size=batch_size, **kwargs)
        if shape is not None:
            self._input_shape_arg = (batch_size, *((shape,) if isinstance(shape, int) else shape))
        given = kwargs.get("tensor", kwargs.get("input_tensor"))
        self.batch_shape = self._input_shape_arg
        if given is None:
            given = native.made_by(native.placeholder(self.batch_shape, name, self), self)
        self._keras_input = self._keras_output = given


def Input(shape: Any = None, batch_size: Any = None, *args: Any, **kwargs: Any) -> Any:  # noqa: N802
    return InputLayer(shape, batch_size, **kwargs).output


class InputSpec:
    __lacks__ = "*"

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        vars(self).update(kwargs)
