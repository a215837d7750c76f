"""Keras files in the older dialects and the binary formats, written without Keras."""

import io
import json
import zipfile

import h5py

from tests.support.layers import functional, layer, sequential

# Its dense layer meets 6×6×4 = 144 features.
CONVNET = sequential(
    [None, 8, 8, 3],
    layer("Conv2D", "stem", filters=4, kernel_size=[3, 3]),
    layer("Flatten", "flat"),
    layer("Dense", "logits", units=10),
)


def keras_1(*layers):
    return {"class_name": "Sequential", "keras_version": "1.2.2", "config": [*layers]}


def graph_op(name, op, *inputs, constants=None, **attributes):
    node = {"op": op, "attr": attributes}
    call = [[each, 0, 0, {}] for each in inputs]
    return layer("TensorFlowOpLayer", name, call, node_def=node, constants=constants or {})


THEANO_CONVNET = keras_1(
    layer(
        "ZeroPadding2D",
        "pad",
        batch_input_shape=[None, 3, 9, 9],
        padding=[0, 1, 2, 3],
        dim_ordering="th",
    ),
    layer(
        "Convolution2D",
        "conv",
        nb_filter=4,
        nb_row=3,
        nb_col=5,
        subsample=[1, 2],
        border_mode="full",
        dim_ordering="th",
    ),
    layer("MaxPooling2D", "pool", pool_size=[2, 2], border_mode="valid", dim_ordering="th"),
    layer("Flatten", "flat"),
    layer("Dense", "fc", output_dim=5, input_dim=None),
)
MERGED_BRANCHES = keras_1(
    layer(
        "Merge",
        "merge",
        mode="concat",
        concat_axis=-1,
        layers=[
            keras_1(layer("Dense", "left", output_dim=4, batch_input_shape=[None, 7])),
            keras_1(layer("LSTM", "right", output_dim=6, batch_input_shape=[None, 9, 2])),
        ],
    ),
    layer("Highway", "highway"),
)
DECONVOLUTION = keras_1(
    layer(
        "Deconvolution2D",
        "up",
        batch_input_shape=[None, 14, 14, 1],
        nb_filter=2,
        nb_row=3,
        nb_col=3,
        subsample=[2, 2],
        border_mode="valid",
        output_shape=[None, 29, 30, 2],
    )
)
GRAPH_OPS = functional(
    layer("InputLayer", "x", batch_input_shape=[None, 12, 10, 6]),
    graph_op("shape", "Shape", "x"),
    graph_op(
        "batch",
        "StridedSlice",
        "shape",
        constants={"1": [0], "2": [1], "3": [1]},
        shrink_axis_mask={"i": "1"},
    ),
    graph_op("target", "Pack", "batch", constants={"1": -1, "2": 3}, axis={"i": "0"}),
    graph_op("tokens", "Reshape", "x", "target"),
    graph_op("half", "Mul", "tokens", constants={"0": 0.5}),
    graph_op("joined", "ConcatV2", "half", "tokens", constants={"2": -1}),
    graph_op("parts", "Split", "joined", constants={"0": 2}, num_split={"i": "3"}),
    graph_op("mean", "Mean", "x", constants={"1": [1, 2]}, keep_dims={"b": True}),
    graph_op(
        "pool",
        "MaxPool",
        "x",
        ksize={"list": {"i": ["1", "3", "3", "1"]}},
        strides={"list": {"i": ["1", "2", "2", "1"]}},
        padding={"s": "U0FNRQ=="},
    ),
    graph_op(
        "cut",
        "StridedSlice",
        "x",
        constants={"1": [0, 1, 0], "2": [0, 0, 0], "3": [1, 2, 1]},
        ellipsis_mask={"i": "1"},
        end_mask={"i": "2"},
        new_axis_mask={"i": "4"},
    ),
)
OLD_MODELS = [THEANO_CONVNET, MERGED_BRANCHES, DECONVOLUTION, GRAPH_OPS]


def _write_datasets(group, shapes):
    for path, shape in shapes.items():
        group.create_dataset(path, shape, "f4")


def write_archive(path, model, weights=None, compression=zipfile.ZIP_STORED):
    """`weights` gives a shape for each path inside the weights file."""
    with zipfile.ZipFile(path, "w", compression) as archive:
        archive.writestr("config.json", json.dumps(model))
        if weights is not None:
            data = io.BytesIO()
            with h5py.File(data, "w") as file:
                _write_datasets(file, weights)
            archive.writestr("model.weights.h5", data.getvalue())
    return path


def write_h5(path, model, weights):
    """`weights` gives, for each top-level layer, the shapes of its weights by name."""
    with h5py.File(path, "w") as file:
        file.attrs["model_config"] = json.dumps(model)
        for name, shapes in weights.items():
            group = file.create_group(f"model_weights/{name}")
            group.attrs["weight_names"] = [each.encode() for each in shapes]
            _write_datasets(group, shapes)
    return path
