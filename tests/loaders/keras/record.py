"""Records what Keras 3 and tf_keras write for some models, and what those give at a batch of 2.

Run it with a Python that has tensorflow, keras and tf_keras. models.jsonl comes from the functions
below. In functions.jsonl each `id` is a version and an expression, so a new row needs only that.
"""

import json
from pathlib import Path

import keras
import numpy as np
import tensorflow as tf
import tf_keras

HERE = Path(__file__).parent
VERSIONS = {"3": keras, "2": tf_keras}
UNREAD = ("_initializer", "_regularizer", "_constraint", "registered_name", "compile_config")
ONES = np.ones((2, 12, 10, 6), "float32")


def nested_models_and_convolutions(k, x):
    a = k.Input((None, None, 6))
    inner = k.Model(a, k.layers.SeparableConv2D(6, 3, padding="same")(a))
    y = k.layers.Conv2DTranspose(4, 3, 2)(inner(k.layers.MaxPooling2D()(inner(x))))
    return k.layers.Dense(3)(k.layers.Flatten()(k.layers.BatchNormalization()(y)))


def a_model_under_time_distributed(k, x):
    inner = k.Sequential([k.Input((10, 6)), k.layers.Conv1D(2, 3), k.layers.Flatten()])
    return k.layers.TimeDistributed(inner)(x)


def dict_inputs_of_a_nested_model(k, x):
    named = {"z": k.Input((10, 6), name="z"), "a": k.Input((6,), name="a")}
    ends = [k.layers.Dense(2)(named["z"]), k.layers.Dense(3)(named["a"])]
    return k.Model(named, ends)({"z": x[:, 0], "a": x[:, 0, 0]})


def initial_states(k, x):
    _, *states = k.layers.LSTM(4, return_state=True)(x[:, 0])
    return k.layers.LSTM(4, return_sequences=True)(x[:, :, 0], initial_state=states)


def layers_also_called_outside_the_model(k, x):
    dense = k.layers.Dense(6)
    dense(k.Input((6,)))
    return dense(dense(x))


def a_model_inside_a_sequential(k, x):
    a = k.Input((12, 10, 6))
    return k.Sequential([k.Model(a, k.layers.Conv2D(2, 3)(a)), k.layers.Flatten()])(x)


def a_nested_model_that_drops_or_adds_an_axis_of_one(k, x):
    a, b = k.Input((12, 10)), k.Input((12, 1))
    dropping, adding = (k.Model(each, k.layers.Flatten()(each)) for each in (a, b))
    return [dropping(x[..., :1]), adding(x[:, :, 0, 0])]


def an_attention_mask(k, x):
    return k.layers.MultiHeadAttention(2, 3)(x[:, :, 0], x[:, 0], attention_mask=x[..., 0] > 0)


def masks_of_a_plain_attention(k, x):
    masks = [x[:, 0, :, 0] > 0, x[:, :, 0, 0] > 0]
    return k.layers.Attention()([x[:, 0], x[:, :, 0]], mask=masks)


MODELS = [
    nested_models_and_convolutions,
    a_model_under_time_distributed,
    dict_inputs_of_a_nested_model,
    initial_states,
    layers_also_called_outside_the_model,
    a_model_inside_a_sequential,
    a_nested_model_that_drops_or_adds_an_axis_of_one,
    an_attention_mask,
    masks_of_a_plain_attention,
]


def record(version, build):
    k = VERSIONS[version]
    k.backend.clear_session()
    x = k.Input(ONES.shape[1:], name="x")
    model = k.Model(x, build(k, x))

    def trimmed(entry):
        return {key: value for key, value in entry.items() if not key.endswith(UNREAD)}

    shapes = [list(each.shape) for each in tf.nest.flatten(model(ONES))]
    return json.loads(model.to_json(), object_hook=trimmed), shapes, model.count_params()


def write(name, rows):
    lines = (json.dumps(each, separators=(",", ":")) + "\n" for each in rows)
    (HERE / f"{name}.jsonl").write_text("".join(lines), "utf-8")


def models():
    for version in VERSIONS:
        for build in MODELS:
            model, shapes, count = record(version, build)
            name = f"{version}: {build.__name__.replace('_', ' ')}"
            yield {"id": name, "shapes": shapes, "parameters": count, "model": model}


def functions():
    for line in (HERE / "functions.jsonl").read_text("utf-8").splitlines():
        name = json.loads(line)["id"]
        names = {"keras": keras, "np": np, "ops": keras.ops, "tf": tf, "tf_keras": tf_keras}
        model, shapes, _ = record(name[0], eval(f"lambda k, x: {name[3:]}", names))
        layers, outputs = model["config"]["layers"][1:], model["config"]["output_layers"]
        yield {"id": name, "shapes": shapes, "layers": layers, "outputs": outputs}


if __name__ == "__main__":
    write("models", [*models()])
    write("functions", [*functions()])
