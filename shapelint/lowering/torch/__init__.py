"""PyTorch's functions and tensor methods, with their real signatures; einops; and some NumPy."""

from . import (
    attention,
    creation,
    einops,
    elementwise,
    indexing,
    joining,
    layers,
    losses,
    numpy,
    products,
    recurrent,
    reductions,
    tensor,
    views,
    windows,
)
from .table import FUNCTIONS

__all__ = [
    "FUNCTIONS",
    "attention",
    "creation",
    "einops",
    "elementwise",
    "indexing",
    "joining",
    "layers",
    "losses",
    "numpy",
    "products",
    "recurrent",
    "reductions",
    "tensor",
    "views",
    "windows",
]
