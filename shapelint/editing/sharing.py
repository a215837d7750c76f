"""Following an edited value forward, by name, to all that reads it."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable, Iterator
from typing import TypeAlias

from shapelint.frameworks.settings.keys import key_of, options_of
from shapelint.inference.facts import Reshapes
from shapelint.python.calls import signature_of
from shapelint.python.code import Owner
from shapelint.python.values import Class, Function, Method, Value
from shapelint.source import Span
from shapelint.tracing.unknown import Unknown

from .document import Document
from .proposals import Refusal
from .reach import Reach, arguments_of
from .syntax import Position, Scope, Tree, position

_Read: TypeAlias = tuple[Tree, ast.expr]

# What holds a value, or computes another from it, and does nothing else.
_CARRIERS = (ast.BinOp, ast.UnaryOp, ast.Tuple, ast.List, ast.Starred, ast.ListComp, ast.BoolOp)
_PURE = frozenset(
    {"ceil", "enumerate", "floor", "int", "list", "prod", "reversed", "sum", "tuple", "zip"}
)
_KEY = re.compile(r"""([\w-]+)["']?\s*[:=][^:=]*$""")


def refuse_shared(reach: Reach, keys: Iterable[str], is_size: bool) -> None:
    """Raises `Refusal` if a value has another reader than the sizes that the trial has judged.

    `keys` are the settings of data files that the edits change. A size is never 0, so
    whether it is true stays as it was.
    """
    flow, judged = _Flow(reach), set(_judged(reach))
    starts = [[*flow.ends(*each, is_size)] for each in reach.edited()]
    for key in keys:
        starts.append([end for read in flow.setting(key) for end in flow.ends(*read, is_size)])
        for each in (each for each in reach.calls if key in each.keywords):
            if type(each.callee) is Unknown and not each.callee.is_harmless:
                raise Refusal(f"{key} also goes to code that is not read")
    # A value's only use is the one that failed, since the edit has cured that.
    for tree, node in (end for ends in starts if len(ends) > 1 for end in ends):
        if position(tree.code, node) not in judged:
            raise Refusal(f"the value is also used at {tree.place(node)}, which was not checked")


def changed_keys(document: Document, span: Span, reached_as: Iterable[str]) -> set[str]:
    """The settings that an edit of a data file changes. Raises `Refusal` if it is repeated."""
    lead = document.lines()[span.line - 1][: span.column - 1]
    keys = {*reached_as, *_KEY.findall(lead)}
    repeats = [rf"\*{re.escape(anchor)}(?![\w-])" for anchor in re.findall(r"&([\w-]+)", lead)]
    is_aliased = any(len(re.findall(each, document.text)) > 1 for each in repeats)
    if is_aliased or any(re.search(rf"\$\{{[\w.]*\b{re.escape(k)}}}", document.text) for k in keys):
        raise Refusal(f"other settings of {document.path} repeat the value")
    return keys


def _judged(reach: Reach) -> Iterator[Position]:
    """The arguments that are a width, a window or the target of a reshape in some trace."""
    for step in reach.steps:
        if arguments := arguments_of(step):
            nodes = [*arguments.nodes.values()]
            if isinstance(step.fact, Reshapes) and isinstance(arguments.call, ast.Call):
                nodes += arguments.call.args
            inner = (n for each in nodes for n in ast.walk(each) if isinstance(n, ast.expr))
            yield from (position(arguments.frame.code, each) for each in inner)


