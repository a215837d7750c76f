"""Writes `recorded.jsonl`: what real torch gives for each of `calls.py`, or that it refuses.

Run `python -m tests.source.torch.record` where torch, numpy and einops are installed.
"""

import json
import warnings
from pathlib import Path

from tests.source.torch.calls import PRELUDE, calls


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
