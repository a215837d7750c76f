"""Calling functions, classes and whatever is not known."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from shapelint.symbolic import TooComplex
from shapelint.tracing.recorder import Array, Refused
from shapelint.tracing.tracer import arrays_in
from shapelint.tracing.unknown import Kind, Undecided, Unknown

from . import forks
from .alternatives import on_each, perhaps
from .attributes import bind, class_of, lookup, special
from .callbacks import may_call
from .code import Owner
from .history import is_layer
from .iteration import stream
from .joins import Join, forget
from .machine import FUNCTION_STEPS, MAX_DEPTH, MAX_RECURSIVE_CALLS, Machine, exception
from .values import (
    MISSING,
    OBJECT,
    OTHERS,
    SHAPE_ERROR,
    Builtin,
    Class,
    Found,
    Frame,
    Function,
    Gap,
    Instance,
    Jump,
    Keywords,
    Method,
    Module,
    Thrown,
    Value,
    Variables,
    WouldRaise,
    Wrapped,
    gap_in,
    plain,
)
from .writes import note_writes

_SHALLOW_RECURSION, _SHALLOW_TREE = 6, 24
_FEW_CALLS = 500


class Signature(NamedTuple):
    positional: tuple[str, ...]
    by_keyword: frozenset[str]
    names: tuple[str, ...]  # all but the two below
    rest: str | None
    more_keywords: str | None
    is_generator: bool


def signature_of(function: Function) -> Signature:
    node = function.node
    found: Signature | None = node.__dict__.get("signature")
    if found is None:
        a = node.args
        positional = tuple(each.arg for each in (*a.posonlyargs, *a.args))
        only_named = tuple(each.arg for each in a.kwonlyargs)
        lines = function.code.lines[node.lineno - 1 : node.end_lineno]
        found = node.__dict__["signature"] = Signature(
            positional,
            frozenset(positional[len(a.posonlyargs) :] + only_named),
            positional + only_named,
            a.vararg.arg if a.vararg else None,
            a.kwarg.arg if a.kwarg else None,
            any("yield" in line for line in lines) and any(map(yields, ast.iter_child_nodes(node))),
        )
    return found


def yields(node: ast.AST) -> bool:
    found: bool | None = node.__dict__.get("yields")
    if found is None:
        is_scope = isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda)
        found = node.__dict__["yields"] = isinstance(node, ast.Yield | ast.YieldFrom) or (
            not is_scope and any(map(yields, ast.iter_child_nodes(node)))
        )
    return found


def call(vm: Machine, callee: Value, args: Sequence[Value], kwargs: Keywords) -> Value:
    if type(callee) is Method:
        args, callee = [callee.receiver, *args], callee.function
    if type(callee) is Function:
        return _call_function(vm, callee, args, kwargs)
    if type(callee) is Builtin:
        return _call_builtin(vm, callee, args, kwargs)
    match callee:
        case Unknown(stand_in=Builtin() as method):
            return _call_builtin(vm, method, args, kwargs)
        case Unknown():
            found = on_each(vm, callee, lambda option: call(vm, option, args, kwargs))
            return call_unknown(vm, callee, args, kwargs) if found is MISSING else found
        case Class(meta=None):
            return instantiate(vm, callee, args, kwargs)
        case Method():
            return call(vm, callee, args, kwargs)
        case Wrapped(function):
            return call(vm, function, args, kwargs)
        case Module(is_modelled=True):  # under an alias, any name may be a submodule
            return call_unknown(vm, vm.harmless(callee.name), args, kwargs)
    if (own := special(vm, callee, "__call__")) is MISSING:
        own = vm.fail("TypeError", f"a value of type {class_of(vm, callee).name} cannot be called")
    return call(vm, own, args, kwargs)


def call_unknown(vm: Machine, callee: Unknown, args: Sequence[Value], kwargs: Keywords) -> Value:
    vm.unknown_calls += 1
    result, given = callee.derived(), [*args, *kwargs.values()]
    if callee.name and result.cause.place is None:
        result.cause.place = vm.place()
    # What a missing library or file would have made is called on a tensor, so it is a model.
    is_model = not callee.name and callee.cause.remedy and Array in map(type, given)
    if is_model and callee.cause.array is None:
        vm.tracer.lost(callee.cause)
    for each in arrays_in(given) if callee.name.endswith("_") else ():
        each.storage.is_written = True  # by such a name, a library works in place
    if type(out := kwargs.get("out")) is Array and out.kind.startswith("torch."):
        out.name, out.sizes = vm.tracer.lost(result.cause, out).name, None  # torch resizes it
    note_writes(vm, callee, given)
    if not callee.is_harmless:
        forget(vm, [*given, callee.cause.holder], result)
    may_call(vm, given)
    return result


def _call_builtin(vm: Machine, callee: Builtin, args: Sequence[Value], kwargs: Keywords) -> Value:
    try:
        if args and type(last := args[-1]) is Gap:
            if callee.name == "zip" and (columns := _columns(args)) is not None:
                return stream(vm, map(vm.fresh, columns))
            raise Undecided(last.why.cause)
        if kwargs and (why := gap_in(kwargs)) is not None:
            raise Undecided(why.cause)
        return callee.run(vm, *args, **kwargs)
    except Undecided as error:
        return vm.undecided(error)
    except Refused as error:
        if vm.open_conditions or vm.is_caught(SHAPE_ERROR):
            raise Thrown(exception(SHAPE_ERROR, str(error))) from None
        return Unknown(vm.tracer.after_error, None, True)
    except (TooComplex, RecursionError):
        return vm.give_up(Kind.BUDGET, "a value is too involved to follow")
    except WouldRaise as error:
        return vm.fail("TypeError", str(error))
    except Thrown:
        raise
    except Exception as error:
        return Unknown(vm.own_error(callee.name, error))


def _columns(rows: Sequence[Value]) -> list[Value] | None:
    """Of `zip(*rows)`, for any number of rows of one length."""
    *known, gap = rows
    assert type(gap) is Gap
    found = [plain(each) for each in (*known, gap.item)]
    table = [each for each in found if isinstance(each, tuple | list) and gap_in(each) is None]
    if len(table) < len(found) or len({*map(len, table)}) > 1:
        return None
    return [[*cells[:-1], Gap(gap.why, cells[-1])] for cells in zip(*table, strict=True)]


def _call_function(
    vm: Machine, function: Function, args: Sequence[Value], kwargs: Keywords
) -> Value:
    node, signature = function.node, signature_of(function)
    variables = _bound(vm, function, signature, args, kwargs)
    if isinstance(variables, Unknown):
        return call_unknown(vm, variables, args, kwargs)
    if vm.journals:
        vm.fresh(variables)
    if vm.functions_run is not None:
        vm.functions_run.add(function)
    caller = vm.frame
    frame = Frame(function.module, function.code, variables, function.parent, caller, function)
    frame.arguments = args
    if signature.is_generator and isinstance(node, ast.FunctionDef):
        return stream(vm, _resumed(vm, frame, vm.generate(node.body, frame)))
    nesting = vm.running.get(node, 0)
    # Methods call themselves down a tree of modules, which ends.
    if nesting > _SHALLOW_RECURSION and not (nesting <= _SHALLOW_TREE and _descends(frame)):
        vm.recursive_calls += 1
        nesting = nesting if vm.recursive_calls <= MAX_RECURSIVE_CALLS else MAX_DEPTH
    if nesting > 1 and _recurses_blindly(frame):
        return call_unknown(vm, next(a for a in args if type(a) is Unknown).derived(), args, kwargs)
    if vm.depth >= MAX_DEPTH or nesting >= MAX_DEPTH:
        vm.recursive_calls += MAX_RECURSIVE_CALLS // 10
        vm.spend(MAX_DEPTH)
        return call_unknown(
            vm, vm.give_up(Kind.BUDGET, f"{function.name} recurses too deeply"), args, kwargs
        )
    # Functions that each call the next twice take for ever, without a loop or a recursion.
    start, (calls, cost) = vm.steps, vm.costs.get(node, (0, 0))
    if calls > _FEW_CALLS and cost > FUNCTION_STEPS:
        why = vm.give_up(Kind.BUDGET, f"the calls of {function.name} take too long to follow")
        return call_unknown(vm, why, args, kwargs)
    vm.frame, vm.running[node] = frame, nesting + 1
    vm.depth += 1
    vm.steps += 2
    try:
        if isinstance(node, ast.Lambda):
            return vm.evaluate(node.body, frame)
        given = dict(variables) if function.code.mentions(vm.claims_marker) else None
        try:
            signal = vm.execute(node.body, frame)
        except Thrown as thrown:
            signal = forks.survivor(vm, frame, Jump.RETURN, 0, thrown)
        if frame.exits:
            signal = forks.rejoin(vm, frame, Jump.RETURN, 0, signal)
        if given is not None:
            vm.returned(frame, given, None if signal is None else signal.value)
        return None if signal is None else signal.value
    finally:
        if frame.exits:
            forks.abandon(vm, frame)
        if function.code.owner is Owner.USER:
            vm.costs[node] = vm.costs.get(node, (0, 0))[0] + 1, cost + vm.steps - start
        vm.frame, vm.running[node] = caller, nesting
        vm.depth -= 1


def _descends(frame: Frame) -> bool:
    """Whether a method has another receiver than in the call of it that is under way."""
    first, caller = frame.arguments[0] if frame.arguments else None, frame.caller
    while caller is not None and caller.function is not frame.function:
        caller = caller.caller
    is_same = caller is not None and bool(caller.arguments) and caller.arguments[0] is first
    return type(first) in (Instance, Array) and not is_same


def _recurses_blindly(frame: Frame) -> bool:
    """On a value that is not known no test ends a recursion, and each level forks it again."""
    if frame.code.owner is Owner.POLYFILL or Unknown not in map(type, frame.arguments):
        return False
    first, caller, count = frame.arguments[0], frame.caller, 0
    while caller is not None:
        if caller.function is frame.function and Unknown in map(type, caller.arguments):
            count += caller.parent is frame.parent and (
                type(first) is not Instance or caller.arguments[0] is first
            )
        caller = caller.caller
    return count > 1


def _resumed(vm: Machine, frame: Frame, items: Iterator[Value]) -> Iterator[Value]:
    """Run a generator's body with its own frame on top, whoever asks for the next item."""
    while True:
        frame.caller, vm.frame = vm.frame, frame
        vm.depth += 1
        try:
            if vm.depth >= MAX_DEPTH:
                raise Undecided("generators are nested too deeply", kind=Kind.BUDGET)
            item = next(items, MISSING)
        finally:
            vm.frame = frame.caller
            vm.depth -= 1
        if item is MISSING:
            return
        yield item


