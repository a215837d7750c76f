"""The table of NumPy's modelled functions."""

from __future__ import annotations

from shapelint.frameworks.arrays.calling import NDARRAY
from shapelint.frameworks.arrays.table import Table

FUNCTIONS = Table(
    np="numpy",
    ndarray=NDARRAY,
    both=f"numpy {NDARRAY}",
    random="numpy.random",
    linalg="numpy.linalg",
)
lowers = FUNCTIONS.lowers
