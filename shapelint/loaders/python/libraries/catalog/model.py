"""What stands in for one module."""

from typing import NamedTuple


class Model(NamedTuple):
    """A module's names come from these files under `polyfills/`, or else from natives."""

    polyfills: tuple[str, ...] = ()
    natives: str = ""  # the file under `libraries/` that declares them
    prefix: str = ""  # of the natives' names, if that is not the module's own
