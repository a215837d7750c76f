import shutil
from pathlib import Path

import pytest

from tests.support.cli import ROOT, run, write

NET = """
def net(classes=5):
    return nn.Sequential(
        nn.Conv2d(3, 8, 3), nn.BatchNorm2d(8), nn.AdaptiveAvgPool2d(1), nn.Flatten(),
        nn.Linear(8, classes),
    )
"""
WRAPPED = "torch.load('whole.pt')['model']"


@pytest.fixture(autouse=True)
def _files(project):
    shutil.copytree(ROOT / "tests/frameworks/stored/files", project, dirs_exist_ok=True)


def said(finding):
    return f"{finding['message']}; {finding['help']}"


@pytest.mark.parametrize(
    ("line", "words"),
    [
        (f"net().load_state_dict({WRAPPED})", "k.removeprefix('module.')"),
        ("nn.DataParallel(net()).load_state_dict(torch.load('net.pt'))", "the model's .module"),
        ("net().load_state_dict({'best': net().state_dict()})", "pass its ['best']"),
        ("net()[:4].load_state_dict(torch.load('net.pt'))", "4.weight, 4.bias, which the model"),
        ("net(3).load_state_dict(torch.load('net.pt'))", "with 5 where it has 3"),
    ],
)
def test_one_finding_names_the_cause(line, words, check):
    (finding,) = check(NET + line)
    assert finding["rule"] == "checkpoint-mismatch"
    assert words in said(finding)


def test_a_model_with_a_base_that_is_not_read_is_held_to_its_own_layers(check):
    model = "import elsewhere\nclass Net(nn.Sequential, elsewhere.Mixin): pass\n"
    (finding,) = check(f"{NET}{model}Net(*net(3)).load_state_dict(torch.load('net.pt'))")
    assert finding["rule"] == "checkpoint-mismatch"


def test_a_model_that_loads_in_its_own_way_still_saves_as_usual(check):
    model = "class Own(nn.Linear):\n    def _load_from_state_dict(self, *args): pass\n"
    assert check(f"{NET}{model}Own(2, 3).load_state_dict(nn.Linear(2, 4).state_dict())") == []
    assert len(check(f"{NET}{model}nn.Linear(2, 4).load_state_dict(Own(2, 3).state_dict())")) == 1


@pytest.mark.parametrize("layers", ["elsewhere.layers()", "OrderedDict(elsewhere.pairs())"])
def test_layers_that_are_not_known_may_have_any_names(layers, check):
    imports = "import elsewhere\nfrom collections import OrderedDict\n"
    load = f"nn.Sequential({layers}).load_state_dict({{'first.bias': torch.ones(2)}})"
    assert check(NET + imports + load) == []


def test_a_layer_that_is_put_in_an_unknown_place_may_replace_any(check):
    surgery = "m = net(3)\nsetattr(getattr(m, input(), m), input(), nn.Linear(8, 5))\n"
    assert check(f"{NET}{surgery}m.load_state_dict(torch.load('net.pt'))") == []


def test_the_option_is_named(check):
    options = "import argparse\np = argparse.ArgumentParser()\n"
    options += "p.add_argument('--classes', type=int, default=3)\n"
    load = "net(p.parse_args().classes).load_state_dict(torch.load('net.pt'))"
    assert "`--classes 5`" in said(*check(NET + options + load))


def test_a_load_that_leaves_the_model_as_it_was_is_a_warning(check):
    (finding,) = check(f"{NET}net().load_state_dict({WRAPPED}, False)", severity="warning")
    assert "leaves 8 of the model's 8 tensors" in finding["message"]
    part = "net().load_state_dict({'4.bias': torch.ones(5)}, False)"
    assert check(NET + part, severity="warning") == []


@pytest.mark.parametrize(
    "text",
    [
        "try: net(3).load_state_dict(torch.load('net.pt'))\nexcept RuntimeError: pass",
        "import missing\nm = net(); m[4] = missing.Head(); m.load_state_dict(torch.load('net.pt'))",
        "import missing\nnet(missing.COUNT).load_state_dict(torch.load('net.pt'))",
        "m = net()\nif torch.cuda.device_count() > 1: m = nn.DataParallel(m)\n"
        f"m.load_state_dict({WRAPPED})",
        f"import accelerate\naccelerate.Accelerator().prepare(net()).load_state_dict({WRAPPED})",
        "m = net(); torch.quantization.convert(m, inplace=True); m.load_state_dict({})",
        "m = net(3); m.register_load_state_dict_pre_hook(print)\n"
        "m.load_state_dict(torch.load('net.pt'))",
    ],
)
def test_what_may_load_is_no_error(text, check):
    assert check(NET + text) == []


@pytest.mark.parametrize("file", ["net.pt", "whole.pt", "net.safetensors"])
def test_weights_that_the_script_does_not_load(file, check):
    assert check(f"{NET}model = net()", "--weights", file) == []
    (finding,) = check(f"{NET}model = net(3)", "--weights", file)
    assert finding["rule"] == "checkpoint-mismatch"
    assert len(check(NET, "--weights", file, "--model", "net(3)")) == 1


def test_weights_in_the_configuration_and_of_keras(check):
    write({"shapelint.toml": '[[models]]\npath = "train.py"\nweights = "net.weights.h5"'})
    model = "\nimport keras\nm = keras.Sequential([keras.Input((2,)), keras.layers.Dense({})])"
    assert check(model.format(3)) == []
    assert "2×3" in said(*check(model.format(4)))


def test_weights_that_cannot_be_read_are_bad_input(check):
    check(f"{NET}model = net()")
    result = run("train.py", "--weights", "a.npy")
    assert result.status == 2
    assert "a.npy is damaged" in str(result)


@pytest.mark.parametrize(
    ("load", "flags"),
    [("model.load_state_dict(torch.load('net.pt'))", ()), ("", ("--weights", "net.pt"))],
)
def test_no_fix_leads_away_from_the_checkpoint(load, flags, check):
    text = f"{NET}model = net()\n{load}\nmodel(torch.ones(2, 1, 8, 8))"
    assert len(check(text, *flags)) == 1
    run("train.py", "--fix", *flags)
    assert "nn.Conv2d(3, 8, 3)" in Path("train.py").read_text()


def test_lightning_builds_a_model_from_its_checkpoint(check):
    text = """
import lightning
class Net(lightning.LightningModule):
    def __init__(self, width):
        super().__init__()
        self.layer = nn.Linear(width, 2)
torch.save({'hyper_parameters': {'width': 3}, 'state_dict': Net(3).state_dict()}, 'a.ckpt')
"""
    assert check(text + "Net.load_from_checkpoint('a.ckpt')") == []
    assert "2×3" in said(*check(text + "Net.load_from_checkpoint('a.ckpt', width=4)"))
