"""Mutated models end in a result or a clean refusal. FUZZ_ROUNDS sets how many are tried."""

import io
import os
import random
from collections import Counter

import numpy as np
from google.protobuf.message import DecodeError
from onnx import ModelProto, TensorProto, helper, numpy_helper

from shapelint.errors import LoadError
from shapelint.inference.registry import registered_operators
from shapelint.loaders.onnx import load_onnx, load_onnx_model, wire
from tests.inference.ops import test_layout, test_microsoft, test_networks
from tests.support.findings import examined
from tests.support.onnx_files import heavy_model, saved
from tests.support.random_graphs import ALL_MOVES, RandomGraph

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "1500"))
NUMBERS = [0, 1, -1, 2, 3, -7, 300, 2**31, 2**63 - 1, -(2**63)]
FLOATS = [0.0, -1.0, 0.5, 1e30, float("inf"), float("nan")]
DATA_FIELDS = ["raw_data", "string_data", "external_data"]
DATA_FIELDS += [f"{kind}_data" for kind in ("float", "double", "int32", "int64", "uint64")]
UNUSED_FIELDS = {
    "ModelProto": ["doc_string", "metadata_props", "training_info"],
    "AttributeProto": ["s"],
}


def with_noise(data, chooser):
    data = bytearray(data)
    for _ in range(chooser.randint(1, 3)):
        start = chooser.randrange(len(data) + 1)
        length, noise = chooser.choice([(1, 1), (1, 1), (1, 1), (0, 2), (3, 0), (len(data), 0)])
        data[start : start + length] = chooser.randbytes(noise)
    return bytes(data)


def skeleton(message):
    """`message`, cleared of the fields that the walk may drop."""
    kind = message.DESCRIPTOR.name
    for name in DATA_FIELDS if kind == "TensorProto" else UNUSED_FIELDS.get(kind, []):
        message.ClearField(name)
    for field, value in message.ListFields():
        if field.message_type:
            for child in [value] if hasattr(value, "ListFields") else value:
                skeleton(child)
    return message


def parsed_or_none(read, data):
    try:
        model = ModelProto.FromString(read(data))
    except (DecodeError, LoadError):
        return None
    model.DiscardUnknownFields()
    return skeleton(model).SerializeToString()


def test_the_walk_agrees_with_protobuf_on_whatever_that_accepts(monkeypatch):
    # With a low threshold, the walk enters nearly every message of a model this small.
    monkeypatch.setattr("shapelint.loaders.wire.LONGEST_KEPT", 12)
    original, accepted = heavy_model(4).SerializeToString(), 0
    for seed in range(ROUNDS):
        data = with_noise(original, random.Random(seed))
        ours = parsed_or_none(lambda data: wire.without_weights(io.BytesIO(data)), data)
        theirs = parsed_or_none(bytes, data)
        if theirs is not None and data:
            accepted += 1
            assert ours == theirs, seed
    assert accepted > ROUNDS // 20


def outcome(load, source):
    try:
        return "error" if examined(load(source)).failures else "clean"
    except LoadError:
        return "refused"


def test_mutated_bytes_are_analysed_or_refused(tmp_path):
    models = [heavy_model(4), *(RandomGraph(seed).grow(ALL_MOVES, 5) for seed in range(20))]
    files = [model.SerializeToString() for model in models]
    outcomes = Counter(
        outcome(load_onnx, saved(with_noise(chooser.choice(files), chooser), tmp_path))
        for chooser in map(random.Random, range(ROUNDS))
    )
    assert outcomes.keys() == {"clean", "error", "refused"}


def mutate_node(model, chooser, operators):
    graph = model.graph
    node = chooser.choice(graph.node)
    names = ["", *(each.name for each in (*graph.input, *graph.initializer)), *graph.node[0].output]
    numbers = [chooser.choice(NUMBERS) for _ in range(chooser.randint(0, 4))]
    match chooser.randrange(8):
        case 0:
            node.domain, node.op_type = chooser.choice(operators)
        case 1:
            node.input.insert(chooser.randint(0, len(node.input)), chooser.choice(names))
        case 2 if node.input:
            del node.input[chooser.randrange(len(node.input))]
        case 3 if node.attribute:
            attribute = chooser.choice(node.attribute)
            value = chooser.choice([chooser.choice(NUMBERS), numbers or "text", 0.5])
            attribute.CopyFrom(helper.make_attribute(attribute.name, value))
        case 4 if graph.initializer:
            tensor = chooser.choice(graph.initializer)
            pool = FLOATS if tensor.data_type == TensorProto.FLOAT else NUMBERS
            count = chooser.choice([1, 2, len(numbers), min(int(np.prod(tensor.dims)), 9)])
            values = np.array(chooser.choices(pool, k=count), type(pool[0]))
            tensor.CopyFrom(numpy_helper.from_array(values, tensor.name))
        case 5 if graph.input:
            declared = chooser.choice(graph.input)
            shape = chooser.choice([None, numbers, ["N", *numbers], ["N", "L", "H"]])
            kind = declared.type.tensor_type.elem_type
            declared.CopyFrom(helper.make_tensor_value_info(declared.name, kind, shape))
        case 6:
            model.opset_import[-1].version = chooser.randint(0, 30)
        case 7:
            node.output[:] = [*node.output, "more"][: chooser.randint(0, 3)]


def test_mutated_nodes_are_analysed_or_refused():
    tables = [module.SHAPES for module in (test_layout, test_microsoft, test_networks)]
    models = [case[0] for table in tables for case in table.values()]
    models += [heavy_model(4), *(RandomGraph(seed).grow(ALL_MOVES, 3) for seed in range(20))]
    operators = [each for each in registered_operators() if "shapelint" not in each[0]]
    outcomes = Counter()
    for chooser in map(random.Random, range(4 * ROUNDS)):
        model = ModelProto.FromString(chooser.choice(models).SerializeToString())
        for _ in range(chooser.randint(1, 3)):
            mutate_node(model, chooser, operators)
        outcomes[outcome(load_onnx_model, model)] += 1
    assert min(outcomes["clean"], outcomes["error"]) > ROUNDS // 2
