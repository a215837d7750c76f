"""Work of each kind at any size. `python -m benchmarks.growth FOLDER` writes it at two sizes."""

import json
import sys
import zipfile
from pathlib import Path

FACTOR = 10


def onnx_nodes(folder, count):
    from .models import transformer

    transformer(folder / "model.onnx", count // 108, width=64, vocabulary=1000)


def onnx_symbols(folder, count):
    """Each input has a height of its own, which a pool puts a bound on."""
    from .models import Builder

    net = Builder("embedded")
    pooled = [net.add("MaxPool", f"x{index}", kernel_shape=[3, 3]) for index in range(count)]
    inputs = [(f"x{index}", 1, ["N", 3, f"h{index}", 8]) for index in range(count)]
    net.save(folder / "model.onnx", inputs, pooled[-1])


def onnx_products(folder, count):
    from .models import Builder

    net, x = Builder("embedded"), "x0"
    for index in range(1, count):
        x = net.add("Mul", x, f"x{index}")
    inputs = [(f"x{index}", 1, [f"b{index}", 8]) for index in range(count)]
    net.save(folder / "model.onnx", inputs, x)


def spec_layers(folder, count, written=True):
    layer = "  - {type: Conv2d, out_channels: 3, kernel_size: 3, padding: 1"
    layers = f"{layer}}}\n" * count if written else f"{layer}, repeat: {count}}}\n"
    text = f"framework: pytorch\ninput: [N, 3, 32, 32]\nlayers:\n{layers}"
    (folder / "model.yaml").write_text(text)


def spec_repeats(folder, count):
    spec_layers(folder, count, written=False)


def keras_config(count):
    window = {"filters": 3, "kernel_size": [3, 3], "padding": "same"}
    first = {"class_name": "InputLayer", "config": {"name": "x", "batch_shape": [None, 32, 32, 3]}}
    layers = [{"class_name": "Conv2D", "config": {"name": f"c{i}", **window}} for i in range(count)]
    config = {"name": "net", "layers": [first, *layers]}
    return json.dumps({"class_name": "Sequential", "config": config})


def keras_json(folder, count):
    (folder / "model.json").write_text(keras_config(count))


def keras_archive(folder, count):
    with zipfile.ZipFile(folder / "model.keras", "w") as archive:
        archive.writestr("config.json", keras_config(count))


def keras_h5(folder, count):
    import h5py

    with h5py.File(folder / "model.h5", "w") as file:
        file.attrs["model_config"] = keras_config(count)


def caffe_layers(folder, count):
    window = "convolution_param { num_output: 3 kernel_size: 3 pad: 1 }"
    layers = "".join(
        f'layer {{ name: "c{i}" type: "Convolution" bottom: "x{i}" top: "x{i + 1}" {window} }}\n'
        for i in range(count)
    )
    text = f'input: "x0"\ninput_shape {{ dim: 1 dim: 3 dim: 32 dim: 32 }}\n{layers}'
    (folder / "model.prototxt").write_text(text)


def graphdef_nodes(folder, count):
    dims = " ".join(f"dim {{ size: {size} }}" for size in (-1, 32, 32, 3))
    text = (
        'node { name: "x0" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } } '
        f'attr {{ key: "shape" value {{ shape {{ {dims} }} }} }} }}\n'
    )
    for i in range(count):
        text += f'node {{ name: "x{i + 1}" op: "AddV2" input: "x{i}" input: "x0" }}\n'
    (folder / "model.pbtxt").write_text(text)


def tflite_operators(folder, count):
    """A chain of ADD, which is operator 0. The slots are those of TensorFlow Lite's schema."""
    import flatbuffers
    import numpy as np

    out = flatbuffers.Builder()

    def table(*fields):
        out.StartObject(len(fields))
        for slot, field in enumerate(fields):
            out.PrependUOffsetTRelativeSlot(slot, field, 0)
        return out.EndObject()

    def tables(items):
        out.StartVector(4, len(items), 4)
        for item in reversed(items):
            out.PrependUOffsetTRelative(item)
        return out.EndVector()

    def integers(*values):
        return out.CreateNumpyVector(np.array(values, np.int32))

    shape = integers(1, 32, 32, 3)
    tensors = tables([table(shape, 0, 0, out.CreateString(f"x{i}")) for i in range(count + 1)])
    operators = tables([table(0, integers(i, 0), integers(i + 1)) for i in range(count)])
    graph = table(tensors, integers(0), integers(count), operators)
    out.Finish(table(0, tables([table()]), tables([graph]), 0, tables([table()])), b"TFL3")
    (folder / "model.tflite").write_bytes(out.Output())


_IMPORTS = "import torch\nfrom torch import nn\n"
_CONVOLUTION = "nn.Conv2d(3, 3, 3, padding=1)"
_IMAGE = "torch.zeros(1, 3, 32, 32)"


def _script(count):
    layers = f"    {_CONVOLUTION},\n" * count
    return f"{_IMPORTS}net = nn.Sequential(\n{layers})\nnet({_IMAGE})\n"


def python_layers(folder, count):
    (folder / "model.py").write_text(_script(count))


def python_symbols(folder, count):
    """Each mask selects a number of cells that only the data decides."""
    lines = "        y = torch.cat([x[x > 0], x.flatten()])\n" * count
    model = f"class Net(nn.Module):\n    def forward(self, x):\n{lines}        return y\n"
    (folder / "model.py").write_text(f"{_IMPORTS}{model}Net()(torch.randn(1, 3, 32, 32))\n")


def python_calls(folder, count):
    calls = "".join(f"def f{i + 1}(x):\n    return f{i}(x).relu()\n" for i in range(count))
    model = f"class Net(nn.Module):\n    def forward(self, x):\n        return f{count}(x)\n"
    (folder / "model.py").write_text(f"{_IMPORTS}f0 = torch.relu\n{calls}{model}Net()({_IMAGE})\n")


def python_imports(folder, count):
    for index in range(count):
        text = f"from torch import nn\ndef make():\n    return {_CONVOLUTION}\n"
        (folder / f"part{index}.py").write_text(text)
    imports = "".join(f"import part{index}\n" for index in range(count))
    layers = ", ".join(f"part{index}.make()" for index in range(count))
    (folder / "model.py").write_text(f"{_IMPORTS}{imports}nn.Sequential({layers})({_IMAGE})\n")


def python_scripts(folder, count):
    for index in range(count):
        (folder / f"train{index}.py").write_text(_script(10))


# By what is counted: what writes it, and the usual count.
WORK = {
    "ONNX, nodes": (onnx_nodes, 8000),
    "ONNX, symbols": (onnx_symbols, 600),
    "ONNX, multiplied inputs with distinct batches": (onnx_products, 100),
    "Keras JSON, layers": (keras_json, 500),
    "`.keras`, layers": (keras_archive, 500),
    "`.h5`, layers": (keras_h5, 500),
    "spec, layers written out": (spec_layers, 500),
    "spec, repeated convolutions": (spec_repeats, 10_000),
    "TFLite, operators": (tflite_operators, 1000),
    "GraphDef text, nodes": (graphdef_nodes, 1000),
    "Caffe, layers": (caffe_layers, 500),
    "Python, layers": (python_layers, 200),
    "Python, symbols": (python_symbols, 100),
    "Python, depth of calls": (python_calls, 15),
    "Python, files that a script imports": (python_imports, 30),
    "Python, scripts in a folder": (python_scripts, 10),
}


def folders(root: Path, write, count):
    """Each count that is timed, with its folder."""
    return {each: root / f"{write.__name__}-{each}" for each in (count, FACTOR * count)}


def write_all(root: Path):
    for write, usual in WORK.values():
        for count, folder in folders(root, write, usual).items():
            folder.mkdir()
            write(folder, count)


if __name__ == "__main__":
    write_all(Path(sys.argv[1]))
