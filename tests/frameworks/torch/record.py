"""Writes `recorded.jsonl`: what real torch gives for each of `calls.py`, or that it refuses;
and `names.json`, what torch has.

Run `python -m tests.frameworks.torch.record` where torch, numpy and einops are installed.
"""

import json
import warnings
from pathlib import Path

from tests.frameworks.torch.calls import PRELUDE, calls


def described(value):
    if (
        hasattr(value, "shape")
        and (value.shape or hasattr(value, "device"))
        and hasattr(value, "dtype")
        and type(value).__name__ in ("Tensor", "ndarray", "Parameter")
    ):
        return {"shape": list(value.shape), "dtype": str(value.dtype).removeprefix("torch.")}
    if isinstance(value, tuple | list):
        return [described(each) for each in value]
    return value.item() if hasattr(value, "item") else value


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
    for call in calls():
        try:
            rows.append([call, described(eval(call, scope))])
        except Exception:
            rows.append([call, "refused"])
    lines = (json.dumps(row, separators=(",", ":")) + "\n" for row in rows)
    Path(__file__).with_name("recorded.jsonl").write_text("".join(lines))
    names = json.dumps(public_names(scope["torch"]), indent=0)
    Path(__file__).with_name("names.json").write_text(f"{names}\n")
