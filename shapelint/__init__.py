"""A static shape checker for neural networks. See docs/api.md."""

from importlib import import_module
from typing import TYPE_CHECKING

from .errors import LoadError, ShapelintError, UsageError

if TYPE_CHECKING:
    from .api import Report, check
    from .lint.finding import Finding, Severity

__version__ = "0.2.0"
__all__ = ["Finding", "LoadError", "Report", "Severity", "ShapelintError", "UsageError", "check"]

if not TYPE_CHECKING:  # a type checker would take every misspelt name for one of these

    def __getattr__(name: str) -> object:
        """Imports the API on first use, since the command line starts through this file too."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(".api", __name__), name)
