"""A faulty spec gets its line, the cause and a likely fix. Other YAML is no spec at all."""

import pytest

from shapelint.errors import LoadError, NotAModel
from shapelint.loaders.spec import load_spec
from tests.support.layers import spec

CONV = "type: Conv2d, out_channels: 4"
FAULTS = {
    "a misspelt type": (
        spec("ReLU", "Cnov2d"),
        5,
        "unknown layer type 'Cnov2d'; did you mean Conv2d?",
    ),
    "the same in Keras": (spec("Cnov2D", framework="keras"), 4, "did you mean Conv2D?"),
    "a projection that is too wide": (
        spec("{type: LSTM, hidden_size: 8, proj_size: 8}"),
        4,
        "must be below hidden_size, which is 8",
    ),
    "a call": (spec("Conv2d(3, 4, 5)"), 4, "give its arguments as keys"),
    "an input layer": (spec("InputLayer"), 4, "`input:` at the top"),
    "two input shapes": (spec("{type: ReLU, input_shape: [3, 9, 9]}"), 4, "differs from the input"),
    "no type": (spec("{name: a}"), 4, "has no type; add one"),
    "a type as a key": (spec("Linear: {units: 3}"), 4, "write `type: Linear`"),
    "a misspelt argument": (
        spec("type: Conv2d\n    kernal_size: 3"),
        5,
        "did you mean kernel_size?",
    ),
    "another layer's argument": (
        spec(f"{{{CONV}, units: 3}}"),
        4,
        "it takes out_channels, in_channels",
    ),
    "no space": (spec(f"{{{CONV}, kernel_size:3}}"), 4, "a colon and a space"),
    "an equals sign": (spec(f"{{{CONV}, kernel_size=3}}"), 4, "a colon and a space"),
    "a missing argument": (spec(f"{{name: c, {CONV}}}"), 4, "c (Conv2d): kernel_size is missing"),
    "a bad value": (
        spec("type: Linear\n    units: 7/2"),
        5,
        "units must be a whole number above 0, not 3.5",
    ),
    "a misspelt padding": (
        spec(f"{{{CONV}, kernel_size: 1, padding: smae}}"),
        4,
        "must be same, valid",
    ),
    "too many axes": (spec(f"{{{CONV}, kernel_size: [1, 2, 3]}}"), 4, "has 3 entries"),
    "a bare pair in 1-D": (
        spec("{type: MaxPool1d, kernel_size: 3, padding: [0, 1]}"),
        4,
        "[[before, after]]",
    ),
    "two names for one thing": (spec(f"{{{CONV}, filters: 4}}"), 4, "mean the same"),
    "a duplicate key": (
        spec("type: ReLU\n    type: Tanh"),
        5,
        "type is given twice, here and on line 4",
    ),
    "a duplicate name": (spec(*["{name: a, type: ReLU}"] * 2), 5, "the name a is taken, on line 4"),
    "a tab": (spec("ReLU") + "\t- Tanh\n", 5, "indented with a tab"),
    "a tab under a key": (spec("name: a\n\ttype: ReLU"), 5, "indented with a tab"),
    "an unclosed brace": (spec("{type: ReLU", "{type: Tanh}"), 4, "missing comma or }"),
    "bad indentation": (spec("name: a\n      type: ReLU"), 5, "check the indentation"),
    "no framework": (spec("ReLU").partition("\n")[2], 1, "framework is missing"),
    "a misspelt framework": (spec("ReLU", framework="pytroch"), 1, "did you mean pytorch?"),
    "a misspelt top key": (spec("ReLU").replace("layers", "layres"), 3, "did you mean layers?"),
    "another misspelt key": (spec("ReLU").replace("layers", "leyers"), 3, "did you mean layers?"),
    "a misspelt input": (spec("ReLU").replace("input", "imput"), 2, "did you mean input?"),
    "a thousands separator": (spec("ReLU", input="[8, 2,048]"), 2, "2,048 would be read as two"),
    "the same among braces": (spec("{type: Linear, units: 1,000}"), 4, "write 1000"),
    "a cut-off file": ("framework: keras\ninput: [N, 3]\n", 1, "layers must list"),
    "no layers": (spec(), 3, "layers must list"),
    "a later version": ("version: 2\n" + spec("ReLU"), 1, "reads version 1"),
    "a bad input": (spec("ReLU", input="[2, 3.5]"), 2, "input must be a list of up to 32 sizes"),
    "an expression to expect": (spec("{type: ReLU, expect: [N, H/2]}"), 4, "expect must be"),
    "a misspelt source": (
        spec("{name: conv1, type: ReLU}", "{type: ReLU, from: cnov1}"),
        5,
        "did you mean conv1?",
    ),
    "a later source": (
        spec("{type: ReLU, from: b}", "{name: b, type: ReLU}"),
        4,
        "only from those above",
    ),
    "a source in a block": (
        spec("{name: b, layers: [ReLU]}", "{type: Tanh, from: relu}"),
        5,
        "write b/relu",
    ),
    "a join of one": (spec("Add"), 4, "`from: [a, b]`"),
    "two inputs for one": (spec("{type: ReLU, from: [input, input]}"), 4, "takes one input"),
    "two documents": (spec("ReLU") + "---\n" + spec("ReLU"), 6, "a second YAML document"),
    "an undefined alias": (spec("*block"), 4, "define &block first"),
    "a control character": (spec("ReLU", "Ta\x01nh"), 5, "control character"),
    "a division by zero": (spec("{type: Linear, units: 1/0}"), 4, "divides by zero"),
    "a tag that would run code": (
        spec("!!python/object/apply:os.getcwd []"),
        4,
        "takes no YAML tags",
    ),
    "code for a number": (spec("{type: Linear, units: len(str(1))}"), 4, "must be a whole number"),
    "a huge power": (spec("{type: Linear, units: 9**9**9}"), 4, "the limit"),
    "endless arithmetic": (spec(f"{{type: Linear, units: {'1+' * 200}1}}"), 4, "200 characters"),
    "too many axes of input": (spec("ReLU", input=[1] * 33), 2, "up to 32 sizes"),
    "a huge repeat": (spec("{type: ReLU, repeat: 10**9}"), 4, "repeat is above 100,000"),
    "repeats that multiply": (
        spec("{repeat: 9999, layers: [{type: ReLU, repeat: 9999}]}"),
        3,
        "more than 500,000 layers",
    ),
    "deep blocks": (spec("{layers: [" * 34 + "ReLU" + "]}" * 34), 4, "nested over 32 deep"),
    "deep lists": (spec("ReLU", "[" * 100 + "]" * 100), 5, "nested over"),
    "a block that holds itself": (spec("&a {layers: [*a]}"), 4, "no anchor that ends above"),
    "aliases that multiply": (
        spec("&a0 ReLU", *(f"&a{n + 1} {{layers: [{f'*a{n}, ' * 10}]}}" for n in range(9))),
        9,
        "aliases expand to more than 100,000 values",
    ),
}


