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

# The only files besides source that a script gets to read.
SETTINGS_SUFFIXES = (".json", ".yaml", ".yml", ".toml")