def _bound(
    vm: Machine, function: Function, signature: Signature, args: Sequence[Value], kwargs: Keywords
) -> Variables | Unknown:
    positional, by_keyword, names, rest, more_keywords = signature[:5]
    gap = last if args and type(last := args[-1]) is Gap else None
    if gap is not None:
        args = args[:-1]
    variables = Variables(zip(positional, args, strict=False))
    if rest is not None:
        variables[rest] = tuple(args[len(positional) :]) if gap is None else gap.why.derived()
    elif len(args) > len(positional):
        return _not_taken(vm, function, args, "gets too many arguments")
    others: Keywords = {}
    for name, value in kwargs.items():
        if name in by_keyword and name not in variables:
            variables[name] = value
        elif name is OTHERS or (more_keywords is not None and name not in by_keyword):
            others[name] = value
        else:
            return _not_taken(vm, function, args, f"does not take this {name}")
    if more_keywords is not None:
        variables[more_keywords] = vm.fresh(others)
    for name in names[min(len(args), len(positional)) :]:
        if name in variables:
            continue
        why = gap.why if gap is not None and name in positional else gap_in(others)
        passed = MISSING if why is None else perhaps(why, name)
        default = MISSING if type(passed) is Unknown else function.defaults.get(name, MISSING)
        if default is not MISSING:
            default = vm.forced(default)
            if why is not None and passed is not MISSING:
                default = Join(vm, None, why).values(passed, default)
            variables[name] = default
        elif passed is not MISSING:
            variables[name] = passed
        else:
            return vm.fail("TypeError", f"{function.name} lacks its argument {name}")
    return variables


