"""A static shape checker for neural networks. See docs/api.md."""

# Nothing is imported here, not even `typing`: under `python -m`, this file runs while the working
# folder still leads the import path.
TYPE_CHECKING = False

if TYPE_CHECKING:
    from .api import Report, check
    from .errors import LoadError, ShapelintError, UsageError
    from .lint.finding import Finding, Severity

__version__ = "0.2.0"
__all__ = ["Finding", "LoadError", "Report", "Severity", "ShapelintError", "UsageError", "check"]

if not TYPE_CHECKING:  # a type checker would take every misspelt name for one of these

    def __getattr__(name: str) -> object:
        """Imports the API on first use, since the command line starts through this file too."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from importlib import import_module

        return getattr(import_module(".api", __name__), name)
