import pytest

from shapelint.errors import LoadError, NotAModel
from shapelint.inference import analyze
from shapelint.loaders import load_models
from shapelint.source import SourceFile
from tests.support.cli import found, run, write
from tests.support.files import load_file
from tests.support.layers import analyze_at, failures, outputs, parameters, shapes, unknown_ops
from tests.support.tensorflow_files import recorded_programs

CONVERSIONS = {each["file"]: each for each in recorded_programs(recording="conversions")}


def load(name):
    return load_file(name, CONVERSIONS[name]["data"])


@pytest.mark.parametrize("name", CONVERSIONS)
def test_every_tensor_against_the_interpreter(name):
    case = CONVERSIONS[name]
    analysis = analyze(load_models(SourceFile(name, case["data"]))[0])
    assert failures(analysis) + unknown_ops(analysis) == []
    assert {name: shapes(analysis)[name] for name in case["tensors"]} == case["tensors"]


def test_each_signature_is_a_model():
    graphs = load_models(SourceFile("m.tflite", CONVERSIONS["signatures.tflite"]["data"]))
    results = {each.name: outputs(analyze(each)) for each in graphs}
    assert results == {"halve": [[1, 4, 8, 3]], "mean": [[1, 8, 3]]}


@pytest.mark.parametrize(
    ("name", "size", "message"),
    [
        ("int8.tflite", (1, 9, 9, 3), "cannot reshape 1×7×7×16"),
        ("int8.tflite", (1, 8, 8, 4), "expects 3 channels, but gets 4"),
        ("fused_lstms.tflite", (2, 5, 3), "needs an initial state of 2×4, but gets 1×4"),
        ("variables.tflite", (1, 8, 9, 3), "8 against 9 on axis 2"),
        ("detection.tflite", (1, 8, 9, 3), "expects 64 boxes, but gets 72"),
    ],
)
def test_what_is_baked_in_stays_when_resized(name, size, message):
    assert message in failures(analyze_at(load(name), *size))[0]


def test_weights_are_counted():
    assert parameters(analyze(load("sparse_float16.tflite"))) >= 27 * 16 + 576 * 4


def test_another_custom_operator_is_unknown(project):
    write(
        {"m.tflite": CONVERSIONS["detection.tflite"]["data"].replace(b"TFLite_Det", b"Mine___Det")}
    )
    assert [rule for rule, _ in found("m.tflite")] == ["unknown-op"]


def test_a_recorded_shape_is_a_claim(project):
    data = CONVERSIONS["int8.tflite"]["data"]
    real, stale = (b"".join(n.to_bytes(4, "little") for n in (4, 1, h, 6, 16)) for h in (6, 7))
    write({"m.tflite": data.replace(real, stale)})
    assert [rule for rule, _ in found("m.tflite")] == ["declared-shape"]
    assert run("m.tflite").status == 0


@pytest.mark.parametrize("share", [0.01, 0.3, 0.6, 0.9, 0.995])
def test_a_file_cut_off(share):
    data = CONVERSIONS["int8.tflite"]["data"]
    with pytest.raises(LoadError, match="cut off") as raised:
        load_file("m.tflite", data[: int(len(data) * share)])
    assert not isinstance(raised.value, NotAModel)
