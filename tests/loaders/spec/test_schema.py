import pytest
import yaml
from jsonschema import Draft202012Validator

from shapelint.loaders.spec.schema import spec_schema, write_schema
from tests.support.cli import ROOT
from tests.support.layers import measured_layers, spec

VALIDATOR = Draft202012Validator(spec_schema())


def test_the_published_schema_is_current():
    """Refresh it with `python -m shapelint.loaders.spec.schema > docs/spec.schema.json`."""
    assert (ROOT / "docs" / "spec.schema.json").read_text("utf-8") == write_schema()


def test_it_is_a_schema():
    Draft202012Validator.check_schema(spec_schema())


@pytest.mark.parametrize("path", sorted(ROOT.glob("examples/*.yaml")), ids=lambda path: path.name)
def test_it_accepts_the_example(path):
    VALIDATOR.validate(yaml.safe_load(path.read_bytes()))


@pytest.mark.parametrize("framework", ["pytorch", "keras"])
def test_it_accepts_what_the_loader_does(framework):
    layers = [tree["layers"][0] for tree, _, _ in measured_layers(framework)]
    VALIDATOR.validate({"framework": framework, "layers": [*layers, "nn.ReLU", "flatten"]})


MISTAKES = {
    "a misspelt type": spec("Cnov2d"),
    "a misspelt argument": spec("{type: Conv2d, kernal_size: 3}"),
    "a bad value": spec("{type: Conv2d, out_channels: 0}"),
    "a mistake in a block": spec("{layers: [{type: Linear, unit: 3}]}"),
    "an unknown framework": spec("ReLU", framework="jax"),
}


@pytest.mark.parametrize("text", MISTAKES.values(), ids=MISTAKES)
def test_it_rejects(text):
    assert not VALIDATOR.is_valid(yaml.safe_load(text))
