"""The ONNX models that are timed, built here with the operators that exporters write."""

from pathlib import Path

import numpy as np
from onnx import TensorProto, helper, numpy_helper

RESNET_STAGES = [(64, 3), (128, 4), (256, 6), (512, 3)]


class Builder:
    """`storage` says where weights go: "embedded", "external", or "absent" (a missing file)."""

    def __init__(self, storage):
        self.storage = storage
        self.nodes, self.weights = [], []
        self.external_bytes = 0

    def add(self, op, *inputs, **attributes):
        name = f"/model/layer/{op}_{len(self.nodes)}"
        self.nodes.append(helper.make_node(op, inputs, [f"{name}_output_0"], name, **attributes))
        return f"{name}_output_0"

    def constant(self, value, dtype=np.int64):
        return self.add("Constant", value=numpy_helper.from_array(np.array(value, dtype)))

    def weight(self, *shape):
        name, length = f"weight_{len(self.weights)}", 4 * int(np.prod(shape))
        tensor = TensorProto(name=name, dims=shape, data_type=TensorProto.FLOAT)
        if self.storage == "embedded":
            tensor.raw_data = bytes(length)
        else:
            tensor.data_location = TensorProto.EXTERNAL
            place = {"location": f"{self.storage}.data", "offset": self.external_bytes}
            for key, value in (place | {"length": length}).items():
                tensor.external_data.add(key=key, value=str(value))
            self.external_bytes += length
        self.weights.append(tensor)
        return name

    def save(self, path: Path, inputs, output):
        declared = [helper.make_tensor_value_info(*each) for each in inputs]
        result = helper.make_tensor_value_info(output, TensorProto.FLOAT, None)
        graph = helper.make_graph(self.nodes, path.stem, declared, [result], self.weights)
        model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
        path.write_bytes(model.SerializeToString())
        if self.storage == "external":
            with path.with_name("external.data").open("wb") as data:
                data.truncate(self.external_bytes)

    def conv(self, x, channels, filters, kernel, stride=1):
        weights = self.weight(filters, channels, kernel, kernel), self.weight(filters)
        window = {"kernel_shape": [kernel] * 2, "strides": [stride] * 2, "pads": [kernel // 2] * 4}
        return self.add("Conv", x, *weights, **window)

    def dense(self, x, takes, gives):
        return self.add("Add", self.add("MatMul", x, self.weight(takes, gives)), self.weight(gives))

    def size_of(self, x, axis):
        size = self.add("Gather", self.add("Shape", x), self.constant(axis), axis=0)
        return self.add("Unsqueeze", size, self.constant([0]))

    def view(self, x, *trailing):
        """`x.view(batch, length, *trailing)`, with the sizes read as a traced export does."""
        sizes = [self.size_of(x, 0), self.size_of(x, 1), *(self.constant([n]) for n in trailing)]
        return self.add("Reshape", x, self.add("Concat", *sizes, axis=0))

    def normalise(self, x, width):
        centred = self.add("Sub", x, self.add("ReduceMean", x, axes=[-1]))
        squares = self.add("Pow", centred, self.constant(2, np.float32))
        variance = self.add("ReduceMean", squares, axes=[-1])
        spread = self.add("Sqrt", self.add("Add", variance, self.constant(1e-5, np.float32)))
        return self.add("Mul", self.add("Div", centred, spread), self.weight(width))


def resnet50(path):
    net = Builder("embedded")
    x = net.add("Relu", net.conv("image", 3, 64, 7, 2))
    x, channels = net.add("MaxPool", x, kernel_shape=[3, 3], strides=[2, 2], pads=[1] * 4), 64
    for width, blocks in RESNET_STAGES:
        for block in range(blocks):
            stride = 2 if block == 0 and width > 64 else 1
            y = net.add("Relu", net.conv(x, channels, width, 1))
            y = net.conv(net.add("Relu", net.conv(y, width, width, 3, stride)), width, 4 * width, 1)
            skip = net.conv(x, channels, 4 * width, 1, stride) if block == 0 else x
            x, channels = net.add("Relu", net.add("Add", y, skip)), 4 * width
    x = net.dense(net.add("Flatten", net.add("GlobalAveragePool", x)), channels, 1000)
    net.save(path, [("image", TensorProto.FLOAT, [1, 3, 224, 224])], x)


def transformer(path, layers, width=384, vocabulary=30522, storage="embedded"):
    """An encoder with dynamic axes. With 6 layers it has MiniLM's sizes."""
    net = Builder(storage)
    length = net.add("Squeeze", net.size_of("tokens", 1), net.constant([0]))
    positions = net.add("Range", net.constant(0), length, net.constant(1))
    x = net.add("Gather", net.weight(vocabulary, width), "tokens")
    x = net.add("Add", x, net.add("Gather", net.weight(512, width), positions))
    for _ in range(layers):
        query, key, value = (
            net.add("Transpose", net.view(net.dense(x, width, width), width // 32, 32), perm=order)
            for order in ([0, 2, 1, 3], [0, 2, 3, 1], [0, 2, 1, 3])
        )
        weights = net.add("Softmax", net.add("MatMul", query, key), axis=-1)
        mixed = net.add("Transpose", net.add("MatMul", weights, value), perm=[0, 2, 1, 3])
        x = net.normalise(net.add("Add", x, net.dense(net.view(mixed, width), width, width)), width)
        hidden = net.dense(x, width, 4 * width)
        hidden = net.add("Mul", hidden, net.add("Erf", hidden))
        x = net.normalise(net.add("Add", x, net.dense(hidden, 4 * width, width)), width)
    net.save(path, [("tokens", TensorProto.INT64, ["batch", "sequence"])], x)


def deep_classifier(path, is_broken):
    """A chain of 1,000 nodes. Broken, its first pool leaves a map too large for the dense layer."""
    net = Builder("embedded")
    x = "image"
    for index in range(497):
        x = net.add("Relu", net.conv(x, 3, 3, 3))
        if index in (10, 250, 400):
            pool = {"kernel_shape": [3, 3], "strides": [2, 2], "pads": [1] * 4}
            x = net.add("MaxPool", x, ceil_mode=int(is_broken and index == 10), **pool)
    x = net.dense(net.add("Flatten", x), 3 * 8 * 8, 10)
    net.save(path, [("image", TensorProto.FLOAT, [1, 3, 64, 64])], x)
