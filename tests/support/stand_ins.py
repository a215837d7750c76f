"""Holding stand-ins to the signatures and members that `real_library.py` recorded.

A stand-in's own signature says what becomes of a real parameter:

- It is taken and read, so it is modelled.
- It is not taken. A call that passes it is unknown, and `left_out` has to list it.
- It is taken and never read, or falls into a `*_` or `**_`. Then `no_bearing` has to list it, which
  says that no shape or type depends on it.

A member of a real class is defined by the polyfill, or named in its `__lacks__`, which makes it
unknown and a call of it an unknown call on the object. If `__getattr__` answers for it instead,
`no_bearing` has to list it as `.name`.

Both tables map patterns of dotted names to patterns of parameters, each separated by spaces.
"""

import ast
import inspect
import json
import re
from fnmatch import fnmatchcase
from functools import cache, partial
from pathlib import Path

from shapelint.python.attributes import find_attribute, is_lacked, lookup
from shapelint.python.code import Owner
from shapelint.python.values import MISSING, OBJECT, Builtin, Class, Function, Method, Wrapped
from tests.support.programs import evaluated


def faults(recording, no_bearing, left_out):
    """What is not accounted for, as lines such as `torch.cat drops out`."""
    real, vm = json.loads(Path(recording).read_text()), evaluated("").vm
    found = set()
    for name, forms in real["signatures"].items():
        if definition := _definition(vm, name):
            for parameter, fate in (pair for form in forms for pair in _fates(form, *definition)):
                is_marked = _lists(no_bearing, name, parameter) and fate != "misplaces"
                if not is_marked and not (fate == "refuses" and _lists(left_out, name, parameter)):
                    found.add(f"{name} {fate} {parameter}")
    for name, members in real["members"].items():
        if type(cls := _resolved(vm, name)) is Class and not any(c.stands_for for c in cls.mro):
            answers = lookup(vm, cls.mro, "__getattr__") is not MISSING
            found.update(
                f"{name} lacks {member}"
                for member in members.split()
                if not _has(vm, cls, member)
                and not (answers and _lists(no_bearing, name, f".{member}"))
            )
    return sorted(found)


def _lists(table, name, word):
    return any(
        any(fnmatchcase(name, each) for each in names.split())
        and any(fnmatchcase(word, each) for each in words.split())
        for names, words in table.items()
    )


def _resolved(vm, name):
    first, *rest = name.split(".")
    value = vm.import_module(first)
    for word in rest:
        value = value if value is MISSING else find_attribute(vm, value, word)
    return value


def _has(vm, cls, member):
    if lookup(vm, cls.mro, member) is not MISSING or is_lacked(cls, member):
        return True
    # An instance's attribute is assigned to `self`, or named in a table of the class.
    texts = [_text(each.node) for each in cls.mro if each.node]
    texts += [
        str(v) for each in cls.mro for v in each.attributes.values() if type(v) in (str, dict)
    ]
    return any(re.search(rf"(self\.|^|['\s]){member}\b", text) for text in texts)


@cache
def _text(node):
    kept = [n for n in ast.walk(node) if isinstance(n, ast.Attribute | ast.Constant)]
    return " ".join(ast.unparse(n) for n in kept if not isinstance(getattr(n, "ctx", 0), ast.Load))


def _definition(vm, name):
    """The syntax of what stands in for `name`, and how many parameters are not the caller's."""
    owner, _, last = name.rpartition(".")
    value, cls = _resolved(vm, name), _resolved(vm, owner)
    skipped = int(type(cls) is Class)
    if type(cls) is Class:
        value = lookup(vm, cls.mro, last)
        if value is OBJECT.attributes["__init__"]:
            value = lookup(vm, cls.mro, "__new__")
            skipped += type(value) is Wrapped and not value.binds_class
        if type(value) is Wrapped:
            value, skipped = value.function, skipped - (not value.binds_class)
    elif last == "__init__":  # a function stands in for the class
        value = cls
    if type(value) is Method:
        value, skipped = value.function, 1
    if type(value) is Function and value.code.owner is Owner.POLYFILL:
        return value.node, skipped
    return _lowering(value.run, skipped + 1) if type(value) is Builtin else None


def _lowering(run, skipped):
    """Through the partial functions that only pass their arguments on to another."""
    while isinstance(run, partial):
        inner = [each for each in run.args if isinstance(each, partial) or inspect.isfunction(each)]
        passes_on = inspect.getfullargspec(run.func).varkw not in (None, "_", "__")
        if inner and passes_on:
            run = inner[0]
        else:
            run, skipped = run.func, skipped + len(run.args)
    code = getattr(inspect.unwrap(run), "__code__", None)
    for node in _functions(code.co_filename) if code else ():
        first = min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))
        names = tuple(each.arg for each in (*node.args.posonlyargs, *node.args.args))
        if first == code.co_firstlineno and names == code.co_varnames[: code.co_argcount]:
            return node, skipped
    return None


@cache
def _functions(file):
    nodes = ast.walk(ast.parse(Path(file).read_text("utf-8")))
    return [each for each in nodes if isinstance(each, ast.FunctionDef | ast.Lambda)]


@cache
def _read(node):
    """The names that it uses. To pick one entry out of `**kwargs` is to use only that one."""
    names, picked = set(), set()
    variadic = {each.arg for each in (node.args.vararg, node.args.kwarg) if each}
    for each in ast.walk(node):
        match each:
            case ast.Call(
                ast.Attribute(ast.Name(name) as holder, "get" | "pop"), [ast.Constant(key), *_]
            ) if name in variadic:
                picked.add(holder)
                names.add(key)
            case ast.Name(name, ast.Load()) if each not in picked:
                names.add(name)
    return names


def _fates(form, node, skipped):
    """Each parameter of a real signature that is not modelled, with what becomes of it."""
    a, read, words = node.args, _read(node), form.split()
    positional = [each.arg for each in (*a.posonlyargs, *a.args)][skipped:]
    named = positional + [each.arg for each in a.kwonlyargs]
    by_position = next((at for at, word in enumerate(words) if word[0] == "*"), len(words))
    for at, word in enumerate(words):
        name = word.lstrip("*")
        takers = []
        if word.startswith("**"):
            takers = [a.kwarg and a.kwarg.arg]
        elif word.startswith("*"):
            takers = [a.vararg.arg] if name and a.vararg else []
        else:
            if at < by_position:
                takers.append(positional[at] if at < len(positional) else a.vararg and a.vararg.arg)
                if takers[0] != name and takers[0] in words and name in named:
                    yield name, "misplaces"
            is_required = at < min(by_position, len(positional) - len(a.defaults))
            if name in named or not is_required:  # or else a call by this name lacks an argument
                takers.append(name if name in named or name in read else a.kwarg and a.kwarg.arg)
        if any(each and each not in read for each in takers):
            yield name, "drops"
        elif takers and not any(takers) and word[0] != "*":
            yield name, "refuses"
