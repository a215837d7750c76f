"""Write `files/` with the real libraries, and record what each of `cases.py` does with them.

Run it as `python -m tests.frameworks.stored.record`, where those libraries are installed.
OpenCV has to be of version 4, the last with readers for Caffe and TensorFlow.
"""

import argparse
import contextlib
import io
import json
import pickle
import shutil
import tempfile
from pathlib import Path
from zipfile import ZipFile

from .cases import CASES, HEADER

HERE = Path(__file__).parent.absolute()


def write_data():
    import h5py
    import numpy as np
    from PIL import Image
    from scipy.io import wavfile

    array = np.zeros((2, 3), np.float32)
    np.save("a.npy", array)
    np.savez_compressed("a.npz", x=array, y=np.zeros(4, int))
    Path("a.bin").write_bytes(bytes(24))
    Path("plain.txt").write_text("# a note\n1 2  3\n\n4\t5 6\n")
    Path("table.csv").write_text("id,a,b,c\n0,1,2,3\n1,4,5,6\n2,7,8,9\n")
    Path("sheet.csv").write_bytes('\ufeffé;b;c\r\n"x;\r\ny";1;2\r\n\r\nz;3;4'.encode())
    Path("words.txt").write_bytes(b"the cat\r\nthe dog\r\n\r\na bird")
    Path("a.pkl").write_bytes(pickle.dumps({"x": array, "size": 7, "names": ["a", "b"]}))
    with h5py.File("a.h5", "w") as file:
        file["g/x"] = array
    for name, mode, size in [("a/0.png", "RGBA", 5), ("a/1.png", "RGB", 5), ("b/0.jpg", "L", 7)]:
        (path := Path("pictures", name)).parent.mkdir(parents=True, exist_ok=True)
        Image.new(mode, (size, 4)).save(path)
    wavfile.write("a.wav", 8000, np.zeros((10, 2), np.float32))


def write_models(made):
    import keras
    import onnx
    import tensorflow as tf
    import torch
    from safetensors.torch import save_file

    state = made["net"]().state_dict()
    torch.save(state, "net.pt")
    torch.save(state, "old.pt", _use_new_zipfile_serialization=False)
    save_file(state, "net.safetensors")
    wrapped = {f"module.{key}": each for key, each in state.items()}
    settings = argparse.Namespace(classes=5, note="tangerine")
    torch.save({"model": wrapped, "args": settings, "data": torch.ones(2, 7)}, "whole.pt")
    torch.save(made["Zoo"]().state_dict(), "zoo.pt")
    (odd := made["odd"]())[-1](torch.ones(1, 3))
    torch.save(odd.state_dict(), "odd.pt")
    (model := made["dense"]()).save_weights("net.weights.h5")
    model.save("net.h5")
    model.save("net.keras")
    small = keras.Sequential([keras.Input((4,), 1), keras.layers.Dense(2)])
    Path("net.tflite").write_bytes(tf.lite.TFLiteConverter.from_keras_model(small).convert())
    text = """<ir_version: 8, opset_import: ["": 17]>
        net (float[N, 3, 4, 4] image) => (float[N, 48] flat) { flat = Flatten(image) }"""
    onnx.save(onnx.parser.parse_model(text), "net.onnx")


def write_labels():
    import numpy as np

    np.save("labels.npy", np.array([1, 2, 7, 2]))
    rows = [
        "a,b,kind,grade,gap,mixed",
        "0.5,1,tangerine,1,,1",
        "1,2,lime,2,3,lime",
        "2,3,lime,7,4,2",
    ]
    Path("fruit.csv").write_text("\n".join(rows) + "\n")
    Path("bytes.pkl").write_bytes(pickle.dumps({b"x": np.zeros((2, 3)), b"n": np.int64(4)}, 3))


def write_whole_models(made):
    import keras
    import numpy as np
    import tensorflow as tf
    import torch

    torch.save({"net": made["net"](), "classes": np.int64(5)}, "pickled.pt")
    traced = torch.jit.trace(made["net"]().eval(), torch.ones(1, 3, 4, 4)).save_to_buffer()
    with ZipFile(io.BytesIO(traced)) as whole, ZipFile("traced.pt", "w") as archive:
        for name in whole.namelist():
            if not name.endswith(".debug_pkl"):  # which has the paths of the machine
                archive.writestr(name, whole.read(name))
    (model := made["forked"]()).save_weights("forked.weights.h5")
    model.save("forked.h5")
    made["subclassed"]().save_weights("subclassed.weights.h5")
    keras.Sequential([keras.Input((4,), name="rows"), keras.layers.Dense(2)]).export("exported")
    with tf.Graph().as_default() as graph:
        image = tf.compat.v1.placeholder("float32", (1, 2, 4, 3))
        maps = tf.nn.conv2d(image, np.ones((1, 1, 3, 2), "float32"), 1, "SAME")
        tf.matmul(tf.reshape(maps, (1, -1)), np.ones((16, 2), "float32"))
    Path("frozen.pb").write_bytes(graph.as_graph_def().SerializeToString())
    Path("pool.prototxt").write_text(
        'input: "data"\ninput_shape { dim: 1 dim: 3 dim: 6 dim: 8 }\n'
        'layer { name: "p" type: "Pooling" bottom: "data" top: "p"\n'
        "  pooling_param { pool: MAX kernel_size: 3 stride: 2 } }\n"
    )


def outcome(script):
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        shutil.copytree(HERE / "files", ".", dirs_exist_ok=True)
        try:
            exec(HEADER + script, names := {})
        except Exception as error:
            return type(error).__name__
        return list(names["x"].shape)


if __name__ == "__main__":
    (HERE / "files").mkdir(exist_ok=True)
    exec(HEADER, made := {})
    with contextlib.chdir(HERE / "files"):
        write_data()
        write_labels()
        write_models(made)
        write_whole_models(made)
    rows = (f" {json.dumps(name)}: {json.dumps(outcome(each))}" for name, each in CASES.items())
    (HERE / "recorded.json").write_text("{\n" + ",\n".join(rows) + "\n}\n")
