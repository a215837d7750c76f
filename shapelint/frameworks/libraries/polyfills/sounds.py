"""librosa, which is not read: what it makes of a sound."""

from typing import Any

from ...intrinsics import native, np, plumbing


def _array(*sizes: Any) -> Any:
    return np.random.random(sizes).astype(native.unknown("the type is not followed"))


def normalize(S: Any, *args: Any, **options: Any) -> Any:  # noqa: N803
    return np.abs(S)


power_to_db = amplitude_to_db = db_to_power = db_to_amplitude = normalize


def resample(y: Any, *args: Any, axis: Any = -1, **options: Any) -> Any:
    return fix_length(y, plumbing.count("samples"), axis)


def trim(y: Any, *args: Any, **options: Any) -> Any:
    return resample(y), _array(2)


def fix_length(data: Any, size: Any, axis: Any = -1, **options: Any) -> Any:
    sizes = list(data.shape)
    sizes[axis] = size
    return _array(*sizes)


def mel(sr: Any, n_fft: Any, n_mels: Any = 128, *args: Any, **options: Any) -> Any:
    return _array(n_mels, n_fft // 2 + 1)


def _frames(y: Any, n_fft: Any, hop_length: Any, center: Any) -> Any:
    return (y.shape[-1] + (n_fft // 2 * 2 if center else 0) - n_fft) // hop_length + 1


def stft(
    y: Any,
    n_fft: Any = 2048,
    hop_length: Any = None,
    win_length: Any = None,
    window: Any = "hann",
    center: Any = True,
    **options: Any,
) -> Any:
    hop = (win_length or n_fft) // 4 if hop_length is None else hop_length
    return _array(*y.shape[:-1], n_fft // 2 + 1, _frames(y, n_fft, hop, center))


def melspectrogram(
    y: Any = None,
    sr: Any = 22050,
    S: Any = None,  # noqa: N803
    n_fft: Any = 2048,
    hop_length: Any = 512,
    *,
    center: Any = True,
    n_mels: Any = 128,
    **options: Any,
) -> Any:
    if S is None:
        spectrum = stft(y, n_fft, hop_length, options.get("win_length"), center=center)
        return fix_length(spectrum, n_mels, -2)
    return fix_length(S, n_mels, -2)


def mfcc(y: Any = None, sr: Any = 22050, S: Any = None, n_mfcc: Any = 20, **options: Any) -> Any:  # noqa: N803
    return (melspectrogram(y, sr, **options) if S is None else _array(*S.shape))[..., :n_mfcc, :]
