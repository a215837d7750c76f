"""The declared types of parameters and fields, by which some parsers convert their words."""

from __future__ import annotations

import ast

from shapelint.python.attributes import lookup
from shapelint.python.machine import Machine
from shapelint.python.native import native
from shapelint.python.values import Class, Frame, Function, Instance, Method, Module, Value

_FORMS = {
    **dict.fromkeys(("list", "List", "Sequence"), "list"),
    **dict.fromkeys(("tuple", "Tuple"), "tuple"),
    **dict.fromkeys(("Union", "Optional"), "union"),
    **{name: name for name in ("Literal", "Annotated")},
}


@native("native.annotations.of")
def _annotations(vm: Machine, owner: Value) -> Value:
    """By name, a form with its arguments, as `("list", [(int, [])])`. Any other form is None."""
    owner = owner.cls if type(owner) is Instance else owner
    found: dict[Value, Value] = {}
    if type(owner) is Class and "__dataclass_fields__" in owner.attributes:
        for cls in reversed(owner.mro):
            if cls.node is None or cls.code is None:
                continue
            if type(module := vm.import_module(str(cls.attributes.get("__module__")))) is Module:
                frame = Frame(module, cls.code, module.variables, None, vm.frame)
                for each in cls.node.body:
                    if type(each) is ast.AnnAssign and type(each.target) is ast.Name:
                        found[each.target.id] = _form(vm, each.annotation, frame)
        return found
    function = lookup(vm, owner.mro, "__init__") if type(owner) is Class else owner
    function = function.function if type(function) is Method else function
    while type(function) is Function and "__wrapped__" in function.attributes:
        function = function.attributes["__wrapped__"]
    if type(function) is Function:
        module, given = function.module, function.node.args
        frame = Frame(module, function.code, module.variables, function.parent, vm.frame)
        for parameter in (*given.posonlyargs, *given.args, *given.kwonlyargs):
            if parameter.annotation is not None:
                found[parameter.arg] = _form(vm, parameter.annotation, frame)
    return found


def _form(vm: Machine, node: ast.expr, frame: Frame) -> tuple[Value, list[Value]]:
    vm.spend()
    match node:
        case ast.Constant(value=None):
            return "None", []
        case ast.Constant(value=value) if value is ...:
            return "...", []
        case ast.BinOp(left, ast.BitOr(), right):
            return _union([_form(vm, left, frame), _form(vm, right, frame)])
        case ast.Subscript(ast.Name(id=name) | ast.Attribute(attr=name), inner) if name in _FORMS:
            parts = inner.elts if type(inner) is ast.Tuple else [inner]
            if name == "Literal":
                return name, [vm.evaluate(each, frame) for each in parts]
            if name == "Annotated":
                notes = (vm.evaluate(each, frame) for each in parts[1:])
                return name, [_form(vm, parts[0], frame), *notes]
            forms = [_form(vm, each, frame) for each in parts]
            if _FORMS[name] == "union":
                return _union([*forms, ("None", [])] if name == "Optional" else forms)
            return _FORMS[name], list(forms)
        case ast.Name() | ast.Attribute():
            handlers, vm.handlers = vm.handlers, []  # it may be imported only for type checkers
            cls, vm.handlers = vm.evaluate(node, frame), handlers
            return cls if type(cls) is Class else None, []
    return None, []


def _union(forms: list[tuple[Value, list[Value]]]) -> tuple[Value, list[Value]]:
    return "union", [part for each in forms for part in (each[1] if each[0] == "union" else [each])]


@native("native.annotations.is_read")
def _is_read(vm: Machine, cls: Value) -> bool:
    """Whether a class and all its bases are known."""
    return type(cls) is Class and all(each.stands_for is None for each in cls.mro)
