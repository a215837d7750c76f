"""Records what TensorFlow and its Lite interpreter do with programs.txt, in programs.jsonl.

Run it with a Python that has tensorflow and keras. Each program is saved in every form that it
has, and run at each size: a result is the outputs' shapes, or null where the run failed.
"""

import base64
import json
import re
import tempfile
import zlib
from pathlib import Path

import keras
import numpy as np
import tensorflow as tf
from tensorflow.python.framework.convert_to_constants import convert_variables_to_constants_v2

HERE = Path(__file__).parent
SIZES = [(2, 12, 10, 6), (1, 15, 15, 6), (3, 9, 14, 6)]
SPEC = tf.TensorSpec([None, None, None, 6], name="x")
v1 = tf.compat.v1


def w(*shape):
    return tf.constant(np.arange(np.prod(shape), dtype="f4").reshape(shape) % 3)


def n(tensor, axis):
    return tf.shape(tensor)[axis]


def checked(condition, tensor):
    with tf.control_dependencies([tf.debugging.Assert(condition, [0])]):
        return tf.identity(tensor)


def results(run):
    found = []
    for size in SIZES:
        try:
            found.append([list(each.shape) for each in run(np.ones(size, "f4"))])
        except (tf.errors.OpError, RuntimeError, ValueError):
            found.append(None)
    return found


def outputs_of(program, x):
    outputs = tf.nest.flatten(eval(program, {**globals(), "x": x}))
    return [tf.identity(each, name=f"y{index}") for index, each in enumerate(outputs)]


def traced(program):
    """Layers make their weights when called, which only `wrap_function` allows."""
    return v1.wrap_function(lambda x: outputs_of(program, x), [SPEC])


def serialized(graph):
    """Without the paths of source files."""
    message = graph.as_graph_def()
    message.ClearField("debug_info")
    return message.SerializeToString()


def as_graph_def(program, lowers=False):
    function = traced(program)
    graph = convert_variables_to_constants_v2(function, lower_control_flow=lowers).graph
    return serialized(graph), results(lambda x: function(tf.constant(x)))


def as_lowered_graph_def(program):
    """Freezing turns If and While into Switch and Merge nodes, unless it is told not to."""
    return as_graph_def(program, True) if re.search("cond|while|map_fn|LSTM", program) else None


def as_old_graph_def(program):
    """With the Switch, Merge and TensorArray nodes of TensorFlow 1."""
    if not re.search("cond|while|map_fn|scan|checked", program):
        return None
    v1.disable_control_flow_v2()
    try:
        with tf.Graph().as_default() as graph, v1.Session() as session:
            x = v1.placeholder(tf.float32, SPEC.shape, "x")
            outputs = outputs_of(program, x)
            found = results(lambda value: session.run(outputs, {x: value}))
            return serialized(graph), found
    finally:
        v1.enable_control_flow_v2()


def as_saved_model(program):
    if "Dense" not in program:
        return None
    module, function = tf.Module(), traced(program)
    module.weights = list(function.variables)
    named = tf.function(lambda x: {f"y{i}": y for i, y in enumerate(function(x))}, [SPEC])
    with tempfile.TemporaryDirectory() as folder:
        tf.saved_model.save(module, folder, named)
        data = Path(folder, "saved_model.pb").read_bytes()
    return data, results(lambda x: function(tf.constant(x)))


def as_lite(program):
    frozen = convert_variables_to_constants_v2(traced(program), lower_control_flow=False)
    try:
        data = tf.lite.TFLiteConverter.from_concrete_functions([frozen]).convert()
    except Exception:  # it has no built-in for some operator
        return None

    def run(x):
        kernels = tf.lite.experimental.OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES
        model = tf.lite.Interpreter(model_content=data, experimental_op_resolver_type=kernels)
        model.resize_tensor_input(model.get_input_details()[0]["index"], x.shape)
        model.allocate_tensors()
        model.set_tensor(model.get_input_details()[0]["index"], x)
        model.invoke()
        return [model.get_tensor(each["index"]) for each in model.get_output_details()]

    return data, results(run)


FORMS = {
    "graph.pb": as_graph_def,
    "lowered.pb": as_lowered_graph_def,
    "old.pb": as_old_graph_def,
    "saved_model.pb": as_saved_model,
    "model.tflite": as_lite,
}

if __name__ == "__main__":
    with (HERE / "programs.jsonl").open("w") as out:
        for program in (HERE / "programs.txt").read_text("utf-8").splitlines()[1:]:
            for name, form in FORMS.items():
                keras.backend.clear_session()
                if saved := form(program):
                    data = base64.b64encode(zlib.compress(saved[0], 9)).decode()
                    runs = list(zip(SIZES, saved[1], strict=True))
                    record = {"program": program, "file": name, "runs": runs, "data": data}
                    print(json.dumps(record), file=out, flush=True)
