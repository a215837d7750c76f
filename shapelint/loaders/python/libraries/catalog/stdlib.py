"""The modelled modules of the standard library that model code uses."""

from .model import Model


def _stdlib(name: str) -> Model:
    return Model((f"stdlib.{name}",), "stdlib")


MODELS = {
    "builtins": Model(("stdlib.builtins",)),
    "native": Model(natives="stdlib"),
    "abc": _stdlib("abc"),
    "collections": _stdlib("collections"),
    "collections.abc": _stdlib("abstract"),
    "contextlib": _stdlib("contextlib"),
    "contextvars": _stdlib("contextvars"),
    "copy": Model(natives="stdlib"),
    "dataclasses": _stdlib("dataclasses"),
    "enum": _stdlib("enum"),
    "functools": _stdlib("functools"),
    "importlib": Model(natives="stdlib"),
    "inspect": _stdlib("inspect"),
    "itertools": _stdlib("itertools"),
    "keyword": Model(natives="stdlib"),
    "math": Model(natives="stdlib"),
    "numbers": _stdlib("abstract"),
    "operator": _stdlib("operator"),
    "random": _stdlib("random"),
    "re": _stdlib("re"),
    "string": Model(natives="stdlib"),
    "sys": _stdlib("sys"),
    "types": _stdlib("types"),
    "urllib": Model(),
    "urllib.parse": _stdlib("urls"),
    "weakref": _stdlib("weakref"),
    "typing": Model(("stdlib.typing", "stdlib.abstract"), "stdlib"),
    "typing_extensions": Model(("stdlib.typing", "stdlib.abstract"), "stdlib", "typing"),
}
