"""What Keras and TensorFlow source needs beyond the layers and functions that files hold too."""

from . import creation, losses, operations
from .table import FUNCTIONS

__all__ = ["FUNCTIONS", "creation", "losses", "operations"]
