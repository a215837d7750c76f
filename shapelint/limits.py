"""Bounds on what a file may ask of us, each well above any real model. See docs/limits.md."""

MAX_NODES = 500_000
MAX_NESTING = 32
MAX_RANK = 32
MAX_TRACKED_VALUES = 256
MAX_INTEGER = 1 << 64
MAX_JSON_FILE_BYTES = 128 << 20
MAX_YAML_FILE_BYTES = 16 << 20
MAX_PROTOBUF_TEXT_BYTES = 1 << 30
MAX_REQUESTED_SIZE = 1 << 62
MAX_LISTED_SIZES = 100_000
MAX_REPEAT = 100_000
MAX_YAML_VALUES = 1_200_000
MAX_ALIASED_VALUES = 100_000
MAX_ARITHMETIC_LENGTH = 200
MAX_JSON_VALUES = 6_000_000
MAX_ARCHIVE_MEMBERS = 10_000
MAX_DRAWN_SIZE = 1 << 30
MAX_SOURCE_TOKENS = 500_000
MAX_LISTED_ARGUMENTS = 4096
MAX_REPEATED_NODES = 50_000
MAX_TEXT_BYTES = 4 << 20
MAX_FOLLOWED_TEXT = 50_000
MAX_LISTED_FILES = 1000
MAX_LABEL_BYTES = 1 << 20  # of an array whose values are read
MAX_READ_COLUMNS = 200  # of a table whose values are read
MAX_LABEL = 500_000  # a greater number is no class or token
MAX_PICKLE_BYTES = 64 << 20
MAX_PICKLE_INSTRUCTIONS = 500_000

# A change to such a file has the scripts that name it checked again.
STORED_SUFFIXES = (
    *(".npy", ".npz", ".csv", ".tsv", ".txt", ".pkl", ".h5", ".hdf5", ".wav", ".png", ".jpg"),
    *(".jpeg", ".pt", ".pth", ".ckpt", ".bin", ".safetensors", ".onnx", ".tflite", ".keras"),
)
SETTINGS_SUFFIXES = (".json", ".yaml", ".yml", ".toml")
