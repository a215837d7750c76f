"""torchaudio: its files, and its resampling. The transforms are read."""

from typing import Any

from ...intrinsics import native, plumbing, torch
from .common import replaces


@replaces("torchaudio", "load")
@replaces("torchaudio._backend", "load")
def _load(
    uri: Any,
    frame_offset: Any = 0,
    num_frames: Any = -1,
    normalize: Any = True,
    channels_first: Any = True,
    *args: Any,
    **kwargs: Any,
) -> Any:
    sizes = plumbing.count("channels"), plumbing.count("samples")
    rate, header = native.in_file("a sound's rate is not known", int), native.stored.sound(uri)
    if native.is_known(header):
        frames, channels, rate, _ = header
        sizes = channels, frames if frame_offset == 0 and num_frames == -1 else sizes[1]
    sound = torch.empty(sizes if channels_first else sizes[::-1])
    if normalize is not True:
        sound = sound.to(native.in_file("a sound's type is not known"))
    return sound, rate


@replaces("torchaudio", "save")
def _nothing(*args: Any, **kwargs: Any) -> None:
    pass


@replaces("torchaudio.functional.functional", "resample")
def _resample(waveform: Any, orig_freq: Any, new_freq: Any, *args: Any, **kwargs: Any) -> Any:
    length = plumbing.count("samples")
    if all(native.is_known(each) and isinstance(each, int) for each in (orig_freq, new_freq)):
        length = (waveform.shape[-1] * new_freq + orig_freq - 1) // orig_freq
    return waveform.new_empty(*waveform.shape[:-1], length)


@replaces("torchaudio.transforms*", "Resample.__init__")
def _resampler(
    self: Any, orig_freq: Any = 16000, new_freq: Any = 16000, *args: Any, **kwargs: Any
) -> None:
    torch.nn.Module.__init__(self)
    self.orig_freq, self.new_freq = orig_freq, new_freq


@replaces("torchaudio.transforms*", "Resample.forward")
def _resampled(self: Any, waveform: Any) -> Any:
    return _resample(waveform, self.orig_freq, self.new_freq)
