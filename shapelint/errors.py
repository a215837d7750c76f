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
