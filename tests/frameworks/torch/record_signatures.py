"""Writes `signatures.json`, for torch, torchvision's transforms, einops and Lightning.

Run `python -m tests.frameworks.torch.record_signatures` where they are installed.
"""

import ast
from pathlib import Path

import torch

from tests.support.real_library import record

PLACES = """torch torch.nn torch.nn.functional torch.nn.init torch.fft torch.linalg torch.special
torch.nn.parallel.DistributedDataParallel torch.nn.utils torch.nn.utils.rnn
torch.nn.utils.parametrizations torch.nn.utils.parametrize torch.utils.checkpoint
torch.autograd.grad torch.jit.trace torch.multiprocessing.spawn torch.optim.LBFGS
torch.distributions.Normal torch.distributions.Bernoulli torch.distributions.Categorical
torchvision.transforms torchvision.transforms.functional torchvision.transforms.v2
torchvision.transforms.v2.functional torchvision.utils.make_grid einops einops.layers.torch
lightning.LightningModule lightning.LightningDataModule lightning.Trainer lightning.Callback"""


def _stubs(file, owner=None):
    body = ast.parse((Path(torch.__file__).parent / "_C" / file).read_text()).body
    if owner:
        body = next(each for each in body if getattr(each, "name", "") == owner).body
    found = {}
    for each in body:
        if isinstance(each, ast.FunctionDef):
            a = each.args
            words = [p.arg for p in (*a.posonlyargs, *a.args)][bool(owner) :]
            words += [f"*{a.vararg.arg}"] if a.vararg else ["*"] * bool(a.kwonlyargs)
            found.setdefault(each.name, []).append(" ".join(words + [p.arg for p in a.kwonlyargs]))
    return found


STUBS = {
    "torch": _stubs("_VariableFunctions.pyi"),
    "torch.Tensor": _stubs("__init__.pyi", "TensorBase"),
}


def overloads(name):
    """From torch's own stubs, or else from the schemas of its operators."""
    place, _, word = name.rpartition(".")
    owners = {
        "torch": torch,
        "torch.Tensor": torch.Tensor,
        "torch.nn.functional": torch.nn.functional,
    }
    owner = owners.get(place) or (
        place in ("torch.fft", "torch.linalg", "torch.special") and getattr(torch, place[6:])
    )
    if not owner or hasattr(getattr(owner, word), "__code__"):
        return []
    if place in STUBS:
        # Those that name `self` take their coefficients first, which torch has deprecated.
        return [each for each in STUBS[place].get(word, []) if "self" not in each.split()]
    operator = getattr(torch.ops.aten, word if place in owners else f"{place[6:]}_{word}", None)
    forms = []
    for overload in operator.overloads() if operator else ():
        listed = getattr(operator, overload)._schema.arguments
        named = [each.name for each in listed if each.kwarg_only and not each.is_out]
        words = [
            "input" if each.name == "self" else each.name for each in listed if not each.kwarg_only
        ]
        forms.append(" ".join(words + ["*"] * bool(named) + named))
    return forms


if __name__ == "__main__":
    record(Path(__file__).with_name("signatures.json"), PLACES.split(), overloads)
