"""What today's TensorFlow no longer has, so that no run of it can be recorded, and unknown data.

`<<a|b>>` is a mistake with `a`, and its repair with `b`.
"""

# ruff: noqa: E501 (programs)

import re

import pytest

import shapelint

V1 = """\
import numpy as np, tensorflow as tf
from tensorflow.contrib import rnn, slim
from tensorflow.examples.tutorials.mnist import input_data
def feed(*shape): return tf.placeholder(tf.float32, shape)
"""
KERAS = """\
import keras, numpy as np, tensorflow as tf, unread
from keras import Input, Model, Sequential, layers as L
"""
GRAPHS = {
    "digits": """
digits, x, y = input_data.read_data_sets("data", <<|one_hot=True>>), feed(None, 784), feed(None, 10)
loss = tf.losses.softmax_cross_entropy(y, tf.layers.dense(x, 10))
images, labels = digits.train.next_batch(50)
tf.Session().run(loss, {x: images, y: labels})""",
    "reused layers": """
def critic(x, reuse):
    with tf.variable_scope("critic", reuse=reuse):
        return tf.layers.dense(tf.layers.dense(x, 4), 1)
critic(feed(None, 8), False), critic(feed(None, <<9|8>>), True)""",
    "layers that are not reused": """
tf.layers.dense(feed(None, 8), 4, name="a"), tf.layers.dense(feed(None, 9), 4, name="b")
tf.layers.dense(feed(None, 8), <<5|4>>, name="a", reuse=True)""",
    "state of a cell": """
cell = rnn.MultiRNNCell([rnn.BasicLSTMCell(4), rnn.GRUCell(6)])
state = cell.zero_state(<<16|8>>, tf.float32)
_, last = tf.nn.dynamic_rnn(cell, feed(8, 5, 3), initial_state=state)
tf.matmul(last[0].h, tf.zeros([4, 1]))""",
    "both directions": """
steps = tf.unstack(feed(None, 5, 3), 5, 1)
outputs, _, _ = rnn.static_bidirectional_rnn(rnn.LSTMCell(4), rnn.LSTMCell(4), steps)
tf.matmul(outputs[-1], tf.zeros([<<4|8>>, 1]))""",
    "loss of sequences": """
tf.contrib.seq2seq.sequence_loss(feed(2, 5, 7), feed(2, 5), tf.ones([<<4|2>>, 5]))""",
    "sampled loss": """
tf.nn.nce_loss(tf.zeros([50, <<16|8>>]), tf.zeros([50]), feed(4, 1), feed(4, 8), 5, 50)""",
    "slim": """
with slim.arg_scope([slim.conv2d], padding="<<SAME|VALID>>"):
    x = slim.max_pool2d(slim.repeat(feed(None, 12, 12, 1), 2, slim.conv2d, 4, [3, 3]), 2)
tf.matmul(slim.flatten(x), tf.zeros([4 * 4 * 4, 1]))""",
    "estimator": """
def model(features, labels, mode):
    logits = tf.layers.dense(tf.reshape(features["x"], [-1, <<3|6>>]), 2)
    loss = tf.losses.sparse_softmax_cross_entropy(labels, logits)
    return tf.estimator.EstimatorSpec(mode, loss=loss)
data = tf.estimator.inputs.numpy_input_fn({"x": np.zeros((20, 2, 3))}, np.zeros(20), 4)
tf.estimator.Estimator(model).train(data)""",
    "queues": """
image, _ = tf.train.slice_input_producer([np.zeros((90, 8, 8, 1)), np.zeros(90)])
tf.reshape(tf.train.shuffle_batch([image], batch_size=4, capacity=9), [<<3|4>>, 64])""",
    "grouped steps": """
x, y = feed(None, 2), feed(None, 2)
step = tf.group(tf.train.AdamOptimizer().minimize(tf.gradients(x, x)[0] - y))
with tf.train.Supervisor().managed_session() as session:
    session.run(step, {x: np.zeros((4, 2)), y: np.zeros((<<3|4>>, 2))})""",
    "six": """
from six.moves import xrange
x = feed(None, 8, 8, 1)
for _ in xrange(<<4|3>>):
    x = tf.layers.conv2d(x, 2, 3)""",
}
MODELS = {
    "keras 1": """
m = Sequential([L.Convolution2D(4, 3, 3, border_mode="valid", input_shape=(8, 8, 1))])
m.add(L.Flatten()); m.add(L.Dense(output_dim=6 * 6)); m.add(L.Reshape((6, <<7|6>>)))
m.layers[1].output @ tf.zeros((6 * 6 * 4, 1))""",
    "classes counted": """
(x, y), _ = keras.datasets.mnist.load_data()
m = Sequential([L.Flatten(), L.Dense(len(np.unique(y))<< + 1|>>)])
m.compile("sgd", "categorical_crossentropy"); m.fit(x, keras.utils.to_categorical(y, y.max() + 1))""",
    "unknown data": """
m = Sequential([L.LSTM(4<<|, return_sequences=True>>), L.LSTM(2)]); m.compile("sgd", "mse")
m.fit(unread.x, unread.y)""",
    "unknown data, reshaped": """
m = Sequential([Input((8, 8, 1)), L.Conv2D(2, 3)])
m.predict(unread.load().reshape(-1, 8, 8, <<3|1>>))""",
    "unknown labels": """
m = Sequential([Input((8,)), L.Dense(<<5|3>>)]); m.compile("sgd", "categorical_crossentropy")
m.fit(unread.load(), keras.utils.to_categorical(unread.load(), 3))""",
    "texts": """
words = keras.preprocessing.text.Tokenizer(num_words=100)
x = keras.utils.pad_sequences(words.texts_to_sequences(unread.load()), <<30|20>>)
given = Input((20,)); Model(given, L.Embedding(100, 4)(given)).predict(x)""",
    "tensorflow_datasets": """
import tensorflow_datasets as tfds
train, _ = tfds.load("cifar10", split=["train", "test"], as_supervised=True)
m = Sequential([Input((32, 32, <<1|3>>)), L.Conv2D(2, 3), L.Flatten(), L.Dense(10)])
m.compile("sgd", "sparse_categorical_crossentropy")
m.fit(train.map(lambda x, y: (x / 255, y)).batch(32))""",
    "records": """
def parse(record):
    return tf.reshape(tf.io.decode_raw(record, tf.uint8), [8, 8, <<3|1>>])
Sequential([Input((8, 8, 1)), L.Conv2D(2, 3)]).predict(tf.data.TFRecordDataset("a").map(parse).batch(4))""",
}
PROGRAMS = {name: V1 + text for name, text in GRAPHS.items()}
PROGRAMS |= {name: KERAS + text for name, text in MODELS.items()}