def _not_taken(vm: Machine, function: Function, args: Sequence[Value], words: str) -> Unknown:
    """The real function may well take what its polyfill does not."""
    is_made = function.name == "__init__" and bool(args)
    name = class_of(vm, args[0]).name if is_made else function.name
    if function.code.owner is Owner.POLYFILL:
        why = vm.give_up(Kind.NOT_MODELLED, f"{name} is not modelled for these arguments")
    else:
        why = vm.fail("TypeError", f"{name} {words}")
    if is_made and type(made := args[0]) is Instance:
        made.attributes[OTHERS] = why
    return why


def instantiate(vm: Machine, cls: Class, args: Sequence[Value], kwargs: Keywords) -> Value:
    """`type.__call__`."""
    new = lookup(vm, cls.mro, "__new__")
    if new is MISSING or new is OBJECT.attributes["__new__"]:
        made: Value = new_instance(vm, cls)
    else:
        made = call(vm, bind(vm, new, MISSING, cls), [cls, *args], kwargs)
    if type(made) in (Instance, Class) and cls in class_of(vm, made).mro:
        init = special(vm, made, "__init__")
        if type(init) is not Unknown and init is not MISSING:
            call(vm, init, args, kwargs)
        elif type(made) is Instance and init is not MISSING:
            vm.unknown_calls += 1
            made.attributes[OTHERS] = init.derived()
    return made


def new_instance(vm: Machine, cls: Class, payload: Found = MISSING) -> Instance:
    made = Instance(cls, payload)
    vm.layers_made += is_layer(cls)
    if vm.frame is not None:
        made.made_in = vm.frame, vm.frame.node
    if vm.journals:
        vm.fresh(made.attributes)
    return made
