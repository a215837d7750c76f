"""Choosing, feeding, showing and repairing a Keras model that is written in Python."""

from pathlib import Path

import pytest

from tests.support.cli import found, run, write

IMPORTS = "import keras, numpy as np, tensorflow as tf\nfrom keras import layers as L\n"
UNET = """
def build(width=4):
    image = keras.Input((None, None, 3), name="image")
    small = L.MaxPool2D()(L.Conv2D(width, 3, padding="same")(image))
    large = L.UpSampling2D(name="up")(L.Conv2D(width, 1)(small))
    return keras.Model(image, L.concatenate([image, large]))
"""
NET = """
class Net(keras.Model):
    def __init__(self):
        super().__init__()
        self.narrow, self.wide = L.Conv2D(4, 1), L.Conv2D({}, 1)
    def call(self, x):
        return self.narrow(x) + self.wide(x)
"""


pytestmark = pytest.mark.usefixtures("project")


def source(text, name="model.py"):
    write({name: IMPORTS + text})
    return name


def test_modules_go_by_layer_name_and_inputs_by_theirs():
    shapes = run("shapes", source(UNET), "--input=image=2,8,6,3", "--format=json").json
    assert shapes["modules"] == {
        "image": [2, 8, 6, 3],
        "conv2d": [2, 8, 6, 4],
        "max_pooling2d": [2, 4, 3, 4],
        "conv2d_1": [2, 4, 3, 4],
        "up": [2, 8, 6, 4],
        "concatenate": [2, 8, 6, 7],
    }
    assert shapes["outputs"] == [[2, 8, 6, 7]]


def test_a_model_is_held_to_its_input_and_to_its_layers():
    path = source(UNET)
    assert ("merge-mismatch", "concatenate") in found("check", path, "--input=1,7,8,3")
    assert ("channel-mismatch", "input") in found("check", path, "--input=1,8,8,1")
    assert "image" in run("check", path, "--input=x=1,8,8,3").err


def test_sizes_says_which_images_a_function_s_model_takes():
    assert "multiples of 2" in run("sizes", source(UNET), "--model=build").out


def test_diff_tells_two_models_of_a_file_apart():
    path = source(UNET)
    assert run("diff", f"{path}::build()", f"{path}::build()").status == 0
    assert "filters" in run("diff", f"{path}::build(8)", f"{path}::build()").out


def test_diff_takes_attention_for_the_layers_that_spell_it_out():
    text = """
def build(attend):
    x = keras.Input((5, 8))
    return keras.Model(x, L.Dense(3)(x + attend(x)))
def spelled_out(x):
    q, k, v = (L.Permute((2, 1, 3))(L.Reshape((5, 2, 4))(L.Dense(8)(x))) for _ in "qkv")
    mixed = keras.ops.softmax(q @ keras.ops.transpose(k, (0, 1, 3, 2))) @ v
    return L.Dense(8)(L.Reshape((5, 8))(keras.ops.transpose(mixed, (0, 2, 1, 3))))
"""
    whole = f"{source(text)}::build(lambda x: L.MultiHeadAttention(2, 4)(x, x))"
    assert "no differences" in run("diff", whole, "model.py::build(spelled_out)").out


def test_input_goes_to_the_model_that_holds_the_others():
    text = "base = keras.Sequential([L.Dense(3)])\nx = keras.Input((4,))\n"
    path = source(text + "whole = keras.Model(x, L.Dense(2)(base(x)))\n")
    assert run("shapes", path, "--input=5,4", "--format=json").json["outputs"] == [[5, 2]]


def test_a_model_that_fails_as_the_script_builds_it_fails_when_it_is_chosen():
    path = source("model = keras.Sequential([keras.Input((2, 2, 1)), L.Conv2D(1, 3)])\n")
    assert found("check", path, "--model=model") == [("window-too-large", "conv2d")]


