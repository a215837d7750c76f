"""The modelled modules of Keras and TensorFlow."""

from .model import Model

MODELS: dict[str, Model] = {}
ALIASES: dict[str, Model] = {}