@pytest.mark.parametrize(("text", "line", "cause"), FAULTS.values(), ids=FAULTS)
def test_fault(text, line, cause):
    with pytest.raises(LoadError) as raised:
        load_spec(text.encode())
    assert cause in str(raised.value)
    assert raised.value.line == line
    assert not isinstance(raised.value, NotAModel)


STRANGERS = {
    "serverless": "service: api\nframeworkVersion: 3\nlayers:\n  deps:\n    path: layer\n",
    "serverless with a list": "service: api\nlayers:\n  - arn:aws:lambda:layer:dense\n",
    "a GitHub action": "name: x\ninputs:\n  layers:\n    default: 3\nruns: {using: node20}\n",
    "a count of layers": "framework: pytorch\nlayers: 12\nlr: 0.1\n",
    "a list of widths": "framework: pytorch\nlayers: [64, 128]\n",
    "layers to freeze": "framework: pytorch\nlayers: [layer1, layer2]\nepochs: 3\n",
    "a model card": "framework: onnx\ninput: [1, 3, 224, 224]\nlicense: MIT\n",
    "training settings": "framework: pytorch\nlr: 0.1\nlayers: [linear, relu, linear]\n",
    "a map's layers": "layers:\n  - {name: roads, type: line}\n",
    "a file for an input": "input: map.osm\nlayers:\n  - {name: roads, type: line}\n",
    "someone else's network": "lr: 0.1\nepochs: 3\nlayers:\n  - {type: Dense, size: 3}\n",
    "a spec's keys further down": "model:\n  framework: keras\n  layers: [Flatten]\n",
    "a template": "layers: {{ .Values.layers }}\n{{- end }}\n",
    "custom tags and documents": "a: !Ref b\n---\nlayers: !include x.yml\n",
    "a commented spec": "# framework: keras\n# layers: [Flatten]\n",
    "nothing": "",
}


@pytest.mark.parametrize("text", STRANGERS.values(), ids=STRANGERS)
def test_other_yaml(text):
    with pytest.raises(NotAModel):
        load_spec(text.encode())
