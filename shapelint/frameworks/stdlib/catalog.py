"""The modelled modules of the standard library that model code uses."""

from shapelint.frameworks.stand_in import StandIn, each


def _stdlib(name: str) -> StandIn:
    return StandIn((f"stdlib.{name}",), "stdlib.natives")


MODELS = {
    "builtins": StandIn(("stdlib.builtins", "stdlib.opening")),
    "native": StandIn(natives="stdlib.natives"),
    "native.system": StandIn(natives="stdlib.system"),
    "abc": _stdlib("abc"),
    "codecs": StandIn(("stdlib.codecs",)),
    "collections": _stdlib("collections"),
    "collections.abc": _stdlib("abstract"),
    "contextlib": _stdlib("contextlib"),
    "contextvars": _stdlib("contextvars"),
    "copy": StandIn(natives="stdlib.copies"),
    "dataclasses": _stdlib("dataclasses"),
    "enum": _stdlib("enum"),
    "functools": _stdlib("functools"),
    "importlib": _stdlib("modules"),
    **each("importlib.util importlib.machinery runpy", StandIn(("stdlib.modules",))),
    "io": StandIn(("stdlib.opening",)),
    "inspect": _stdlib("inspect"),
    "itertools": _stdlib("itertools"),
    "keyword": StandIn(natives="stdlib.natives"),
    "math": StandIn(natives="stdlib.natives"),
    "numbers": _stdlib("abstract"),
    "operator": _stdlib("operator"),
    "pathlib": StandIn(("stdlib.paths",)),
    "random": _stdlib("random"),
    "re": _stdlib("re"),
    **each("six six.moves", _stdlib("six")),
    "string": StandIn(natives="stdlib.natives"),
    "sys": _stdlib("sys"),
    "threading": _stdlib("threading"),
    "time": _stdlib("time"),
    "types": _stdlib("types"),
    "urllib": StandIn(),
    "urllib.parse": _stdlib("urls"),
    "weakref": _stdlib("weakref"),
    "typing": StandIn(("stdlib.typing", "stdlib.abstract"), "stdlib.natives"),
    "typing_extensions": StandIn(("stdlib.typing", "stdlib.abstract"), "stdlib.natives", "typing"),
}
ALIASES = each("mock pytest unittest", StandIn(("stdlib.testing",)))
