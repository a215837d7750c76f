"""Loading sound with `librosa`."""

import math
from typing import Any

from ...intrinsics import native, np, plumbing


def load(
    path: Any,
    sr: Any = 22050,
    mono: Any = True,
    offset: Any = 0,
    duration: Any = None,
    *,
    res_type: Any = None,
) -> Any:
    header = native.stored.sound(path)
    if not native.is_known(header) or offset or duration is not None:
        if not mono:
            return native.in_file("a sound's channels are not known", object)
        sound = np.random.random(plumbing.count("samples")).astype("float32")
        return sound, native.in_file("a sound's rate is not known", int) if sr is None else sr
    frames, channels, rate, _ = header
    if sr is not None and sr != rate:
        frames, rate = math.ceil(frames * (sr / rate)), sr
    shape = (frames,) if mono or channels == 1 else (channels, frames)
    return native.stored.data(path, shape, "float32"), rate
