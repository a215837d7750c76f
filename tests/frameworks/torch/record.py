"""Writes `recorded.jsonl`: what real torch gives for each of `calls.py`, or that it refuses;
`programs.json`, the same for `programs.txt`; and `names.json`, what torch has.

Run `python -m tests.frameworks.torch.record` where torch, torchvision, Lightning and einops are
installed.
"""

import json
import warnings
from pathlib import Path

from tests.frameworks.torch import programs
from tests.frameworks.torch.calls import PRELUDE, calls


def described(value):
    if (
        hasattr(value, "shape")
        and (value.shape or hasattr(value, "device"))
        and hasattr(value, "dtype")
        and type(value).__name__ in ("Tensor", "ndarray", "Parameter", "Image")
    ):
        return {"shape": list(value.shape), "dtype": str(value.dtype).removeprefix("torch.")}
    if isinstance(value, tuple | list):
        return [described(each) for each in value]
    return value.item() if hasattr(value, "item") else value


def outcome(expression, scope, statements=""):
    try:
        exec(statements, scope)
        return described(eval(expression, scope))
    except Exception:
        return "refused"


def public_names(torch):
    """Torch's own list: its layers, and the documented functions that work on tensors."""
    works_on_tensors = {
        each for group in torch.overrides.get_overridable_functions().values() for each in group
    }

    def functions(place):
        members = {name: getattr(place, name) for name in dir(place) if name[0].islower()}
        return [
            n
            for n, each in members.items()
            if callable(each) and each in works_on_tensors and each.__doc__
        ]

    places = [torch, torch.nn.functional, torch.fft, torch.linalg, torch.special]
    layers = [
        n
        for n, c in vars(torch.nn).items()
        if isinstance(c, type) and issubclass(c, torch.nn.Module)
    ]
    found = {"torch.nn": sorted(layers), "torch.Tensor": functions(torch.Tensor)}
    return {
        name: " ".join(listed)
        for name, listed in (found | {p.__name__: functions(p) for p in places}).items()
    }


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    scope = {}
    exec(PRELUDE, scope)
    rows = [["versions", {name: scope[name].__version__ for name in ("torch", "np", "einops")}]]
    rows += [[call, outcome(call, scope)] for call in calls()]
    lines = (json.dumps(row, separators=(",", ":")) + "\n" for row in rows)
    Path(__file__).with_name("recorded.jsonl").write_text("".join(lines))
    names = json.dumps(public_names(scope["torch"]), indent=0)
    Path(__file__).with_name("names.json").write_text(f"{names}\n")
    exec(programs.PRELUDE, scope)
    results = {
        title: outcome("result", scope.copy(), text) for title, text in programs.PROGRAMS.items()
    }
    lines = ",\n".join(
        f"{json.dumps(title)}: {json.dumps(each)}" for title, each in results.items()
    )
    Path(__file__).with_name("programs.json").write_text(f"{{\n{lines}\n}}\n")
