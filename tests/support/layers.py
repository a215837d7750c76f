"""Writing small specs and Keras configs, and reading their analysis in plain values."""

import json
from pathlib import Path

import yaml

from shapelint.inference import analyze, write_size
from shapelint.input_spec import InputSpec
from shapelint.loaders.spec import load_spec

TESTS = Path(__file__).parents[1]


def spec(*layers, framework="pytorch", input="[2, 3, 8, 8]"):
    """The text of a spec whose first layer is on line 4."""
    entries = "".join(f"  - {layer}\n" for layer in layers)
    return f"framework: {framework}\ninput: {input}\nlayers:\n{entries}"


def analyze_spec(text):
    return analyze(load_spec(text if isinstance(text, bytes) else text.encode()))


def analyze_at(graph, *shape):
    return analyze(graph, InputSpec({None: shape}))


def plain(shape):
    if shape is None:
        return None
    return [size if isinstance(size, int) else write_size(size) for size in shape]


def shapes(analysis):
    return {name: plain(tensor.shape) for name, tensor in analysis.visible_tensors()}


def outputs(analysis):
    return [plain(analysis.tensor(name).shape) for name in analysis.graph.outputs]


def parameters(analysis):
    return sum(step.parameters or 0 for step in analysis.steps)


def failures(analysis):
    return [f"{step.name} {step.violations[0].message}" for step in analysis.failures]


def unknown_ops(analysis):
    return [step.node.op for step in analysis.steps if not step.is_supported]


def measured_layers(framework):
    """Each measured layer as a spec, with the outputs and parameters of the real one."""
    text = (TESTS / "frameworks" / "layers" / f"{framework}.yaml").read_text("utf-8")
    for layer, inputs, gives, count in yaml.safe_load(text):
        named = {f"x{index}": shape for index, shape in enumerate(inputs)}
        entry = {"name": "y", **layer, "from": [*named]}
        yield {"framework": framework, "inputs": named, "layers": [entry]}, gives, count


def _records(name):
    lines = (TESTS / "loaders" / "keras" / f"{name}.jsonl").read_text("utf-8").splitlines()
    return [json.loads(line) for line in lines]


def saved_models():
    """What Keras 3.16 and tf_keras 2.22 wrote for some models, and gave at a batch of 2."""
    return _records("models")


def saved_functions():
    """The same for functions of an input `x`, which was fed 2×12×10×6."""
    source = layer("InputLayer", "x", batch_shape=[None, 12, 10, 6])
    return [
        {**each, "model": functional(source, *each["layers"], outputs=each["outputs"])}
        for each in _records("functions")
    ]


def layer(class_name, name, *calls, **config):
    """A serialised layer. Each call is as Keras 2 writes it, or just the name that it reads."""
    nodes = [[[call, 0, 0, {}]] if isinstance(call, str) else call for call in calls]
    return {"class_name": class_name, "config": {"name": name, **config}, "inbound_nodes": nodes}


def functional(*layers, outputs=None):
    names = [each["config"].get("name") for each in layers]
    ends = {"input_layers": [[names[0], 0, 0]], "output_layers": outputs or [[names[-1], 0, 0]]}
    return {"class_name": "Functional", "config": {"name": "net", "layers": [*layers], **ends}}


def sequential(shape, *layers):
    source = [layer("InputLayer", "x", batch_shape=shape)] if shape else []
    return {"class_name": "Sequential", "config": {"name": "net", "layers": [*source, *layers]}}
