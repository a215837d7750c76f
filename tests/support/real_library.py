"""Recording a real library's signatures and class members, for `stand_ins.py` to hold ours to.

A signature is written as `input dim *sizes keepdim **kwargs`; names after a `*` go only by keyword.
This runs where the library is installed, and imports nothing of shapelint's.
"""

import inspect
import json
import pkgutil
import re
from contextlib import suppress

_SPECIAL = ("__init__", "__call__")


def written(signature):
    words = []
    for each in signature.parameters.values():
        if each.kind is each.KEYWORD_ONLY and not any(word[0] == "*" for word in words):
            words.append("*")
        stars = {each.VAR_POSITIONAL: "*", each.VAR_KEYWORD: "**"}.get(each.kind, "")
        words.append(stars + each.name)
    return " ".join(words)


def record(path, places, overloads=lambda name: []):
    """`places` are dotted names: of a module for all that is in it, or of a class or function.

    `overloads` gives the written signatures of a function in C, which `inspect` cannot see.
    """
    found = {}
    for place in places:
        value = pkgutil.resolve_name(place)
        names = [n for n in dir(value) if n[0] != "_"] if inspect.ismodule(value) else []
        found |= {f"{place}.{n}": getattr(value, n, None) for n in names} or {place: value}
    classes = {each for each in found.values() if inspect.isclass(each)}
    signatures, members = {}, {}

    def note(name, function, is_bound):
        forms = overloads(name)
        if not forms:
            with suppress(ValueError, TypeError):
                form = written(inspect.signature(function))
                forms = [form.partition(" ")[2] if is_bound and form[:1] != "*" else form]
        if forms:
            signatures[name] = sorted(set(forms))

    for name, value in found.items():
        if inspect.isclass(value):
            own = _own_members(value, classes)
            members[name] = " ".join(each for each in own if each[0] != "_")
            for member in dict.fromkeys(["__init__", *own]):
                if inspect.isroutine(method := getattr(value, member, None)):
                    is_static = type(inspect.getattr_static(value, member)) is staticmethod
                    note(f"{name}.{member}", method, not is_static and not inspect.ismethod(method))
        elif callable(value):
            note(name, value, False)
    recording = {"signatures": signatures, "members": members}
    path.write_text(
        json.dumps(recording, indent=0, sort_keys=True).replace("[\n", "[").replace("\n]", "]")
        + "\n"
    )


def _own_members(cls, recorded):
    """With the attributes that its instances get, and without those of a recorded base."""
    inherited = {c for base in cls.__mro__[1:] if base in recorded for c in base.__mro__}
    names = set()
    for each in set(cls.__mro__[:-1]) - inherited:
        names.update(vars(each))
        with suppress(OSError, TypeError, KeyError):
            names.update(
                re.findall(r"self\.(\w+)(?:: .*)? = ", inspect.getsource(vars(each)["__init__"]))
            )
    return sorted(name for name in names if name[0] != "_" or name in _SPECIAL)
