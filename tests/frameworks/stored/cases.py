"""Scripts that open the files in `files/`. `record.py` runs each in the real libraries.

One that works leaves an array in `x`, whose shape we must know. One that fails must be an error.
"""

# ruff: noqa: E501 (a case stays on few lines)

HEADER = """import csv, glob, os, pickle, pathlib
import numpy as np
import torch
from torch import nn
def net(classes=5, width=8):
    return nn.Sequential(nn.Conv2d(3, width, 3), nn.BatchNorm2d(width), nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(width, classes))
class Zoo(nn.Module):
    def __init__(self):
        super().__init__()
        self.rnn, self.cell = nn.LSTM(2, 3, 2, bidirectional=True, proj_size=2), nn.GRUCell(2, 2)
        self.transformer = nn.Transformer(4, 2, 1, 1, 4, batch_first=True)
        self.attention = nn.MultiheadAttention(4, 2, add_bias_kv=True)
        self.norms = nn.ModuleList([nn.InstanceNorm1d(2), nn.InstanceNorm2d(2, affine=True, track_running_stats=True), nn.GroupNorm(1, 2), nn.RMSNorm(2), nn.LayerNorm(2, bias=False), nn.PReLU()])
        self.others = nn.ModuleDict({"up": nn.ConvTranspose2d(2, 4, 2, groups=2), "bag": nn.EmbeddingBag(3, 2), "both": nn.Bilinear(1, 2, 3), "loss": nn.CrossEntropyLoss(torch.ones(2)), "bce": nn.BCEWithLogitsLoss(pos_weight=torch.ones(2))})
        self.table, self.head = nn.Embedding(3, 2), nn.Linear(2, 3, bias=False)
        self.head.weight, self.again = self.table.weight, self.cell
        self.scales = nn.ParameterList([nn.Parameter(torch.ones(2)), torch.ones(1)])
        self.named = nn.ParameterDict({"a": nn.Parameter(torch.ones(2))})
        self.register_buffer("mask", torch.ones(2, 2))
        self.register_buffer("cache", torch.ones(2), persistent=False)
        self.register_buffer("nothing", None)
        self.steps, self.plain = nn.Buffer(torch.zeros(1)), torch.ones(3)
        self.view, self.cut, self.twice = self.table.weight.data, self.table.weight.detach(), self.table.weight * 2
        self.hidden = [nn.Linear(1, 1)]
def odd():
    return nn.Sequential(nn.utils.weight_norm(nn.Linear(2, 2)), nn.utils.spectral_norm(nn.Linear(2, 2)), nn.utils.parametrizations.weight_norm(nn.Linear(2, 2)), nn.MultiheadAttention(2, 1, kdim=3), nn.LazyLinear(2))
def dense(classes=3, width=4):
    import keras
    from keras import layers
    return keras.Sequential([keras.Input((6, 2)), layers.Conv1D(width, 3), layers.BatchNormalization(), layers.GRU(2), layers.Dropout(0.1), layers.Dense(classes)])
def forked(width=4):
    import keras
    from keras import layers
    given = keras.Input((3, 2))
    short, long = layers.Dense(5)(given), layers.Dense(7)(layers.Dense(width)(given))
    return keras.Model(given, layers.Bidirectional(layers.GRU(2))(layers.Concatenate()([short, long])))
def subclassed(width=4, classes=3):
    import keras
    from keras import layers
    class Net(keras.Model):
        def __init__(self):
            super().__init__()
            self.first, self.blocks, self.out = layers.Dense(2), [layers.Dense(5), layers.Dense(width)], layers.Dense(classes)
        def call(self, x):
            return self.out(self.blocks[1](self.blocks[0](self.first(x))))
    model = Net()
    model(np.zeros((1, 6)))
    return model
"""
FRUIT = (
    "import pandas as pd\nfrom sklearn import preprocessing as P\nt = pd.read_csv('fruit.csv')\n"
)
LOSS = "x = nn.functional.cross_entropy(torch.ones(len(y), {}), torch.tensor(y))"
PICKLED = "c = torch.load('pickled.pt', weights_only=False); m = c['net']\n"
SAVED = "import tensorflow as tf\nm = tf.saved_model.load('exported'); f = m.signatures['serving_default']\n"
DNN = "import cv2\nn = cv2.dnn.{}\nn.setInput(cv2.dnn.blobFromImage(np.zeros((9, 9, 3), 'uint8'), 1, {})); x = n.forward()"
PD = "import pandas as pd\n"
TV = "from torchvision import datasets, transforms as T\nfrom torch.utils.data import DataLoader\n"
KERAS = "import keras\n"
ORT = "import onnxruntime\ns = onnxruntime.InferenceSession('net.onnx')\n"
LITE = "import tensorflow as tf\ni = tf.lite.Interpreter(model_path='net.tflite')\ni.allocate_tensors()\nd = i.get_input_details()[0]\n"
INVOKE = "\ni.invoke()\nx = i.get_tensor(i.get_output_details()[0]['index'])"
ONE = "\nx = torch.ones(1)"