def test_a_class_that_nothing_calls_fails_only_if_no_input_works():
    assert found("check", source(NET.format(8))) == [("merge-mismatch", "Net/add")]
    assert found("check", source(NET.format(4))) == []


def test_a_shared_layer_counts_its_weights_once():
    text = "x = keras.Input((4,))\ndense = L.Dense(4)\nm = keras.Model(x, dense(dense(x)))\n"
    assert "20 parameters" in run("shapes", source(text), "--model=m").out


def test_a_column_against_a_vector_warns_outside_a_built_in_loss():
    text = "p, y = L.Dense(1)(tf.zeros((8, 3))), tf.zeros(8)\n"
    assert found("check", source(text + "p - y")) == [("silent-broadcast", "sub")]
    assert found("check", source(text + "keras.losses.MeanSquaredError()(y, p)")) == []


def test_the_standard_datasets_have_their_shapes_and_classes():
    text = """
(x, y), _ = keras.datasets.cifar10.load_data()
m = keras.Sequential([L.Flatten(), L.Dense({})])
m.compile("sgd", "categorical_crossentropy")
m.fit(x, keras.utils.to_categorical(y))
"""
    assert "32×9 and a target of 32×10" in run("check", source(text.format(9))).out
    assert found("check", source(text.format(10))) == []
    relabelled = text.format(9).replace("m.fit", "y[y == 9] = 0\nm.fit")
    assert run("check", source(relabelled)).status == 0


def test_pictures_from_a_folder_have_the_size_and_labels_asked_for():
    text = """
data = keras.utils.image_dataset_from_directory("pets", image_size=(8, 8), label_mode="{}")
m = keras.Sequential([keras.Input((8, 8, 3)), L.Flatten(), L.Dense(3)])
m.compile("sgd", "categorical_crossentropy")
m.fit(data)
"""
    assert [rule for rule, _ in found("check", source(text.format("int")))] == ["loss-mismatch"]
    assert found("check", source(text.format("categorical"))) == []


def test_applications_are_read_from_the_python_path():
    write(
        {
            "site/keras-3.dist-info/METADATA": "",
            "site/keras/__init__.py": "",
            "site/keras/src/__init__.py": "",
            "site/keras/applications/__init__.py": "from keras.src.applications.tiny import Tiny",
            "site/keras/src/applications/__init__.py": "",
            "site/keras/src/applications/tiny.py": "from keras.src import layers, models\n"
            "def Tiny():\n    return models.Sequential([layers.Input((4,)), layers.Dense(7)])\n",
        }
    )
    flags = [source(""), "--model=tf.keras.applications.Tiny()", "--format=json"]
    assert run("shapes", *flags, "--python-path=site").json["outputs"] == [["N", 7]]


@pytest.mark.parametrize(
    ("text", "wrong", "right"),
    [
        ("x = keras.Input((2, 2, 1))\nL.Conv2D(1, 3, padding={})(x)", '"valid"', '"same"'),
        ("x = keras.Input((5, 3))\nL.LSTM(2)(L.LSTM(4{})(x))", "", ", return_sequences=True"),
        ("x = keras.Input((4,))\nL.Dense(2)(L.Add()([x, L.Dense({})(x)]))", "5", "4"),
        (
            "def weight(shape):\n    return tf.Variable(tf.zeros(shape))\n"
            "tf.nn.conv2d(tf.zeros([1, 8, 8, 1]), weight([3, 3, {}, 4]), 1, 'SAME')",
            "3",
            "1",
        ),
        ("tf.nn.max_pool(tf.zeros([1, 2, 2, 1]), 3, 1, {})", '"VALID"', '"SAME"'),
    ],
)
def test_a_fix_is_written_in_the_user_s_arguments(text, wrong, right):
    path = source(text.format(wrong))
    assert run("check", path, "--fix").status == 0
    assert Path(path).read_text() == IMPORTS + text.format(right)
