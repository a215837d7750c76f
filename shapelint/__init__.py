"""A static shape checker for neural networks."""

__version__ = "0.1.0"
