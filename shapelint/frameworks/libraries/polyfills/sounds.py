"""librosa, which is not read: what it makes of a sound."""

from typing import Any

from ...intrinsics import native, np, plumbing


def _array(*sizes: Any) -> Any:
    return np.random.random(sizes).astype(native.unknown("the type is not followed"))


def normalize(S: Any, *args: Any, **options: Any) -> Any:  # noqa: N803
    return _array(*S.shape)


power_to_db = amplitude_to_db = db_to_power = db_to_amplitude = normalize


def delta(data: Any, **options: Any) -> Any:
    return normalize(data)


def pitch_shift(y: Any, *args: Any, **options: Any) -> Any:
    return normalize(y)


def preemphasis(y: Any, *, coef: Any = 0.97) -> Any:
    return normalize(y)


def magphase(D: Any, *, power: Any = 1) -> Any:  # noqa: N803
    return normalize(D), normalize(D)


def to_mono(y: Any) -> Any:
    return _array(y.shape[-1])


def resample(y: Any, *args: Any, axis: Any = -1, **options: Any) -> Any:
    sizes: Any = y.shape[axis], options.get("orig_sr"), options.get("target_sr")
    is_counted = all(native.is_known(x) and x is not None and native.is_fixed(x % 2) for x in sizes)
    if is_counted and options.get("fix", True) is True:
        return fix_length(y, int(-(-sizes[0] * (sizes[2] / sizes[1]) // 1)), axis)
    return fix_length(y, plumbing.count("samples"), axis)


def time_stretch(y: Any, *args: Any, **options: Any) -> Any:
    return resample(y)


def trim(y: Any, *args: Any, **options: Any) -> Any:
    return resample(y), _array(2)


def fix_length(data: Any, size: Any, axis: Any = -1, **options: Any) -> Any:
    sizes = list(data.shape)
    sizes[axis] = size
    return _array(*sizes)


pad_center = fix_length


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


def istft(
    stft_matrix: Any,
    hop_length: Any = None,
    win_length: Any = None,
    *,
    n_fft: Any = None,
    center: Any = True,
    length: Any = None,
    window: Any = None,
) -> Any:
    *front, bins, frames = stft_matrix.shape
    n_fft = n_fft or 2 * (bins - 1)
    whole = n_fft + (hop_length or (win_length or n_fft) // 4) * (frames - 1)
    return _array(*front, length or whole - (n_fft // 2 * 2 if center else 0))


def _feature(option: Any, default: int, more: int = 0) -> Any:
    """It has a column for each frame, and as many rows as the `option` says."""

    def feature(
        y: Any = None,
        sr: Any = 22050,
        S: Any = None,  # noqa: N803
        n_fft: Any = 2048,
        hop_length: Any = 512,
        **options: Any,
    ) -> Any:
        window, center = options.get("win_length"), options.get("center", True)
        spectrum = stft(y, n_fft, hop_length, window, center=center) if S is None else S
        return fix_length(spectrum, options.get(option, default) + more, -2)

    return feature


melspectrogram = _feature("n_mels", 128)
chroma_stft = _feature("n_chroma", 12)
spectral_contrast = _feature("n_bands", 6, 1)
spectral_centroid = spectral_bandwidth = spectral_rolloff = spectral_flatness = _feature(None, 1)


def rms(y: Any, frame_length: Any = 2048, hop_length: Any = 512, center: Any = True) -> Any:
    return _array(*y.shape[:-1], 1, _frames(y, frame_length, hop_length, center))


zero_crossing_rate = rms


def mfcc(y: Any = None, sr: Any = 22050, S: Any = None, n_mfcc: Any = 20, **options: Any) -> Any:  # noqa: N803
    return (melspectrogram(y, sr, **options) if S is None else _array(*S.shape))[..., :n_mfcc, :]
