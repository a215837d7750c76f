"""The modelled modules that open files."""

from shapelint.frameworks.stand_in import StandIn, each

MODELS = {
    "native.stored": StandIn(natives="stored.natives"),
    **{name: StandIn((f"stored.{name}",)) for name in ("csv", "glob", "h5py")},
    "soundfile": StandIn(("stored.soundfile",)),
    "scipy.io.wavfile": StandIn(("stored.wavfile",)),
    **each("scipy scipy.io", StandIn()),
}
