"""The modelled modules of NumPy."""

from shapelint.frameworks.stand_in import StandIn

MODELS = {
    "numpy": StandIn(("numpy.toplevel",), "numpy.natives"),
    "numpy.random": StandIn(("numpy.generators",), "numpy.natives"),
    "numpy.linalg": StandIn(natives="numpy.natives"),
}