class _Flow:
    """A wrong guess about a name finds too many readers, and never too few."""

    def __init__(self, reach: Reach) -> None:
        self._reach = reach
        self._seen: set[tuple[ast.AST, bool]] = set()

    def ends(self, tree: Tree, node: ast.expr, is_size: bool) -> Iterator[_Read]:
        """Where the value of `node` is put to use, after all the names that pass it on."""
        if {(node, is_size), (node, False)} & self._seen:
            return
        self._seen.add((node, is_size))
        match parent := tree.parents[node]:
            case ast.Compare(_, [ast.Is() | ast.IsNot()], [ast.Constant(None)]):
                return
            case ast.If(test) | ast.IfExp(test) | ast.Assert(test) if is_size and node is test:
                return
            case ast.BinOp(op=sign) | ast.AugAssign(op=sign):
                is_size &= isinstance(sign, ast.Mult)
            case ast.Call():
                is_size &= key_of(parent.func) not in _PURE
        onward = self._onward(tree, node)
        if onward is None:
            yield tree, node
        for each in onward or ():
            yield from self.ends(*each, is_size)

    def _onward(self, tree: Tree, node: ast.expr) -> Iterable[_Read] | None:
        match parent := tree.parents[node]:
            case ast.Tuple(items) if isinstance(statement := tree.parents[parent], ast.Assign):
                rows = [getattr(each, "elts", ()) for each in statement.targets]
                if all(len(row) == len(items) for row in rows):
                    return self._bound(tree, [row[items.index(node)] for row in rows])
                return [(tree, parent)]
            case ast.Assign(targets):
                return self._bound(tree, targets)
            case ast.AnnAssign(target) | ast.AugAssign(target) | ast.NamedExpr(target):
                return self._bound(tree, [target])
            case ast.For(target) | ast.comprehension(target) if node is parent.iter:
                return self._bound(tree, [target])
            case ast.Subscript(value) if node is value:
                return [(tree, parent)]
            case ast.IfExp(test) if node is not test:
                return [(tree, parent)]
            case ast.Dict(keys, values) if node in values:
                key = keys[values.index(node)]
                is_named = isinstance(key, ast.Constant) and isinstance(key.value, str)
                return self.setting(str(ast.literal_eval(key))) if key and is_named else None
            case ast.arguments():
                return self._defaulted(tree, parent, node)
            case ast.keyword() if isinstance(call := tree.parents[parent], ast.Call):
                return self._passed(tree, call, node, parent.arg)
            case ast.Call(func) if node is not func:
                return self._passed(tree, parent, node, None)
        return [(tree, parent)] if isinstance(parent, _CARRIERS) else None

    def _bound(self, tree: Tree, targets: Iterable[ast.expr]) -> list[_Read] | None:
        found: list[_Read] = []
        for target in targets:
            if isinstance(target, ast.Tuple | ast.List):
                more = self._bound(tree, target.elts)
            elif not (key := key_of(target)):
                more = None
            elif not isinstance(target, ast.Name):
                more = list(self._attribute(tree, target, key))
            elif owner := tree.owner(key, target):
                more = _variable(tree, owner, key)
            elif isinstance(next(tree.scopes(target), None), ast.ClassDef):
                more = list(self.setting(key))
            else:
                more = list(self._global(key))
            if more is None:
                return None
            found += more
        return found

    def _global(self, name: str) -> Iterator[_Read]:
        for tree in self._reach.trees:
            aliases = (each for each in tree.parents if isinstance(each, ast.alias))
            for key in {name, *(each.asname or name for each in aliases if each.name == name)}:
                for node in tree.reads(key):
                    if not isinstance(node, ast.Name) or tree.owner(key, node) is None:
                        yield tree, node

    def _attribute(self, home: Tree, target: ast.expr, key: str) -> Iterator[_Read]:
        """Another class that sets `self.width` itself reads its own."""
        own = home.class_around(target)
        for tree, node in self._reach.reads(key):
            cls = tree.class_around(node)
            has_one = cls and any(tree.class_around(each) is cls for each in tree.writes(key))
            if not isinstance(node, ast.Name) and (cls is own or not (own and has_one)):
                yield tree, node

    def setting(self, key: str) -> Iterator[_Read]:
        """An entry of a table, which `**table` may make a parameter."""
        is_spread = any(
            key in each.keywords and key not in (k.arg for k in each.node.keywords)
            for each in self._reach.calls
        )
        reads = self._reach.reads(key)
        return (each for each in reads if is_spread or not isinstance(each[1], ast.Name))

    def _defaulted(self, tree: Tree, given: ast.arguments, node: ast.expr) -> list[_Read] | None:
        pairs = [
            *zip(reversed([*given.posonlyargs, *given.args]), given.defaults[::-1], strict=False),
            *zip(given.kwonlyargs, given.kw_defaults, strict=True),
        ]
        name = next(parameter.arg for parameter, default in pairs if default is node)
        return _variable(tree, next(tree.scopes(given)), name)

    def _passed(
        self, tree: Tree, call: ast.Call, node: ast.expr, keyword: str | None
    ) -> list[_Read] | None:
        if names := [name for name, default in options_of(call) if default is node]:
            return [read for name in names for read in self._reach.reads(name)]
        if key_of(call.func) in _PURE:
            return [(tree, call)]
        found: list[_Read] = []
        for callee in {id(e.callee): e.callee for e in self._reach.runs(tree, call)}.values():
            function = _function_of(callee)
            if function is not None and function.code.owner is Owner.USER:
                more = self._parameter(function, callee, call, node, keyword)
            elif keyword and (key_of(call.func) == "dict" or _is_record(callee)):
                more = list(self.setting(keyword))
            else:
                more = None
            if more is None:
                return None
            found += more
        return found or None

    def _parameter(
        self, function: Function, callee: Value, call: ast.Call, node: ast.expr, keyword: str | None
    ) -> list[_Read] | None:
        signature, where = signature_of(function), position(function.code, function.node)
        positional = signature.positional[type(callee) is not Function :]
        if keyword is not None:
            names = [keyword] if keyword in signature.names else []
        elif node not in call.args or any(isinstance(each, ast.Starred) for each in call.args):
            names = list(signature.names[type(callee) is not Function :])
        else:
            names = list(positional[call.args.index(node) :][:1])
        for tree in (each for each in self._reach.trees if names and each.path == where[0]):
            scopes = (each for each in tree.parents if isinstance(each, ast.FunctionDef))
            for scope in (each for each in scopes if position(tree.code, each) == where):
                return [read for name in names for read in _variable(tree, scope, name)]
        return None


def _variable(tree: Tree, scope: Scope, name: str) -> list[_Read]:
    reads = (each for each in tree.reads(name) if isinstance(each, ast.Name))
    return [(tree, each) for each in reads if tree.owner(name, each) is scope]


def _function_of(callee: Value) -> Function | None:
    if type(callee) is Class:
        callee = next(c.attributes["__init__"] for c in callee.mro if "__init__" in c.attributes)
    function = callee.function if type(callee) is Method else callee
    return function if type(function) is Function else None


def _is_record(callee: Value) -> bool:
    return type(callee) is Class and "__dataclass_fields__" in callee.attributes
