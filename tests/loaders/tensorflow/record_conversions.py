"""Records, in conversions.jsonl, TFLite files that use what programs.txt cannot ask for.

Run it with a Python that has tensorflow and tf_keras. `tensors` is what the interpreter gave.
"""

import base64
import json
import tempfile
import zlib
from pathlib import Path

import numpy as np
import tensorflow as tf
import tf_keras
from tf_keras import layers

IMAGE = tf.TensorSpec([1, 8, 8, 3], name="x")


def from_keras(shape, *stack):
    model = tf_keras.Sequential([tf_keras.Input(shape, batch_size=1), *stack])
    model.set_weights([each * (np.random.rand(*each.shape) > 0.9) for each in model.get_weights()])
    return tf.lite.TFLiteConverter.from_keras_model(model)


def convnet():
    return from_keras((8, 8, 3), layers.Conv2D(16, 3), layers.Flatten(), layers.Dense(4))


def from_functions(module, **functions):
    signatures = {name: each.get_concrete_function(IMAGE) for name, each in functions.items()}
    folder = tempfile.mkdtemp()
    tf.saved_model.save(module, folder, signatures)
    return tf.lite.TFLiteConverter.from_saved_model(folder)


def int8():
    converter = convnet()
    converter.optimizations = [tf.lite.Optimize.DEFAULT]
    converter.representative_dataset = lambda: [[np.random.rand(1, 8, 8, 3).astype("f4")]]
    return converter


def sparse_float16():
    converter = convnet()
    converter.optimizations = [tf.lite.Optimize.DEFAULT, tf.lite.Optimize.EXPERIMENTAL_SPARSITY]
    converter.target_spec.supported_types = [tf.float16]
    return converter


def fused_lstms():
    both_ways = layers.Bidirectional(layers.LSTM(4, return_sequences=True))
    return from_keras((5, 3), both_ways, layers.LSTM(2), layers.PReLU())


def signatures():
    first, second = tf.function(lambda x: x[:, ::2]), tf.function(lambda x: tf.reduce_mean(x, 1))
    return from_functions(tf.Module(), halve=first, mean=second)


def variables():
    module = tf.Module()
    module.rows = tf.Variable(tf.zeros([1, 2, 8, 3]))

    def stream(x):
        rows = tf.concat([module.rows, x], 1)
        module.rows.assign(rows[:, -2:])
        return rows + tf.reduce_sum(module.rows, 1, True)

    return from_functions(module, stream=tf.function(stream))


def detection():
    options = {"max_detections": 7, "max_classes_per_detection": 1, "num_classes": 2}
    scales = (
        "y_scale",
        "x_scale",
        "h_scale",
        "w_scale",
        "nms_score_threshold",
        "nms_iou_threshold",
    )
    fields = [f'attr {{ key: "{key}" value {{ i: {value} }} }}' for key, value in options.items()]
    fields += [f'attr {{ key: "{key}" value {{ f: 0.5 }} }}' for key in scales]
    fields += ['attr { key: "use_regular_nms" value { b: false } }']

    @tf.function(experimental_implements=f'name: "TFLite_Detection_PostProcess" {" ".join(fields)}')
    def postprocess(boxes, scores, anchors):
        return tuple(tf.constant(0.0) for _ in range(4))

    def detect(x):
        scores = tf.reshape(x, [1, -1, 3])
        return postprocess(tf.concat([scores, scores[..., :1]], -1), scores, tf.ones([64, 4]))

    converter = from_functions(tf.Module(), detect=tf.function(detect))
    converter.allow_custom_ops = True
    return converter


def tensors_of(data):
    model = tf.lite.Interpreter(model_content=data, experimental_preserve_all_tensors=True)
    model.allocate_tensors()
    model.invoke()
    details = {each["index"]: each for each in model.get_tensor_details()}
    operators = [each for each in model._get_ops_details() if each["op_name"] != "VAR_HANDLE"]
    made = [details[index] for each in operators for index in each["outputs"]]
    return {each["name"]: each["shape"].tolist() for each in made}


if __name__ == "__main__":
    np.random.seed(0)
    with Path(__file__).with_name("conversions.jsonl").open("w") as out:
        for make in (int8, sparse_float16, fused_lstms, signatures, variables, detection):
            data = make().convert()
            packed = base64.b64encode(zlib.compress(data, 9)).decode()
            record = {
                "file": f"{make.__name__}.tflite",
                "tensors": tensors_of(data),
                "data": packed,
            }
            print(json.dumps(record), file=out)
