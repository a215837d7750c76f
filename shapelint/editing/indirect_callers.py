"""Files that may make an edited layer without calling its class by name, as a registry does."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator, Sequence

from shapelint.frameworks.settings.keys import key_of
from shapelint.python.workspace import real_path
from shapelint.tracing.recorder import Array
from shapelint.tracing.unknown import Unknown

from .callers import Users
from .project_files import IMPORTS_BY_NAME, ProjectFiles, shown_path
from .reach import Reach
from .syntax import Tree
from .trial import Checked


def refuse_indirect(
    reach: Reach, users: Users, makers: Sequence[str], project: ProjectFiles
) -> None:
    """Raises `Refusal` if there is one. `makers` name the classes and functions around the edit."""
    for place in _places(reach, users, makers, project) if makers else ():
        raise users.refusal(place, "may also be made")


def _places(
    reach: Reach, users: Users, makers: Sequence[str], project: ProjectFiles
) -> Iterator[str]:
    checked = [each for each in reach.traces if users.is_checked_by(each)]
    known = {f for each in checked for f in (real_path(each.target.path), *each.workspace.files)}
    homes = (tree.path for tree in reach.trees if any(map(tree.defines, makers)))
    modules = sorted({path.parent.name if path.stem == "__init__" else path.stem for path in homes})
    for tree in (each for each in reach.trees if each.path not in known):
        yield from map(tree.place, _taken_as_values(tree, makers, modules))
    for tree, call in reach.calls_of(*IMPORTS_BY_NAME):
        texts = (each.value for each in ast.walk(call) if isinstance(each, ast.Constant))
        words = {word for each in texts for word in re.findall(r"\w+", str(each))}
        if tree.path not in known and not words.isdisjoint(modules):
            yield tree.place(call)
    for module, name in ((module, name) for module in modules for name in makers):
        yield from (shown_path(f) for f in project.settings_naming(module, name) if f not in known)
    for trace in (each for each in reach.traces if each not in checked):
        yield from _unknown_models(trace)


def _taken_as_values(
    tree: Tree, makers: Sequence[str], modules: Sequence[str]
) -> Iterator[ast.expr]:
    """A class that is stored or passed on, and a module whose members are looked up by text."""
    for node in (each for name in makers if not tree.defines(name) for each in tree.reads(name)):
        match tree.parents[node]:
            case ast.Call(func) if func is node or key_of(func) in ("isinstance", "issubclass"):
                pass
            case ast.ClassDef() | ast.arg() | ast.FunctionDef() | ast.AnnAssign():
                pass
            case _:
                yield node
    aliases = (each for each in tree.parents if isinstance(each, ast.alias))
    imported = (each for each in aliases if each.name.rpartition(".")[2] in modules)
    for name in (each.asname or each.name.rpartition(".")[2] for each in imported):
        for node in tree.reads(name):
            match tree.parents[node]:
                case ast.Call(ast.Name("getattr" | "vars")) | ast.Attribute(_, "__dict__"):
                    yield node


def _unknown_models(trace: Checked) -> Iterator[str]:
    """Where a script gives a tensor to something that it made or looked up out of our sight."""
    for called in (each for watcher in trace.workspace.watchers for each in watcher.calls):
        callee = called.callee
        is_made = type(callee) is Unknown and not callee.is_harmless and not callee.name
        if is_made and Array in called.given and not isinstance(called.node.func, ast.Attribute):
            yield Tree(called.frame.code).place(called.node)
