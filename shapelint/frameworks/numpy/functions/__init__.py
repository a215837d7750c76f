"""NumPy's functions and array methods, with their real signatures."""

from . import creation, elementwise, indexing, joining, products, random, reductions, views
from .table import FUNCTIONS

__all__ = [
    "FUNCTIONS",
    "creation",
    "elementwise",
    "indexing",
    "joining",
    "products",
    "random",
    "reductions",
    "views",
]
