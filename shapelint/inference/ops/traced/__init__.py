"""The operators that only traced source needs. `tracing/recorder.py` emits them."""

from . import formulas, indexing, losses, views

__all__ = ["formulas", "indexing", "losses", "views"]
