"""Small models with a known verdict, for the tests of everything around the analysis."""

from onnx import TensorProto, helper

CLEAN = """\
framework: pytorch
input: [N, 1, 8, 8]
layers:
  - {name: conv, type: Conv2d, out_channels: 4, kernel_size: 3}
  - {name: flat, type: Flatten}
  - {name: fc, type: Linear, in_features: 144, out_features: 10}
"""

# flatten-size at fc, on line 6.
BROKEN = CLEAN.replace("144", "256")

# The warning dropped-input at stem/pool and at head/pool: 11 cells, then 5.
WARNED = """\
framework: pytorch
input: [N, 1, 11, 11]
layers:
  - {name: stem/pool, type: MaxPool2d, kernel_size: 2}
  - {name: head/pool, type: MaxPool2d, kernel_size: 2}
"""

# Runs at any H and W of 3 or more.
DYNAMIC = """\
framework: pytorch
inputs: {image: [N, 1, H, W]}
layers:
  - {name: conv, type: Conv2d, out_channels: 4, kernel_size: 3}
"""

KERAS = {
    "class_name": "Sequential",
    "config": {
        "name": "net",
        "layers": [
            {"class_name": "InputLayer", "config": {"name": "x", "batch_shape": [None, 8, 8, 1]}},
            {
                "class_name": "Conv2D",
                "config": {"name": "conv", "filters": 4, "kernel_size": [3, 3]},
            },
        ],
    },
}


def onnx_chain(*operators, shape=("N", 4)):
    """One node after another. An operator that starts with `My` is of a domain nobody knows."""
    nodes = [
        helper.make_node(
            op, [f"t{i}"], [f"t{i + 1}"], f"n{i}", domain="mine" if op.startswith("My") else ""
        )
        for i, op in enumerate(operators)
    ]
    graph = helper.make_graph(
        nodes,
        "chain",
        [helper.make_tensor_value_info("t0", TensorProto.FLOAT, shape)],
        [helper.make_tensor_value_info(f"t{len(nodes)}", TensorProto.FLOAT, None)],
    )
    opsets = [helper.make_opsetid("", 17), helper.make_opsetid("mine", 1)]
    return helper.make_model(graph, opset_imports=opsets)


def onnx_bytes(*operators, **options):
    return onnx_chain(*operators, **options).SerializeToString()
