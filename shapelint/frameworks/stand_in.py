"""What stands in for one module."""

from typing import NamedTuple


class StandIn(NamedTuple):
    """A module's names come from polyfills, or else from natives."""

    polyfills: tuple[str, ...] = ()  # `torch.norms` is `torch/polyfills/norms.py`
    natives: str = ""  # the module under `frameworks` that declares them
    prefix: str = ""  # of the natives' names, if that is not the module's own


def each(names: str, stand_in: StandIn) -> dict[str, StandIn]:
    return dict.fromkeys(names.split(), stand_in)


def polyfill_name(short: str) -> str:
    """The module that the evaluator imports for `torch.norms`."""
    return f"{__package__}.{short.replace('.', '.polyfills.')}"
