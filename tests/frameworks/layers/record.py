"""Records what a framework does with each layer in its table: `record.py pytorch` or `keras`.

Run it with a Python that has the framework and PyYAML. A new row needs only a layer and its inputs.
"""

import re
import sys
from pathlib import Path

import yaml

HEADER = """\
# What {} gave for each layer: [the layer, its inputs, its outputs, its parameters].
# Where it raised an error, the last two are null. record.py fills them in.
"""
TAKES_INTEGERS = "Embedding|CategoryEncoding|Hash|IntegerLookup"


def run_pytorch(layer, shapes):
    import torch

    kind = layer.pop("type")
    inputs = [torch.zeros(shape) for shape in shapes]
    for index in range(len(inputs)):
        if re.search(TAKES_INTEGERS, kind) or (index and "Unpool" in kind):
            inputs[index] = inputs[index].long()
    options = {"output_size": layer.pop("output_size", None)} if "Unpool" in kind else {}
    arguments = {key: tuple(v) if isinstance(v, list) else v for key, v in layer.items()}
    module = getattr(torch.nn, kind)(**arguments)
    outputs = torch.utils._pytree.tree_leaves(module(*inputs, **options))
    return outputs, sum(each.numel() for each in module.parameters())


def run_keras(layer, shapes):
    import keras

    def built(value):
        if isinstance(value, list):
            return [*map(built, value)]
        if not isinstance(value, dict):
            return value
        arguments = {key: built(each) for key, each in value.items() if key != "type"}
        return getattr(keras.layers, value["type"])(**arguments)

    dtype = "int32" if re.search(TAKES_INTEGERS, layer["type"]) else "float32"
    options = {key: layer.pop(key) for key in layer.keys() & {"return_attention_scores"}}
    made = built(layer)

    def call(inputs):
        if re.search("HeadAttention|QueryAttention", layer["type"]):
            return made(*inputs, **options)
        return made(inputs if len(inputs) > 1 else inputs[0], **options)

    if "Attention" not in layer["type"]:  # only a layer in a model refuses an empty output
        call([keras.Input(batch_shape=shape, dtype=dtype) for shape in shapes])
    outputs = call([keras.ops.ones(shape, dtype) for shape in shapes])
    return keras.tree.flatten(outputs), made.count_params()


if __name__ == "__main__":
    framework = sys.argv[1]
    path, rows = Path(__file__).with_name(f"{framework}.yaml"), []
    for line in path.read_text("utf-8").splitlines()[2:]:
        [[layer, shapes, *_]] = yaml.safe_load(line)
        written = line[3 : line.rindex("}") + 1]
        try:
            outputs, count = globals()[f"run_{framework}"](layer, shapes)
            result = f"{[list(each.shape) for each in outputs]}, {count}"
        except Exception:
            result = "null, null"
        rows.append(f"- [{written}, {shapes}, {result}]\n")
    version = sys.modules[framework.removeprefix("py")].__version__.partition("+")[0]
    name = "PyTorch" if framework == "pytorch" else "Keras"
    path.write_text(HEADER.format(f"{name} {version}") + "".join(rows), "utf-8")
