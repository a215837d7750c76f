"""The failures that are the input's or the user's, and not ours."""

from collections.abc import Iterable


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


def closest(word: str, known: Iterable[str], cutoff: float = 0.65) -> str | None:
    """The known word that `word` is likeliest a slip for. Case, `-` and `_` do not count."""
    from difflib import get_close_matches

    def plain(text: str) -> str:
        return text[:100].lower().replace("_", "").replace("-", "")

    by_plain = {plain(name): name for name in known}
    return next((by_plain[m] for m in get_close_matches(plain(word), by_plain, 1, cutoff)), None)


def did_you_mean(word: str, known: Iterable[str], otherwise: str = "", cutoff: float = 0.65) -> str:
    """`did you mean 'stride'?`, or `otherwise` where nothing is close."""
    match = closest(word, known, cutoff)
    return f"did you mean {match!r}?" if match else otherwise


def explain_os_error(error: OSError) -> str:
    """The system's reason, without the path that it repeats."""
    reason = error.strerror or str(error)
    return reason[:1].lower() + reason[1:]


def explain(error: Exception) -> str:
    """One line on any failure. Unless it is the input's or the system's, it is our own fault."""
    if isinstance(error, ShapelintError):
        return str(error)
    if isinstance(error, MemoryError):
        return "ran out of memory"
    if isinstance(error, OSError) and error.strerror:  # a full disk, say
        return explain_os_error(error)
    from pathlib import Path
    from traceback import extract_tb

    frames = extract_tb(error.__traceback__)[-1:]
    place = "".join(f" at {Path(frame.filename).name}:{frame.lineno}" for frame in frames)
    return f"internal error{place}, which is a bug in shapelint: {type(error).__name__}: {error}"
