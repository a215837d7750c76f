"""Break working models one attribute at a time, and hold what we say against onnxruntime."""

import re
from functools import cache
from random import Random

from shapelint.inference import Fault, analyze
from shapelint.lint.model import Model
from shapelint.loaders.onnx import load_onnx_model
from tests.support.cli import ROOT
from tests.support.networks import classifier, encoder_decoder

MODELS = 300
BREAKABLE = ["kernel", "stride", "pad", "ceil_mode", "output_padding"]
BREAKABLE += ["in_channels", "out_channels", "in_features", "out_features", "shape"]


def break_one(network, random):
    """Change one attribute of one layer, and return the layer's name."""
    layer = random.choice([each for each in network.layers if each.keys() & set(BREAKABLE)])
    key = random.choice([each for each in BREAKABLE if each in layer])
    if key == "ceil_mode":
        layer[key] = not layer[key]
    elif key == "shape":
        layer[key] = [-1, layer[key][1] + random.choice([-4, 8, 20])]
    else:
        least = 0 if key in ("pad", "output_padding") else 1
        layer[key] += random.choice([step for step in (-1, 1) if layer[key] + step >= least])
    return layer["name"]


@cache
def broken_models():
    """Each as the network, the layer that was changed, and our failures."""
    random, found = Random(2024), []
    while len(found) < MODELS:
        network = random.choice([classifier, encoder_decoder])(random)
        culprit = break_one(network, random)
        if not network.runner()(network.shape):
            model = Model(analyze(load_onnx_model(network.model())), {})
            found.append((network, culprit, model.failures(*Fault)))
    return found


def mended(network, fix):
    network = network.copy()
    if fix.inputs:
        network.shape = fix.inputs["image"]
    for node, setting, value in fix.edits:
        layer = network.layer(node.name)
        if setting == "window":
            layer |= {"kernel": value.kernel[0], "stride": value.stride[0], "pad": value.pads[0][0]}
            layer |= {
                "ceil_mode": value.ceil_mode,
                "output_padding": (value.output_padding or [0])[0],
            }
        else:
            layer[setting] = value
    return network


def named(failure):
    """The layer where it fails, and then the causes."""
    return [failure.step.name, *failure.problem().causes]


def test_one_mistake_gives_one_error():
    assert [len(failures) for *_, failures in broken_models()] == [1] * MODELS


def test_every_fix_makes_the_model_run():
    tried = 0
    for network, culprit, failures in broken_models():
        for fix in failures[0].fixes:
            repaired = mended(network, fix)
            assert repaired.runner()(repaired.shape), (culprit, fix.text, network.layers)
            tried += 1
    assert tried > MODELS


def test_the_manual_states_how_often_the_cause_is_named():
    verdicts = [(culprit, named(failures[0])) for _, culprit, failures in broken_models()]
    first = sum(culprit in names[:2] for culprit, names in verdicts)
    among = sum(culprit in names for culprit, names in verdicts)
    with_fix = sum(bool(failures[0].fixes) for *_, failures in broken_models())
    manual = (ROOT / "docs" / "figures.md").read_text(encoding="utf-8")
    stated = [int(count) for count in re.findall(rf"\| (\d+) of {MODELS}", manual)]
    assert stated == [with_fix, first, among]