CASES = {
    "npy": "x = np.load('a.npy', mmap_mode='r')",
    "npy from a file": "with open('a.npy', 'rb') as f: x = np.load(f)",
    "npz": "with np.load('a.npz') as z: x = z[z.files[1]]",
    "memmap": "x = np.memmap('a.bin', dtype=np.uint16, mode='r', offset=4)",
    "fromfile": "x = np.fromfile('a.bin', np.float32)",
    "npy into a layer": "x = nn.Linear(4, 2)(torch.from_numpy(np.load('a.npy')))",
    "loadtxt": "x = np.loadtxt('plain.txt')",
    "loadtxt of a column": "x = np.loadtxt('table.csv', delimiter=',', skiprows=1, usecols=1)",
    "loadtxt unpacked": "x = np.loadtxt('plain.txt', unpack=True, max_rows=1, ndmin=2)",
    "genfromtxt": "x = np.genfromtxt('table.csv', delimiter=',', skip_header=1)",
    "csv": "with open('table.csv', newline='') as f:\n  r = csv.reader(f); next(r); x = np.array([[float(v) for v in row[1:]] for row in r])",
    "csv by names": "x = np.array([[float(r['a']), float(r['b'])] for r in csv.DictReader(open('table.csv'))])",
    "pandas": PD + "x = pd.read_csv('table.csv').values",
    "pandas without a header": PD + "x = pd.read_csv('table.csv', header=None, skiprows=1, nrows=2).values",
    "pandas with an index": PD + "x = pd.read_csv('table.csv', index_col=0, usecols=['id', 'a', 'b']).values",
    "pandas with names": PD + "x = pd.read_csv('plain.txt', sep=r'\\s+', names=list('abc'), skiprows=1).drop(columns='a').values",
    "pandas from a spreadsheet": PD + "x = pd.read_csv('sheet.csv', sep=';').drop('é', axis=1).values",
    "pandas with another separator": PD + "x = pd.read_table('table.csv').values",
    "pandas by labels": PD + "t = pd.read_csv('table.csv'); t.pop('id'); x = t.loc[:, 'b':].fillna(0).values",
    "pandas by columns": PD + "t = pd.read_csv('table.csv'); t.drop(['id'], axis=1, inplace=True); x = t[t.columns[:-1]].values",
    "vocabulary": "text = open('words.txt', encoding='utf-8').read(); x = np.zeros((len(text), len(set(text)), len(set(text.split()))))",
    "lines": "f = open('words.txt'); f.readline(); x = np.zeros((len(f.readlines()), len(pathlib.Path('words.txt').read_text().splitlines())))",
    "hdf5": "import h5py\nwith h5py.File('a.h5', 'r') as f: print(f.keys()); x = np.concatenate([f['g']['x'][:], np.array(f['/g/x'])])",
    "pickle": "with open('a.pkl', 'rb') as f: d = pickle.load(f)\nx = np.zeros((*d['x'].shape, d['size'], len(d['names'])))",
    "picture": "from PIL import Image\nx = np.array(Image.open(sorted(glob.glob('pictures/*/*.png'))[0]))",
    "gray picture": "from PIL import Image\nx = np.array(Image.open(next(pathlib.Path('pictures').rglob('*.jpg'))))",
    "picture in OpenCV": "import cv2\nx = cv2.imread('pictures/b/0.jpg')",
    "classes": TV + "d = datasets.ImageFolder('pictures'); x = np.zeros((len(d), len(d.classes), len(os.listdir('pictures/a'))))",
    "pictures of two sizes": TV + "for x, y in DataLoader(datasets.ImageFolder('pictures', T.ToTensor()), 3): pass",
    "pictures in batches of one size": TV + "for y in DataLoader(datasets.ImageFolder('pictures', T.ToTensor()), 2): pass" + ONE,
    "too few scores": TV + "for x, y in DataLoader(datasets.ImageFolder('pictures', T.Compose([T.Resize((4, 4)), T.ToTensor()])), 3): nn.functional.cross_entropy(net(1)(x), y)",
    "pictures one by one": TV + "from PIL import Image\nclass D(list):\n  def __getitem__(self, i): return T.ToTensor()(Image.open(f'pictures/a/{i}.png').convert('L'))\nfor x in DataLoader(D([0, 1])): nn.Linear(4, 2)(x)",
    "imageio": "import imageio.v2 as imageio\nx = imageio.imread('pictures/a/0.png')",
    "keras picture": KERAS + "x = keras.utils.img_to_array(keras.utils.load_img('pictures/b/0.jpg'))",
    "keras classes": KERAS + "for _, y in keras.utils.image_dataset_from_directory('pictures', label_mode='categorical'): x = np.zeros(y.shape[1])",
    "pandas shuffled": PD + "x = pd.read_csv('table.csv').sample(frac=1).reset_index(drop=True).iloc[:, 1:].values",
    "pandas column": PD + "t = pd.read_csv('table.csv'); x = np.array(t[t['a'] > 1]['b'].iloc[np.zeros(4, int)].tolist())",
    "wavfile": "from scipy.io import wavfile\nx = wavfile.read('a.wav')[1]",
    "soundfile": "import soundfile\nx = soundfile.read('a.wav')[0]",
    "tensor": "x = torch.load('whole.pt', weights_only=False)['data']",
    "weights": "net().load_state_dict(torch.load('net.pt'))" + ONE,
    "old weights": "net().load_state_dict(torch.load('old.pt'))" + ONE,
    "other classes": "net(4).load_state_dict(torch.load('net.pt'))",
    "other width, not strict": "net(width=4).load_state_dict(torch.load('old.pt'), strict=False)",
    "a layer more": "net().append(nn.Linear(5, 2)).load_state_dict(torch.load('net.pt'))",
    "a layer less": "net()[:4].load_state_dict(torch.load('net.pt'))",
    "a layer less, not strict": "net()[:4].load_state_dict(torch.load('net.pt'), strict=False)" + ONE,
    "whole checkpoint": "net().load_state_dict(torch.load('whole.pt', weights_only=False))",
    "prefix": "net().load_state_dict(torch.load('whole.pt', weights_only=False)['model'])",
    "no prefix": "nn.DataParallel(net()).load_state_dict(torch.load('net.pt'))",
    "wrapped": "nn.DataParallel(net()).load_state_dict(torch.load('whole.pt', weights_only=False)['model'])" + ONE,
    "saved settings": "c = torch.load('whole.pt', weights_only=False); m = net(c['args'].classes)\nm.load_state_dict({k[7:]: v for k, v in c['model'].items()}); x = m(torch.ones(2, 3, 4, 4))",
    "filtered": "m = net(2); own = m.state_dict()\nown.update({k: v for k, v in torch.load('net.pt').items() if v.shape == own[k].shape}); m.load_state_dict(own); x = own['4.weight']",
    "head left out": "s = torch.load('net.pt'); del s['4.weight']; s.pop('4.bias'); net(2).load_state_dict(s, False)" + ONE,
    "ordered": "from collections import OrderedDict as D\nx = torch.ones(1 + isinstance(torch.load('net.pt'), D), 1 + isinstance(net().state_dict(), D))",
    "prefix consumed": "s = torch.load('whole.pt', weights_only=False)['model']\nnn.modules.utils.consume_prefix_in_state_dict_if_present(s, 'module.'); net().load_state_dict(s); x = s['4.bias']",
    "compiled and copied": "import copy\ncopy.deepcopy(torch.compile(net())).load_state_dict({'_orig_mod.' + k: v for k, v in torch.load('net.pt').items()})" + ONE,
    "pandas by attribute": PD + "t = pd.read_csv('table.csv'); x = t.c.values[:, None] + t.values",
    "pandas into keras": PD + KERAS + "t = pd.read_csv('table.csv'); m = keras.Sequential([keras.Input((5,)), keras.layers.Dense(1)]); m.compile('adam', 'mse'); m.fit(t[['a', 'b']], t['c'])",
    "compiled": "torch.compile(net()).load_state_dict({'_orig_mod.' + k: v for k, v in torch.load('net.pt').items()})" + ONE,
    "every layer": "m = Zoo(); m.load_state_dict(torch.load('zoo.pt')); x = torch.ones(len(m.state_dict()))",
    "computed weights": "odd().load_state_dict(torch.load('odd.pt'))" + ONE,
    "saved anew": "torch.save(net(2).state_dict(), 'net.pt'); net(2).load_state_dict(torch.load('net.pt'))" + ONE,
    "saved anew, for another": "torch.save({'m': net(2).state_dict()}, 'net.pt'); net().load_state_dict(torch.load('net.pt')['m'])",
    "safetensors": "from safetensors.torch import load_file\ns = load_file('net.safetensors'); net().load_state_dict(s); x = s['0.weight']",
    "safetensors of another": "from safetensors import safe_open\nwith safe_open('net.safetensors', 'pt') as f: net(2).load_state_dict({k: f.get_tensor(k) for k in f.keys()})",
    **{f"keras {file}": f"m = dense(); m.load_weights('{file}'); x = m.predict(np.zeros((2, 6, 2)))" for file in ("net.weights.h5", "net.h5", "net.keras")},
    **{f"keras {file} of another": f"dense(width=5).load_weights('{file}')" for file in ("net.weights.h5", "net.h5", "net.keras")},
    "keras skips": "dense(2).load_weights('net.weights.h5', skip_mismatch=True)" + ONE,
    "keras has a layer more": KERAS + "m = dense(); m.add(keras.layers.Dense(2)); m.load_weights('net.h5')",
    "stored keras": KERAS + "x = keras.models.load_model('net.keras').predict(np.zeros((5, 9, 2)))",
    "stored keras, other width": KERAS + "keras.saving.load_model('net.keras').predict(np.zeros((5, 6, 3)))",
    "stored keras, no batch": KERAS + "keras.models.load_model('net.h5').predict(np.zeros((6, 2)))",
    "onnx": ORT + "i = s.get_inputs()[0]; x = s.run(None, {i.name: np.zeros((5, *i.shape[1:]), np.float32)})[0]",
    "onnx, other size": ORT + "s.run(None, {'image': np.zeros((1, 3, 4, 5), np.float32)})",
    "onnx, other type": ORT + "s.run(None, {'image': np.zeros((1, 3, 4, 4))})",
    "onnx, other name": ORT + "s.run(None, {'input': np.zeros((1, 3, 4, 4), np.float32)})",
    "onnx, other output": ORT + "s.run(['output'], {'image': np.zeros((1, 3, 4, 4), np.float32)})",
    "dnn": "import cv2\nn = cv2.dnn.readNetFromONNX('net.onnx'); n.setInput(cv2.dnn.blobFromImage(cv2.imread('pictures/b/0.jpg'), 1, (4, 4))); x = n.forward()",
    "tflite": LITE + "i.set_tensor(d['index'], np.zeros(d['shape'], d['dtype']))" + INVOKE,
    "tflite, other size": LITE + "i.set_tensor(d['index'], np.zeros((1, 5), np.float32))" + INVOKE,
    "tflite, other type": LITE + "i.set_tensor(d['index'], np.zeros((1, 4)))" + INVOKE,
    "labels": "y = np.load('labels.npy'); " + LOSS.format(8),
    "labels past the classes": "y = np.load('labels.npy'); " + LOSS.format(7),
    "labels that are shifted": "y = np.load('labels.npy'); y -= 1; " + LOSS.format(7),
    "some of the labels": "y = np.load('labels.npy')[:2]; " + LOSS.format(3),
    "labels counted": KERAS + "y = np.load('labels.npy'); x = keras.utils.to_categorical(y)[:len(np.unique(y))]",
    "tokens past an embedding": "x = nn.Embedding(7, 2)(torch.tensor(np.load('labels.npy')))",
    "a column of labels": FRUIT + "y = t.iloc[:, 3].to_numpy(); " + LOSS.format(8),
    "a column past the classes": FRUIT + "y = t.sort_values('a').grade.values; " + LOSS.format(7),
    "a column that is set": FRUIT + "t['grade'] -= 1; y = t['grade'].values; " + LOSS.format(7),
    "a column set as an attribute": FRUIT + "t.grade = t.grade - 1; y = t['grade'].values; " + LOSS.format(7),
    "a cell that is set": FRUIT + "t.iloc[2, 3] = 0; y = t['grade'].values; " + LOSS.format(3),
    "a column that is replaced": FRUIT + "y = t.replace(7, 0)['grade'].values; " + LOSS.format(3),
    "some rows of a column": FRUIT + "y = t[t.grade < 3]['grade'].values; " + LOSS.format(3),
    "text into a tensor": FRUIT + "x = torch.tensor(t.values[:, :2])",
    "text as numbers": FRUIT + "x = t.astype('float32').values",
    "text into a scaler": FRUIT + "x = P.StandardScaler().fit_transform(t)",
    "text that is cut off": FRUIT + "x = torch.tensor(t.values[:, :2].astype('float32'))",
    "text that is left out": FRUIT + "x = torch.tensor(t.iloc[:1, 5:].astype(float).values)",
    "text that is encoded": FRUIT + "t.kind = P.LabelEncoder().fit_transform(t.kind); del t['mixed']; x = torch.tensor(t.values)",
    "columns of numbers": FRUIT + "x = torch.tensor(t.select_dtypes('number').set_index('a').rename(columns={'b': 'c'}).drop(columns='c').values)",
    "columns that are scaled": FRUIT + "n = t[['a', 'b']]; x = ((n - n.mean()) / (n.max() - n.min() + 1)).values",
    "columns by number": PD + "t = pd.read_csv('table.csv', header=None, skiprows=1); x = t.drop(3, axis=1).loc[:, 1:2].values * t[0].values[:, None]",
    "tables side by side": FRUIT + "x = np.ones(pd.concat([t[['a', 'b']], pd.get_dummies(t.kind), t.gap], axis=1).shape[1])",
    "tables end to end": FRUIT + "x = pd.concat([t, t.head(1)], ignore_index=True).values",
    "a walk": "x = np.zeros([len(folders) + 2 * len(names) for _, folders, names in sorted(os.walk('pictures'))])",
    "folders past the classes": KERAS + "m = keras.Sequential([keras.layers.GlobalMaxPool2D(), keras.layers.Dense(1)]); m.compile(loss='sparse_categorical_crossentropy'); m.fit(keras.utils.image_dataset_from_directory('pictures'))",
    "doubles into a layer": FRUIT + "x = nn.Linear(2, 1)(torch.tensor(t[['b', 'gap']].values))",
    "dummies of a column": FRUIT + "x = pd.get_dummies(t['grade'], drop_first=True).values",
    "dummies of a table": FRUIT + "x = pd.get_dummies(t.drop(columns='mixed')).values",
    "encoded labels": FRUIT + KERAS + "e = P.LabelEncoder(); x = keras.utils.to_categorical(e.fit_transform(t.kind))[:len(e.classes_)]",
    "one-hot columns": FRUIT + "x = P.OneHotEncoder().fit_transform(t[['kind', 'grade']]).toarray()",
    "one column scaled back": FRUIT + "x = P.MinMaxScaler().fit(t[['a', 'b']]).inverse_transform(np.ones((3, 1)))",
    "a pickle of bytes": "d = pickle.load(open('bytes.pkl', 'rb'), encoding='bytes'); x = np.zeros((d[b'n'], *d[b'x'].shape))",
    "a pickled model": PICKLED + "net(c['classes']).load_state_dict(m.state_dict()); x = m.state_dict()['0.weight']",
    "a pickled model of other classes": PICKLED + "net(3).load_state_dict(m if isinstance(m, dict) else m.float().state_dict())",
    "a pickled model that is changed": PICKLED + "m.add_module('4', nn.Linear(8, 3)); net(3).load_state_dict(m.state_dict())" + ONE,
    "the class of a pickled model": PICKLED + "if not isinstance(m, nn.Sequential): net(3).load_state_dict(m.state_dict())" + ONE,
    "TorchScript": "s = torch.jit.load('traced.pt').state_dict(); net().load_state_dict(s); x = s['4.weight']",
    "TorchScript of other classes": "net(3).load_state_dict(torch.jit.load('traced.pt').state_dict())",
    "TorchScript that is saved anew": "torch.jit.trace(net(3).eval(), torch.ones(1, 3, 4, 4)).save('traced.pt'); net(3).load_state_dict(torch.jit.load('traced.pt').state_dict())" + ONE,
    "branches": "forked().load_weights('forked.weights.h5'); forked().load_weights('forked.h5')" + ONE,
    "branches of another width": "forked(6).load_weights('forked.weights.h5')",
    "branches of another width, in the older layout": "forked(6).load_weights('forked.h5')",
    "a subclass": "subclassed().load_weights('subclassed.weights.h5')" + ONE,
    "a subclass of another width": "subclassed(6).load_weights('subclassed.weights.h5')",
    "a subclass of other classes": "subclassed(4, 2).load_weights('subclassed.weights.h5')",
    "a signature": SAVED + "x = f(rows=np.zeros((3, 4)))['output_0']",
    "a signature of another width": SAVED + "f(tf.zeros((3, 5)))",
    "a signature of another rank": SAVED + "f(tf.zeros(4))",
    "a signature of another type": SAVED + "f(tf.zeros((3, 4), tf.float64))",
    "a signature of another name": SAVED + "f(image=tf.zeros((3, 4)))",
    "an export that serves": SAVED + "x = m.serve(np.zeros((3, 4)))",
    "an export of another width": SAVED + "m.serve(tf.zeros((3, 5)))",
    "a frozen graph in OpenCV": DNN.format("readNetFromTensorflow('frozen.pb')", (4, 2)),
    "a frozen graph at another size": DNN.format("readNet('frozen.pb')", (5, 2)),
    "a Caffe net in OpenCV": DNN.format("readNetFromCaffe('pool.prototxt')", (12, 10)),
}  # fmt: skip
