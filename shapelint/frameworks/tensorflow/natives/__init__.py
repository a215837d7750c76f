"""TensorFlow and `keras.ops` as the evaluator sees them. Importing this registers their natives."""

from . import functions, graphs, sharing, tensors

__all__ = ["functions", "graphs", "sharing", "tensors"]
