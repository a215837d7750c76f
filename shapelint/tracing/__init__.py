"""Building a graph while it propagates, as source code needs: it asks for shapes on the way."""

from .extraction import extract
from .operation import Scope, Site, Witness
from .tracer import Tracer

__all__ = ["Scope", "Site", "Tracer", "Witness", "extract"]