def errors_in(tmp_path, source):
    path = tmp_path / "train.py"
    path.write_text(source)
    return [each for each in shapelint.check(path).findings if each.severity == "error"]


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_mistake_is_one_error_and_its_repair_is_none(name, tmp_path):
    wrong, right = (re.sub(r"<<(.*?)\|(.*?)>>", side, PROGRAMS[name]) for side in (r"\1", r"\2"))
    assert [each.message for each in errors_in(tmp_path, right)] == []
    assert len(errors_in(tmp_path, wrong)) == 1


def test_keras_1_may_have_had_its_channels_first(tmp_path):
    source = """
m = Sequential([L.Convolution2D(4, 5, 5, border_mode="valid", input_shape=(3, 32, 32))])
m.add(L.MaxPooling2D())"""
    assert errors_in(tmp_path, KERAS + source) == []


def test_a_graph_that_is_fed_constants_is_still_a_model(tmp_path):
    source = "x = feed(None, 2)\ntf.Session().run(tf.layers.dense(x, 1), {x: np.array([[0, 1]])})"
    assert errors_in(tmp_path, V1 + source) == []


def test_a_flatten_may_undo_a_reshape_that_joined_the_samples(tmp_path):
    source = """
x = tf.layers.conv2d(tf.reshape(feed(None, 64), [-1, 16, 8, 1]), 4, 3, 2, "same")
tf.layers.dense(tf.reshape(x, [-1, {}]), 10)"""
    assert errors_in(tmp_path, V1 + source.format(4 * 4 * 4)) == []
    assert len(errors_in(tmp_path, V1 + source.format(2 * 4 * 4))) == 1


def test_a_sigmoid_is_seen_in_a_model_that_has_run_before(check):
    text = """
        from keras.layers.core import Activation, Dense
        from keras.models import Sequential
        critic = Sequential([Dense({}, input_dim=3), Activation("sigmoid")])
        both = Sequential([Dense(3, input_dim=3), critic])
        critic.compile(loss="binary_crossentropy")
        critic.train_on_batch(np.ones((4, 3)), [1] * 4)
        """
    assert check(text.format(1)) == []
    (finding,) = check(text.format(2))
    assert "a prediction of 4×2 and a target of 4×1" in finding["message"]
