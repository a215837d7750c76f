"""Keras's layers for images, text, categories and audio, as they run outside training."""

from __future__ import annotations

from shapelint.graph import Framework, Padding, Window, WindowKind

from .catalog import layer_type
from .kinds import AMOUNT, ANYTHING, COUNT, FLAG, TEXT, choice, instance_of
from .layer import ONE_OR_MORE, Call, Tensors
from .parameters import DATA_FORMAT, Parameter

_LIST = instance_of(list, "a list", {"type": "array"})

OUTPUT_MODE = Parameter(
    choice("int", "one_hot", "multi_hot", "count", "tf_idf", "binary", "tf-idf"), "output_mode"
)
DEPTH = Parameter(COUNT, "num_tokens num_bins max_tokens")
BINS = Parameter(COUNT, "num_bins")
BOUNDARIES = Parameter(_LIST, "bin_boundaries")
MAX_TOKENS = Parameter(COUNT, "max_tokens")
PADS_TO_MAX = Parameter(FLAG, "pad_to_max_tokens")
VOCABULARY_SIZE = Parameter(AMOUNT, "vocabulary_size")
VOCABULARY = Parameter(ANYTHING, "vocabulary")
UNKNOWN_SLOTS = Parameter(AMOUNT, "num_oov_indices")
SEQUENCE_LENGTH = Parameter(COUNT, "output_sequence_length")
SPLIT = Parameter(ANYTHING, "split")
NGRAMS = Parameter(ANYTHING, "ngrams")
FFT_LENGTH = Parameter(COUNT, "fft_length")
HOP = Parameter(COUNT, "sequence_stride")
MEL_BINS = Parameter(COUNT, "num_mel_bins")
FRAME_LENGTH = Parameter(COUNT, "frame_length", role="kernel")
FRAME_STEP = Parameter(COUNT, "frame_step", role="stride")
FRAME_PADDING = Parameter(choice("valid", "same"), "padding", role="padding")
COMPONENT = Parameter(TEXT, "mode")
EXPANDS = Parameter(FLAG, "expand_dims")

_LOOKUP = (OUTPUT_MODE, MAX_TOKENS, PADS_TO_MAX, VOCABULARY_SIZE, VOCABULARY, UNKNOWN_SLOTS)
_LOOKUP_OPTIONS = "idf_weights sparse encoding"


@layer_type(
    keras="Rescaling RandomFlip RandomRotation RandomZoom RandomTranslation RandomContrast "
    "RandomBrightness RandomHeight RandomWidth RandomShear RandomHue RandomSaturation "
    "RandomSharpness RandomGrayscale RandomInvert RandomPosterization RandomPerspective "
    "RandomErasing RandomGaussianBlur RandomElasticTransform RandomColorJitter "
    "RandomColorDegeneration RandAugment AugMix CutMix MixUp Mosaic AutoContrast Equalization "
    "Solarization ContrastLimitedAdaptiveHistogramEqualization MaxNumBoundingBoxes",
    ignores="scale offset mode factor height_factor width_factor x_factor y_factor fill_mode "
    "fill_value interpolation value_range data_format brightness_factor contrast_factor "
    "saturation_factor hue_factor addition_factor threshold_factor kernel_size sigma num_ops "
    "num_chains chain_depth alpha all_ops bins clip_limit tile_grid_size max_number "
    "bounding_box_format",
)
def augmentation(call: Call) -> Tensors:
    """A dictionary of images, labels and boxes comes out as it went in."""
    if len(call.inputs) > 1:
        return call.expose(call.inputs)
    return call.emit("Elementwise")


@layer_type(DEPTH, OUTPUT_MODE, keras="CategoryEncoding", ignores="sparse")
def category_encoding(call: Call) -> Tensors:
    return _encode(call, call.need(DEPTH), "multi_hot")


@layer_type(
    BINS,
    OUTPUT_MODE,
    keras="Hashing HashedCrossing",
    ignores="mask_value salt sparse",
    inputs=ONE_OR_MORE,
)
def hashing(call: Call) -> Tensors:
    if len(call.inputs) > 1:
        call = call._replace(inputs=call.piece().emit("Merge", is_exact=True))
    return _encode(call, call.need(BINS))


