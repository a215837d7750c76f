"""Keras as the evaluator sees it. Importing this registers its natives, and TensorFlow's."""

from . import layers, models

__all__ = ["layers", "models"]
