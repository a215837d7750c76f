"""Scripts whose data are not here, or come from an episode, are checked as far as their code tells.

`<<a|b>>` is a mistake with `a`, and its repair with `b`.
"""

# ruff: noqa: E501 (programs)

import re

import pytest

from tests.frameworks.keras.test_old_apis import errors_in

PRELUDE = """\
import collections, cv2, glob, keras, numpy as np, random, tensorflow as tf, torch, unread
from keras import Input, Model, backend as K, layers as L
def feed(*shape): return tf.placeholder(tf.float32, shape)
def net(*shape):
    x = Input(shape); m = Model(x, L.Dense(3)(L.Flatten()(x))); m.compile("sgd", "mse"); return m
def run(x, *shape):
    p = feed(*shape); tf.Session().run(p + 1, {p: x})
files = glob.glob("data/*.png")
"""
PROGRAMS = {
    "a text split into batches": """
text = np.frombuffer(unread.data, np.uint8)
parts = np.split(text.reshape(<<16|8>>, -1), int(text.size / 80), 1)
run(parts[0], 8, 10)""",
    "batches of two sizes through an unread part": """
x = Input((4,)); m = Model(x, L.Dense(1, "sigmoid")(L.LSTM(2)(unread.part(x))))
m.compile("sgd", "binary_crossentropy")
m.train_on_batch(np.zeros((20, 4)), np.zeros((20, 1)))
m.train_on_batch(np.zeros((8, 4)), np.zeros((8, <<3|1>>)))""",
    "pictures named in a table": """
g = keras.preprocessing.image.ImageDataGenerator().flow_from_dataframe(unread.df, target_size=(<<64|32>>, 32))
net(32, 32, 3).fit(g)""",
    "a process": """
import torch.multiprocessing as mp
mp.Process(target=lambda n: torch.nn.Linear(4, 2)(torch.zeros(n)), args=(<<5|4>>,)).start()""",
    "the parent of a process": """
widths = [<<5|4>>]
def work():
    widths[0] = 7
    while True: pass
torch.multiprocessing.Process(target=work).start()
torch.nn.Linear(4, 2)(torch.zeros(widths[0]))""",
    "whole floats as sizes": """
x = tf.nn.relu(feed(None, 8, 8, 6))
w = tf.get_variable("w", [3, 3, int(x.get_shape()[-1]) * 2 / <<1|2>>, 4])
tf.nn.conv2d(x, w, [1, 1, 1, 1], "SAME")""",
    "inner modules of TensorFlow": """
from tensorflow.python.ops.rnn import dynamic_rnn
from tensorflow.python.ops import array_ops, rnn_cell
outputs, _ = dynamic_rnn(rnn_cell.GRUCell(4), feed(None, 7, 3), dtype=tf.float32)
array_ops.transpose(outputs, <<[1, 0]|[1, 0, 2]>>)""",
    "an array from its class": """
net(4, 1).predict(np.ndarray((len(files), <<5|4>>), dtype=np.uint8)[..., np.newaxis])""",
    "columns of rows that are not counted": """
Row = collections.namedtuple("Row", "state reward")
batch = Row(*zip(*[Row(np.zeros(<<5|4>>), 1.0) for _ in files]))
net(4).predict(np.array(batch.state))""",
    "channels that set_shape tells": """
x = tf.image.decode_png(unread.contents); x.set_shape([None, None, <<1|3>>])
net(8, 8, 3).predict(tf.image.resize(x, (8, 8))[None])""",
    "the value of a size that was worked out": """
x = tf.reshape(feed(8, 6, 6, 4), (8, -1, 2))
tf.matmul(x[:, :, 0], tf.zeros((x.shape[1].value * <<2|1>>, 2)))""",
    "a step that an optimizer counts": """
m, optimizer = net(4), keras.optimizers.Adam()
for _ in range(100):
    if optimizer.iterations.numpy() % 50 == 0: m(np.zeros((1, <<5|4>>)))""",
    "batches of places": """
from torch.utils.data.sampler import BatchSampler, SubsetRandomSampler
states = torch.tensor([np.zeros(<<5|4>>) for _ in files])
for places in BatchSampler(SubsetRandomSampler(range(len(files))), 32, False):
    torch.nn.Linear(4, 1)(states[places].float())""",
    "returns from the last to the first": """
returns = []
for _ in files: returns.insert(0, [0.5] * <<5|4>>)
returns.reverse()
net(4).predict(np.array(returns))""",
    "a loss that improves": """
x = feed(None, 4); loss = tf.reduce_mean(tf.layers.dense(x, 1)); best = 1e9
for _ in range(20):
    now = tf.Session().run(loss, {x: np.frombuffer(unread.data).reshape(8, 4)})
    if best > now: best = now; run(np.zeros((8, <<5|4>>)), None, 4)""",
    "pictures and masks from one reader": """
import scipy.misc
def read(name): return scipy.misc.imresize(scipy.misc.imread(name), [<<9|8>>, 8])
run(np.array([read(each) for each in files]), None, 8, 8, 3)
run(np.array([read(each) for each in files]), None, 8, 8)""",
    "pictures of unknown channels": """
net(8, 8, 3).predict(np.array([cv2.resize(unread.picture(each), (<<9|8>>, 8)) for each in files]))""",
    "a ring of transitions": """
m, ring, at = net(4), [], 0
for step in range(100000):
    m.train_on_batch(np.zeros((1, 4)), np.zeros((1, 3)))
    if len(ring) < 5000: ring.append(None)
    ring[at] = np.zeros(<<5|4>>), 1
    at = (at + 1) % 5000
    if len(ring) > 256: m.predict(next(map(np.stack, zip(*random.sample(ring, 256)))))""",
    "a bounded memory": """
m, memory = net(4), collections.deque(maxlen=5000)
for step in range(100000):
    m.train_on_batch(np.zeros((1, 4)), np.zeros((1, 3)))
    memory.append(np.zeros((1, <<5|4>>)))
    if len(memory) > 500: m.predict(memory[-1])""",
    "settings that are saved": """
import oyaml
settings = {"width": <<5|4>>}
oyaml.dump(settings)
net(4).predict(np.zeros((1, settings["width"])))""",
    "bytes of a file": """
a = np.frombuffer(unread.bytes(), np.uint8).astype(float)
np.concatenate([a.reshape((6, 28, 28, 1)), np.frombuffer(unread.bytes(), np.uint8)<<|.reshape(2, 28, 28, 1)>>])""",
    "an absent array that is scaled": """
a = np.load("x.npy").reshape(-1, <<56|28>>, 28, 1) / 255.
net(28, 28, 1).predict(a)""",
    "an absent array that is shuffled": """
a = np.load("x.npy").reshape(-1, <<56|28>>, 28, 1).astype("float32")[np.random.permutation(100)]
net(28, 28, 1).predict(a)""",
    "imresize": """
import scipy.misc
net(32, 32, 3).predict(np.array([scipy.misc.imresize(scipy.misc.imread(f, mode="RGB").astype(float), (<<64|32>>, 32)) for f in files]) / 127.5 - 1)""",
    "shuffled pairs": """
data = []
for f in files: data.append([cv2.resize(cv2.imread(f), (<<64|32>>, 32)), 1])
random.shuffle(data)
net(32, 32, 3).predict(np.array([each[0] for each in data]))""",
    "a fed list of unknown length": """
X = [cv2.resize(cv2.imread(f), (<<64|32>>, 32)) for f in files]
run(X, None, 32, 32, 3)""",
    "features of records": """
def parse(r):
    x = tf.io.parse_single_example(r, {"i": tf.io.FixedLenFeature([], tf.string), "l": tf.io.FixedLenFeature([], tf.int64)})
    return tf.image.resize(tf.image.decode_jpeg(x["i"], channels=3), (32, 32)), tf.one_hot(x["l"], <<4|3>>)
net(32, 32, 3).fit(tf.data.TFRecordDataset("a").map(parse).batch(8))""",
    "interleaved records": """
def parse(r):
    x = tf.parse_single_example(r, features={"i": tf.FixedLenFeature([], tf.string)})
    return tf.reshape(tf.cast(tf.decode_raw(x["i"], tf.uint8), tf.float32), [<<64|32>>, 32, 3])
net(32, 32, 3).predict(tf.data.Dataset.list_files("a").interleave(tf.data.TFRecordDataset).map(parse).batch(8))""",
    "a dataset of paths": """
def load(p, y): return tf.image.resize(tf.image.decode_png(tf.io.read_file(p), channels=3), [<<64|32>>, 32]), y
net(32, 32, 3).fit(tf.data.Dataset.from_tensor_slices((files, unread.labels)).map(load).batch(8))""",
    "set_shape": """
def load(p):
    x = tf.numpy_function(unread.load, [p], tf.float32); x.set_shape([<<64|32>>, 32, 3]); return x
net(32, 32, 3).predict(tf.data.Dataset.list_files("a").map(load).batch(8))""",
    "shapes of a generator": """
d = tf.data.Dataset.from_generator(unread.gen, (tf.float32, tf.float32), ([<<5|4>>], [3]))
net(4).fit(d.batch(8))""",
    "an iterator for any dataset": """
d = tf.data.Dataset.from_tensor_slices(np.zeros((80, <<5|4>>))).batch(8)
it = tf.data.Iterator.from_structure(d.output_types, d.output_shapes)
tf.matmul(it.get_next(), tf.zeros((4, 2)))""",
    "a dataset that is not known": """
import tensorflow_datasets as tfds
d = tfds.load("oxford_flowers102", split="train", as_supervised=True).map(lambda x, y: (tf.image.resize(x, (<<64|32>>, 32)), y)).batch(8)
net(32, 32, 3).fit(d)""",
    "padded texts": """
x = keras.preprocessing.sequence.pad_sequences(unread.ids, <<60|30>>)
i = np.random.permutation(np.arange(len(x))); x = x[i]
for k in range(int((len(x) - 1) / 8) + 1): run(x[k * 8:min(k * 8 + 8, len(x))], None, 30)""",
    "a memory of named tuples": """
T = collections.namedtuple("T", "s a"); mem = collections.deque([], maxlen=999); l = torch.nn.Linear(4, 2)
for e in range(100000):
    mem.append(T(torch.zeros(1, <<5|4>>), 1))
    if len(mem) < 128: continue
    b = T(*zip(*random.sample(mem, 128))); l(torch.cat(b.s)).sum().backward()""",
    "a density": """
d = tf.distributions.Normal(feed(None, 2), feed(None, 2))
d.log_prob(feed(None, <<3|2>>))""",
    "a backend function": """
x = Input((4,)); f = K.function([x], [L.Dense(2)(x)]); f([np.zeros((1, <<5|4>>))])""",
    "a backend placeholder": """
K.placeholder(shape=(None, <<5|3>>)) * net(4).output""",
    "a moving average": """
x = feed(None, 4); m, v = tf.nn.moments(x, [0]); ema = tf.train.ExponentialMovingAverage(.5)
m = tf.cond(tf.placeholder(tf.bool), lambda: tf.identity(m), lambda: ema.average(m))
tf.matmul(x - m, tf.zeros((<<5|4>>, 2)))""",
    "a depthwise part alone": """
slim = tf.contrib.slim
x = slim.separable_conv2d(feed(None, 8, 8, 4), None, 3, depth_multiplier=1, stride=<<2|1>>) + feed(None, 8, 8, 4)""",
    "a stack of layers": """
slim = tf.contrib.slim
slim.stack(feed(None, 4), slim.fully_connected, [8, <<5|4>>]) + feed(None, 4)""",
    "classes of tf.layers": """
tf.layers.Conv2D(<<5|4>>, 1)(feed(None, 8, 8, 4)) + feed(None, 8, 8, 4)""",
    "a norm of Addons": """
import tensorflow_addons as tfa
x = Input((8, 8, 4)); L.add([x, tfa.layers.InstanceNormalization()(L.Conv2D(4, 3, padding="<<valid|same>>")(x))])""",
    "a norm of keras-contrib": """
from keras_contrib.layers.normalization.instancenormalization import InstanceNormalization
x = Input((8, 8, 4)); L.add([x, InstanceNormalization()(L.Conv2D(4, 3, padding="<<valid|same>>")(x))])""",
    "a gradient in a list": """
x = tf.zeros((8, 4))
with tf.GradientTape() as t: y = net(4)(x)
tf.reduce_sum(t.gradient(y, [x])[0], <<2|1>>)""",
    "columns of an absent table": """
d = np.loadtxt("a.csv", delimiter=",")
net(8).predict(d[:, 0:<<7|8>>])""",
    "padded batches": """
d = tf.data.Dataset.from_generator(unread.gen, (tf.int32, tf.int32), ([None], ()))
x, y = d.padded_batch(8, ([<<6|5>>], ())).make_one_shot_iterator().get_next()
tf.matmul(x, tf.zeros((5, 2)))""",
    "a draw": """
d = tf.distributions.Normal(feed(None, 2), 1.0)
tf.transpose(<<d.sample(1)|d.sample(1)[0]>>, [1, 0])""",
    "a counter that is a size": """
m, seen = net(4), 0
for step in range(100000):
    m.train_on_batch(np.zeros((1, 4)), np.zeros((1, 3)))
    seen += 1
    np.random.choice(seen, size=8)
    if step > 500: m.predict(np.zeros((8, <<5|4>>)))""",
    "a list that is made anew": """
m, rows = net(4), []
for step in range(100000):
    m.train_on_batch(np.zeros((1, 4)), np.zeros((1, 3)))
    rows.append(np.zeros(<<5|4>>))
    if step % 32 == 31:
        m.predict(np.vstack(rows))
        rows = []""",
    "a Gaussian of several axes": """
d = torch.distributions.MultivariateNormal(torch.zeros(8, 3), torch.eye(3)[None])
d.log_prob(d.sample()) + d.entropy() + torch.zeros(<<3|8>>)""",
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_mistake_is_an_error_and_its_repair_is_none(name, tmp_path):
    wrong, right = (re.sub(r"<<(.*?)\|(.*?)>>", side, PROGRAMS[name]) for side in (r"\1", r"\2"))
    assert [each.message for each in errors_in(tmp_path, PRELUDE + right)] == []
    assert errors_in(tmp_path, PRELUDE + wrong)


@pytest.mark.parametrize(
    "source",
    [
        "K.batch_dot(tf.zeros((2, 5, 7)), tf.zeros((2, 5, 7, 4)), [2, 2]) + tf.zeros((2, 5, 4))",
        "L.LSTMCell(4)(net(4).output, unread.state)",
        "L.LSTM(4)(tf.zeros((2, 5, 3)), initial_state=unread.state)",
    ],
)
def test_what_a_version_or_unread_code_decides_is_no_error(source, tmp_path):
    assert errors_in(tmp_path, PRELUDE + source) == []


def test_codecs_reads_text_in_any_mode(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "words.txt").write_text("añb", "utf-8")
    source = """import codecs
net({}).predict(np.zeros((1, len(codecs.open("words.txt", "rb", "utf-8").read()))))"""
    assert errors_in(tmp_path, PRELUDE + source.format(3)) == []
    assert errors_in(tmp_path, PRELUDE + source.format(4))


def test_a_model_that_is_called_again_in_later_rounds_is_judged_there(tmp_path):
    source = """
body = [torch.nn.Linear(4, 4) for _ in range(12)]
critic = torch.nn.Sequential(*body, torch.nn.Linear({}, 1))
for episode in unread.episodes:
    seen = 0
    while random.random() < 0.9:
        seen += 1
        if seen > 100: critic(torch.zeros(8, 4)).sum().backward()"""
    assert errors_in(tmp_path, PRELUDE + source.format(4)) == []
    assert errors_in(tmp_path, PRELUDE + source.format(5))


def test_a_size_is_traced_back_through_queues_and_batches(tmp_path):
    source = """pictures = np.fromfile("absent", np.uint8).reshape((600, 8, 16))
batch = tf.train.batch(tf.train.slice_input_producer([pictures / 255]), 4)
tf.matmul(batch, tf.zeros((8, 2)))"""
    (error,) = errors_in(tmp_path, PRELUDE + source)
    assert PRELUDE.count("\n") + 1 in [each.span.line for each in error.related]