@layer_type(BOUNDARIES, BINS, OUTPUT_MODE, keras="Discretization", ignores="epsilon sparse")
def discretization(call: Call) -> Tensors:
    boundaries = call.get(BOUNDARIES)
    return _encode(call, len(boundaries) + 1 if boundaries else call.get(BINS))


@layer_type(
    *_LOOKUP,
    keras="StringLookup IntegerLookup",
    ignores=f"{_LOOKUP_OPTIONS} mask_token oov_token invert oov_method salt vocabulary_dtype",
)
def lookup(call: Call) -> Tensors:
    return _encode(call, _vocabulary_size(call))


@layer_type(
    *_LOOKUP,
    SEQUENCE_LENGTH,
    SPLIT,
    NGRAMS,
    keras="TextVectorization",
    ignores=f"{_LOOKUP_OPTIONS} standardize ragged",
)
def text_vectorization(call: Call) -> Tensors:
    is_sequence = call.get(OUTPUT_MODE, "int") == "int"
    splits = call.get(SPLIT) is not None or "split" not in call.layer.arguments
    tokens = call.piece() if not is_sequence else call
    outputs = tokens.emit(
        "Tokenize",
        splits=splits,
        length=call.get(SEQUENCE_LENGTH),
        joins_tokens=call.get(NGRAMS) is not None,
    )
    return outputs if is_sequence else lookup(call._replace(inputs=outputs))


@layer_type(
    FFT_LENGTH,
    HOP,
    MEL_BINS,
    keras="MelSpectrogram",
    ignores="sequence_length window sampling_rate min_freq max_freq power_to_db top_db mag_exp "
    "min_power ref_power",
)
def mel_spectrogram(call: Call) -> Tensors:
    return call.emit(
        "MelSpectrogram",
        fft_length=call.get(FFT_LENGTH, 2048),
        hop=call.get(HOP, 512),
        bins=call.get(MEL_BINS, 128),
    )


@layer_type(
    *(FRAME_LENGTH, FRAME_STEP, FFT_LENGTH, FRAME_PADDING, EXPANDS, COMPONENT, DATA_FORMAT),
    keras="STFTSpectrogram",
    ignores="window periodic scaling",
)
def stft_spectrogram(call: Call) -> Tensors:
    length = call.get(FRAME_LENGTH, 256)
    step = call.get(FRAME_STEP, max(length // 2, 1))
    padding = Padding(call.get(FRAME_PADDING, "valid"))
    return call.emit(
        "Spectrogram",
        window=Window(
            WindowKind.CONV, (length,), (step,), (1,), padding, framework=Framework.TENSORFLOW
        ),
        bins=call.get(FFT_LENGTH, 1 << (length - 1).bit_length()) // 2 + 1,
        kernels=1 if call.get(COMPONENT) in ("real", "imag") else 2,
        expands=call.get(EXPANDS),
        channels_last=call.channels_last,
    )


def _vocabulary_size(call: Call) -> int | None:
    """As stated, or else counted from a list of tokens that leaves out the reserved ones."""
    if call.get(PADS_TO_MAX):
        return call.get(MAX_TOKENS)
    tokens, reserved = call.get(VOCABULARY), call.get(UNKNOWN_SLOTS, 1)
    first = tokens[0] if isinstance(tokens, list) and tokens else None
    is_listed = isinstance(first, str | int | float) and first not in ("", "[UNK]", -1)
    listed = len(tokens) + reserved if isinstance(tokens, list) and is_listed else None
    return call.get(VOCABULARY_SIZE) or listed


def _encode(call: Call, depth: int | None, default_mode: str = "int") -> Tensors:
    mode = call.get(OUTPUT_MODE, default_mode)
    if mode == "int":
        return call.emit("Elementwise")
    return call.emit("Encode", call.inputs[:1], depth=depth, is_one_hot=mode == "one_hot")
