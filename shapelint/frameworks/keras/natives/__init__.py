"""Keras and TensorFlow as the evaluator sees them. Importing this registers their natives."""

from . import functions, graphs, layers, tensors

__all__ = ["functions", "graphs", "layers", "tensors"]
