"""TensorFlow and `keras.ops` as the evaluator sees them. Importing this registers their natives."""

from . import functions, graphs, tensors

__all__ = ["functions", "graphs", "tensors"]
