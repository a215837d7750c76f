"""The modelled modules of NumPy."""

from shapelint.frameworks.stand_in import StandIn, each

MODELS = {
    "numpy": StandIn(("numpy.toplevel", "stored.numpy"), "numpy.natives"),
    "numpy.random": StandIn(("numpy.generators",), "numpy.natives"),
    **each("numpy.linalg numpy.lib numpy.lib.stride_tricks", StandIn(natives="numpy.natives")),
}
