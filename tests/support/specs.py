"""Writing small YAML specs, and comparing them."""

from pathlib import Path

from tests.support.cli import run


def spec(framework, shape, *layers):
    """Each layer is a type, or the inside of a flow mapping that starts with `name type`."""
    entries = []
    for layer in layers:
        head, _, rest = layer.partition(",")
        name, _, kind = head.rpartition(" ")
        entries.append(f"  - {{name: {name}, type: {kind},{rest}}}" if name else f"  - {layer}")
    return "\n".join([f"framework: {framework}", f"input: [{shape}]", "layers:", *entries, ""])


def keras(*layers, shape="N, 16, 16, 3"):
    return spec("keras", shape, *layers)


def torch(*layers, shape="N, 3, 16, 16"):
    return spec("pytorch", shape, *layers)


def saved(name, model):
    """The file that now holds a spec's text or an ONNX model."""
    is_spec = isinstance(model, str)
    path = Path(f"{name}.{'yaml' if is_spec else 'onnx'}")
    path.write_bytes(model.encode() if is_spec else model.SerializeToString())
    return path


def diff(a, b, *flags):
    return run("diff", saved("a", a), saved("b", b), *flags)


def differences(a, b, *flags):
    result = diff(a, b, "--format=json", *flags)
    assert result.err == ""
    assert result.status == bool(result.json["differences"])
    return result.json["differences"]


def places(a, b, *flags):
    return [(each["kind"], each["a"], each["b"]) for each in differences(a, b, *flags)]
