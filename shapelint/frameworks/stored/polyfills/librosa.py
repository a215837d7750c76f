"""Loading sound with `librosa`."""

import math
from typing import Any

from ...intrinsics import native


def load(path: Any, *, sr: Any = 22050, mono: Any = True, res_type: Any = None) -> Any:
    header = native.stored.sound(path)
    if not native.is_known(header):
        return header
    frames, channels, rate, _ = header
    if sr is not None and sr != rate:
        frames, rate = math.ceil(frames * (sr / rate)), sr
    shape = (frames,) if mono or channels == 1 else (channels, frames)
    return native.stored.data(path, shape, "float32"), rate
