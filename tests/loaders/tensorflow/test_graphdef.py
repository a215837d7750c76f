import io

import pytest

from shapelint.errors import LoadError, NotAModel
from shapelint.inference import analyze
from shapelint.loaders.graphdef.messages import parse_binary, parse_text
from tests.support.cli import checked_paths, run, write
from tests.support.files import load_file
from tests.support.layers import failures, outputs, unknown_ops
from tests.support.tensorflow_files import recorded_programs

pytestmark = pytest.mark.usefixtures("project")


def node(name, op, *inputs, **attributes):
    fields = [f'input: "{each}"' for each in inputs]
    fields += [f'attr {{ key: "{key}" value {{ {value} }} }}' for key, value in attributes.items()]
    return f'node {{\n  name: "{name}"\n  op: "{op}"\n  {" ".join(fields)}\n}}\n'


def dims(*sizes):
    return " ".join(f"dim {{ size: {size} }}" for size in sizes)


def weights(name, *sizes, content=""):
    tensor = f"tensor {{ dtype: DT_FLOAT tensor_shape {{ {dims(*sizes)} }} {content} }}"
    return node(name, "Const", value=tensor)


X = node("x", "Placeholder", dtype="type: DT_FLOAT", shape=f"shape {{ {dims(-1, 8, 8, 3)} }}")
CONV = node("conv", "Conv2D", "x:0", "w", strides="list { i: [1, 2, 2, 1] }", padding='s: "VALID"')
TEXT = X + weights("w", 3, 3, 3, 4) + CONV + "versions { producer: 27 min_consumer: 12 }\n"
[SAVED_MODEL] = [each["data"] for each in recorded_programs("saved_model.pb")]


def analyzed(text):
    return analyze(load_file("graph.pbtxt", text))


TEXTS = {
    "plain": TEXT,
    "in any order": CONV + weights("w", 3, 3, 3, 4) + X,
    "Windows": "\ufeff" + TEXT.replace("\n", "\r\n"),
    "UTF-16": TEXT.encode("utf-16"),
    "long weights": X + weights("w", 3, 3, 3, 4, content=f'tensor_content: "{"a" * 20000}"') + CONV,
    "a variable and its saver": X
    + node("w", "VariableV2", shape=f"shape {{ {dims(3, 3, 3, 4)} }}", dtype="type: DT_FLOAT")
    + CONV
    + node("start", "SomeInitializer")
    + node("w/Assign", "Assign", "w", "start")
    + node("save", "SaveV2", "w"),
}


@pytest.mark.parametrize("text", TEXTS.values(), ids=TEXTS)
def test_text(text):
    analysis = analyzed(text)
    assert (failures(analysis) + unknown_ops(analysis), outputs(analysis)) == ([], [["N", 3, 3, 4]])


def test_an_unknown_operator_carries_on_from_its_recorded_shape():
    recorded = f"list {{ shape {{ {dims(5, 2)} }} }}"
    analysis = analyzed(
        TEXT + node("y", "Mine", "conv", _output_shapes=recorded) + node("z", "Relu", "y")
    )
    assert (unknown_ops(analysis), outputs(analysis)) == (["Mine"], [[5, 2]])


def test_any_node_can_be_fed():
    write({"graph.pbtxt": TEXT + node("y", "Relu", "conv")})
    answer = run("shapes", "graph.pbtxt", "--input=conv=1,5", "--format=json").json
    assert answer["inputs"] == {"conv": [1, 5]}
    assert [each["outputs"][0]["shape"] for each in answer["nodes"]] == [[1, 5]]


def test_an_old_graph_wrote_an_unknown_shape_as_a_scalar():
    text = node("x", "Placeholder", dtype="type: DT_FLOAT", shape="shape {}") + node(
        "y", "Relu", "x"
    )
    assert outputs(analyzed(text)) == [None]
    assert outputs(analyzed(text + "versions { producer: 22 }")) == [[]]


def test_a_function_that_calls_itself():
    call = node("y", "PartitionedCall", "x", f='func { name: "f" }')
    body = call.replace("node {", "node_def {")
    function = (
        f'library {{ function {{ signature {{ name: "f" input_arg {{ name: "x" }} }} {body} }} }}'
    )
    with pytest.raises(LoadError, match="too deeply"):
        analyzed(X + call + function)


def test_weights_are_not_read():
    class Counting(io.BytesIO):
        count = 0

        def read(self, size=-1):
            data = super().read(size)
            self.count += len(data)
            return data

    message = parse_text(TEXT.encode())
    message.node[1].attr[0].value.tensor.tensor_content = bytes(5_000_000)
    file = Counting(message.SerializeToString())
    assert [each.name for each in parse_binary(file).node] == ["x", "w", "conv"]
    assert file.count < 10_000


def test_what_signatures_share_is_reported_once():
    saved = parse_binary(io.BytesIO(SAVED_MODEL))
    [served] = saved.meta_graphs
    served.graph_def.ParseFromString(parse_text(TEXT.encode()).SerializeToString())
    del served.signature_def[:]
    for name in ("serve", "serving_default"):
        signature = served.signature_def.add()
        signature.key = name
        signature.value.outputs.add().value.name = "conv:0"
    write({"export/saved_model.pb": b"\x08\x01" + saved.SerializeToString()})
    (file,) = run("export", "--format=json").json["files"]
    assert file["models"] == ["serving_default", "serve"]
    assert [(each["rule"], each["node"]) for each in file["findings"]] == [
        ("dropped-input", "conv")
    ]


def test_a_search_takes_a_saved_model_and_passes_over_other_protobuf():
    write(
        {
            "export/saved_model.pb": SAVED_MODEL,
            "export/fingerprint.pb": b"\x08\xd1\xe4\x9a\x07\x10\xaa\x01",
            "export/keras_metadata.pb": b'\n\x12\x1a\x04root"\x0a_tf_keras_',
            "input_0.pb": b"\x08\x01\x08\x03\x10\x01B\x01x",
            "labels.pbtxt": "item { id: 1 name: 'cat' }",
            "mediapipe.pbtxt": 'node { calculator: "Flow" input_stream: "in" }',
            "opencv.pbtxt": X + CONV,
        }
    )
    assert checked_paths(".") == ["export/saved_model.pb"]
    assert run("shapes", "export").status == 0


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("saved_model.pb", SAVED_MODEL[:900]),
        ("graph.pb", parse_text(TEXT.encode()).SerializeToString()[:-20]),
        ("graph.pbtxt", TEXT[:-80]),
    ],
    ids=["SavedModel", "binary", "text"],
)
def test_a_file_cut_off(name, data):
    with pytest.raises(LoadError, match=r"cut off|invalid protobuf text") as raised:
        load_file(name, data)
    assert not isinstance(raised.value, NotAModel)


def test_functions_that_multiply_are_refused(project):
    def call(name, function):
        attribute = f'attr {{ key: "f" value {{ func {{ name: "{function}" }} }} }}'
        return f'{{ name: "{name}" op: "PartitionedCall" input: "x" {attribute} }}'

    def function(n):
        body = "".join(f"node_def {call(each, f'f{n - 1}')}" for each in "ab" if n)
        signature = f'name: "f{n}" input_arg {{ name: "x" }} output_arg {{ name: "y" }}'
        return f'function {{ signature {{ {signature} }} {body} ret {{ key: "y" value: "x" }} }}'

    library = "".join(map(function, range(30)))
    write({"graph.pbtxt": f"{X} node {call('y', 'f29')} library {{ {library} }}"})
    status, _, err = run("graph.pbtxt")
    assert (status, "repeated calls of functions expand to more than 50,000" in err) == (2, True)
