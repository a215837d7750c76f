"""Random working networks as plain lists of layers, which tests can break and mend."""

from copy import deepcopy

import numpy as np
import onnxruntime
from onnx import TensorProto, helper, numpy_helper


class Network:
    """Layers are dicts. Each reads the one above it, and a join also reads its `skip`."""

    def __init__(self, shape):
        self.shape, self.layers = shape, []
        self.channels, self.size = shape[1], shape[2]

    def add(self, op, **settings):
        self.layers.append({"name": f"{op.lower()}{len(self.layers)}", "op": op, **settings})
        return self.layers[-1]["name"]

    def window(self, op, kernel, stride=1, pad=0, channels=None, **more):
        if op.startswith("Conv"):
            more |= {"in_channels": self.channels, "out_channels": channels or self.channels}
            self.channels = more["out_channels"]
        if op == "ConvTranspose":
            extra = more.setdefault("output_padding", 0)
            self.size = (self.size - 1) * stride + kernel - 2 * pad + extra
        else:
            self.size = (self.size + 2 * pad - kernel) // stride + 1
        return self.add(op, kernel=kernel, stride=stride, pad=pad, **more)

    def layer(self, name):
        return next(layer for layer in self.layers if layer["name"] == name)

    def copy(self):
        return deepcopy(self)

    def model(self):
        nodes, constants, source = [], [], "image"
        for layer in self.layers:
            if layer.get("flatten_input"):
                nodes.append(helper.make_node("Flatten", [source], [f"{source}_flat"]))
                source = f"{source}_flat"
            operands, attributes = _lowered(layer)
            names = [source]
            for operand in operands:
                if not isinstance(operand, str):
                    constants.append(numpy_helper.from_array(operand, f"c{len(constants)}"))
                names.append(operand if isinstance(operand, str) else constants[-1].name)
            source = layer["name"]
            nodes.append(helper.make_node(layer["op"], names, [source], source, **attributes))
        image = helper.make_tensor_value_info("image", TensorProto.FLOAT, self.shape)
        output = helper.make_tensor_value_info(source, TensorProto.FLOAT, None)
        graph = helper.make_graph(nodes, "network", [image], [output], constants)
        return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 22)], ir_version=10)

    def runner(self):
        """A function that says whether onnxruntime gives one result per sample at a shape."""
        options = onnxruntime.SessionOptions()
        options.log_severity_level, options.intra_op_num_threads = 4, 1
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        try:
            session = onnxruntime.InferenceSession(self.model().SerializeToString(), options)
        except Exception:  # onnxruntime's errors share no base class
            return lambda shape: False

        def runs(shape):
            try:
                (result,) = session.run(None, {"image": np.zeros(shape, np.float32)})
            except Exception:
                return False
            return result.size > 0 and len(result) == shape[0]

        return runs


def _lowered(layer):
    """A layer's operands after the first, and its attributes."""
    op = layer["op"]
    if op == "Gemm":
        return [np.zeros((layer["in_features"], layer["out_features"]), np.float32)], {}
    if op == "Reshape":
        return [np.array(layer["shape"], np.int64)], {}
    if op == "Resize":
        return ["", np.array([1, 1, 2, 2], np.float32)], {}
    if "skip" in layer:
        return [layer["skip"]], {"axis": layer["axis"]} if op == "Concat" else {}
    if "kernel" not in layer:
        return [], {}
    kernel = [layer["kernel"]] * 2
    attributes = {
        "kernel_shape": kernel,
        "strides": [layer["stride"]] * 2,
        "pads": [layer["pad"]] * 4,
    }
    if op.endswith("Pool"):
        return [], attributes | {"ceil_mode": int(layer.get("ceil_mode", False))}
    channels = layer["out_channels"], layer["in_channels"]
    if op == "ConvTranspose":
        channels = channels[::-1]
        attributes["output_padding"] = [layer["output_padding"]] * 2
    return [np.zeros((*channels, *kernel), np.float32)], attributes


def classifier(random):
    """Stages of convolutions, some residual, and then dense layers."""
    network = Network((2, 3, *[random.choice([32, 40, 48, 56])] * 2))
    kernel, is_padded = random.choice([3, 5]), random.random() < 0.7
    for _ in range(random.randint(2, 3 if is_padded else 2)):
        pad = kernel // 2 * is_padded
        skip = network.window("Conv", kernel, pad=pad, channels=random.choice([4, 6, 8]))
        network.add("Relu")
        if is_padded and random.random() < 0.5:
            network.window("Conv", kernel, pad=pad)
            network.add("Add", skip=skip)
        _downsample(network, random)
    features = network.channels * network.size**2
    if random.random() < 0.5:
        network.add("Flatten")
    else:
        network.add("Reshape", shape=[-1, features])
    network.add("Gemm", in_features=features, out_features=12)
    network.add("Relu")
    network.add("Gemm", in_features=12, out_features=5)
    return network


def encoder_decoder(random, depth=None):
    """A U-Net of any mix of ways down, ways up and joins."""
    network = Network((2, 3, 32, 32))
    skips = []
    for _ in range(depth or random.randint(1, 3)):
        name = network.window("Conv", 3, pad=1, channels=random.choice([2, 4, 6]))
        skips.append((name, network.channels))
        _downsample(network, random)
    network.window("Conv", 3, pad=1)
    for skip, channels in reversed(skips):
        kernel, pad, extra = random.choice([(2, 0, 0), (3, 1, 1), (4, 1, 0), (None, 0, 0)])
        if kernel:
            network.window("ConvTranspose", kernel, 2, pad, channels, output_padding=extra)
        else:
            network.add("Resize")
            network.window("Conv", 3, pad=1, channels=channels)
        if random.random() < 0.7:
            network.add("Concat", skip=skip, axis=1)
            network.channels += channels
        else:
            network.add("Add", skip=skip)
        network.window("Conv", 3, pad=1, channels=channels)
    return network


def _downsample(network, random):
    op, kernel, pad = random.choice(
        [
            ("MaxPool", 2, 0),
            ("MaxPool", 2, 0),
            ("AveragePool", 2, 0),
            ("MaxPool", 3, 1),
            ("Conv", 3, 1),
        ]
    )
    network.window(op, kernel, 2, pad, **{"ceil_mode": False} if op != "Conv" else {})
