"""Calls on small constants. With the real libraries installed, this records their values:

python -m tests.frameworks.arrays.constants
"""

import json
from pathlib import Path

RECORDING = Path(__file__).with_name("constants.json")
PRELUDE = """
import keras, numpy as np, tensorflow as tf, torch
from keras import ops
t, f = torch.tensor([20, 4, 16, 7]), torch.tensor([2.5, 30.25, 7.75])
a, k = np.array([20, 4, 16, 7]), tf.constant([20, 4, 16, 7])
"""
_TORCH = """
torch.diff(torch.tensor([0, 16, 20])); t.diff(prepend=t[:1]); t.sort().values; t.sort()[1]
torch.sort(t, descending=True)[0]; t.argsort(); t.clamp(5, 18); t.clamp(min=8) * 2 + 1
t.cumsum(0); t.cumprod(0); t.flip(0); torch.flip(t, dims=[0]); t.roll(1); t.roll(-1, 0)[1:]
torch.unique(torch.tensor([8, 4, 8])); t[t > 5]; (t > 5).nonzero(); t.max(); t.argmax(); t.median()
t.view(2, 2).sum(1); t.view(2, 2).max(0).indices; t.sort()[0].diff().sum(); t.repeat(2)
t.repeat_interleave(2); torch.cat([t.flip(0), t]); torch.where(t > 8, t, 0); f.round().long()
torch.linspace(16, 64, 4).round().int(); f.log().ceil().long(); torch.log2(torch.tensor(8.0))
(f.log1p().exp2() * 3).int(); 100 - t.flip(0); 100 // t.flip(0); t.flip(0) % 3; 2 ** t.roll(1)
(24 * torch.pow(2.49, torch.arange(4.0)) / 8).round().int()
t.flip(0).float().mean(); (t.flip(0) / 8).floor(); (torch.ones(3) * 16).long(); f.sort()[0].long()
torch.full((2,), 3).cumsum(0); t.flip(0).numpy().cumsum(); torch.stack([t, t.flip(0)]).amin(0)
torch.tensor([int(x) for x in t.roll(1)]); torch.tensor(torch.zeros(t.flip(0).tolist()).shape)
torch.div(t.flip(0), 3, rounding_mode="floor"); t.gather(0, t.argsort()); t.flip(0)[t.argmin()]
"""
_NUMPY = """
np.diff([0, 16, 20]); np.sort(a); np.argsort(a); a.clip(5, 18); np.unique([8, 4, 8]); np.flip(a)
np.roll(a, 1); np.linspace(16, 64, 5).astype(int); np.round(np.logspace(1, 2, 3)); a[a > 5]
np.ceil(np.log(a) / np.log(2)).astype(int); np.array(np.median(a)); np.array(int(np.argmax(a)))
np.array(np.ceil(np.log2(np.float32(100))).astype(int).item()); np.repeat(a, 2); np.tile(a, 2)
np.array(np.log1p(100).astype(int)); np.cumsum(np.sort(a)[::-1]); np.bincount([1, 1, 3])
np.interp([1, 2], [0, 4], [16, 64]); np.array([int(x) for x in np.sort(a)]); np.pad(a, 1)
np.unique([8, 4, 8], return_counts=True)[1]; np.array(np.sort(a).reshape(2, 2).T.sum(0)[1])
"""
_TENSORFLOW = """
tf.sort(k); tf.sort(k, direction="DESCENDING")[1:]; tf.cumsum(k); tf.clip_by_value(k, 5, 18)
tf.reverse(k, [0]) * 2; tf.roll(k, 1, 0); tf.reduce_max(tf.cumsum(k)); ops.diff(k); ops.flip(k)
tf.cast(tf.math.ceil(tf.math.log(tf.cast(k, tf.float32))), tf.int32); ops.sort(k); ops.cumsum(k)
ops.clip(k, 5, 18); tf.round(tf.linspace(16.0, 64.0, 4)); tf.gather(tf.sort(k), [0, 2])
"""
KNOWN = [
    *(each for line in (_TORCH + _NUMPY).split("\n") if line for each in line.split("; ")),
    *(
        f"np.array(({x}).numpy())"
        for line in _TENSORFLOW.split("\n")
        if line
        for x in line.split("; ")
    ),
]
# These may be unknown, but never wrong.
HARD = [
    "(torch.tensor([8.0, 125.0]).log() / torch.tensor([2.0, 5.0]).log()).ceil()",
    "(torch.tensor([10, 30, 90]).flip(0) * 0.7).long()",
    "(t.flip(0).float().sqrt() ** 2).long()",
    "torch.tensor([3, 1, 3, 1]).sort(descending=True).indices",
    "t.where(t > 8, t.flip(0))",
    "torch.add(t.flip(0), t, alpha=2)",
    "torch.round(f.flip(0), decimals=1).mul(10).round()",
    "t.flip(0).to(torch.uint8) * 20",
    "t.flip(0).bool().long()",
    "t.flip(0).add_(1)",
    "(torch.tensor([8.0, 27.0, 1000.0]) ** (1 / 3)).floor()",
    "(torch.arange(1.0, 50.0).flip(0).reciprocal() * torch.arange(1.0, 50.0).flip(0)).floor()",
    "torch.div(-t.flip(0), 3, rounding_mode='trunc')",
    "tf.cumsum(k, exclusive=True).numpy()",
    "tf.cumsum(k, 0, False, True).numpy()",
    "np.array(tf.reduce_mean(tf.sort(k)).numpy())",
]


def program(call):
    return f"{PRELUDE}\nresult = ({call}).tolist()"


if __name__ == "__main__":
    lines = []
    for call in KNOWN + HARD:
        exec(program(call), variables := {})
        lines.append(f"{json.dumps(call)}: {json.dumps(variables['result'])}")
    RECORDING.write_text("{\n" + ",\n".join(lines) + "\n}\n")
