"""Bounds on what a file may ask of us, each well above any real model. See docs/limits.md."""

MAX_NODES = 500_000
MAX_NESTING = 32
MAX_RANK = 32
MAX_TRACKED_VALUES = 256
MAX_INTEGER = 1 << 64
MAX_JSON_FILE_BYTES = 128 << 20
MAX_YAML_FILE_BYTES = 16 << 20
MAX_REQUESTED_SIZE = 1 << 62
MAX_LISTED_SIZES = 100_000
