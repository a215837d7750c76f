"""Telling a Keras model's JSON from other JSON at a glance, whether or not either parses."""

from __future__ import annotations

import re

_CLASS = r'"class_name"\s*:\s*"'
_MODEL = rf'{_CLASS}(?:Sequential|Functional|Model|InputLayer)"'
# The keys that Keras and TensorFlow.js write at the top of a file.
_OPENING = (
    r'\s*\{\s*"(?:class_name|config|module|keras_version|backend|registered_name|build_config'
    r"|compile_config|modelTopology|model_config|format|generatedBy|convertedBy|weightsManifest"
    r'|training_config|trainingConfig|userDefinedMetadata|loss|optimizer|sample_weight_mode)"'
)


def looks_like_keras(data: bytes) -> bool:
    data = data.replace(b"\0", b"")  # which leaves the ASCII of UTF-16
    if b'"class_name"' not in data:
        return False
    text = data.decode("ascii", "ignore")
    if not re.match(_OPENING, text):
        # `model.get_config()` gives the inside of a model, with no class around it.
        is_bare = re.match(r'\s*\{\s*"(name|layers|input_layers)"', text) and '"layers"' in text
        return bool(is_bare and re.search(rf'{_CLASS}InputLayer"|"batch_input_shape"', text))
    return bool(re.search(rf'{_MODEL}|"(keras_version|inbound_nodes|build_config)"\s*:', text))
