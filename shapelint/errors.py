"""The failures that are the input's or the user's, and not ours."""


class ShapelintError(Exception):
    """A failure that one line explains. Whoever reports it adds the file's name."""


class LoadError(ShapelintError):
    """A file could not be read as a model."""

    def __init__(self, cause: str, line: int | None = None) -> None:
        super().__init__(cause)
        self.line = line


class NotAModel(LoadError):
    """A JSON, YAML or HDF5 file holds something else. Never raised for a damaged model."""


class UsageError(ShapelintError):
    """An option or a setting is wrong, or does not fit the model."""


def place(path: str, line: int | None) -> str:
    return f"{path}:{line}" if line else path


def explain_os_error(error: OSError) -> str:
    """The system's reason, without the path that it repeats."""
    reason = error.strerror or str(error)
    return reason[:1].lower() + reason[1:]


def explain(error: Exception) -> str:
    """One line on any failure. One that is not a `ShapelintError` is our own fault."""
    if isinstance(error, ShapelintError):
        return str(error)
    if isinstance(error, MemoryError):
        return "ran out of memory"
    from pathlib import Path
    from traceback import extract_tb

    frames = extract_tb(error.__traceback__)[-1:]
    place = "".join(f" at {Path(frame.filename).name}:{frame.lineno}" for frame in frames)
    return f"internal error{place}, which is a bug in shapelint: {type(error).__name__}: {error}"
