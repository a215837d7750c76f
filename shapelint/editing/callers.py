"""Who else relies on a layer that an edit changes: its other callers."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Sequence

from shapelint.frameworks.arrays.modules import is_module
from shapelint.frameworks.settings.keys import key_of
from shapelint.frameworks.torch.modules import descendants
from shapelint.inference import Step
from shapelint.python.values import Frame, Function, Instance, Method, Value, gap_in
from shapelint.symbolic import Source, symbols_of
from shapelint.tracing.unknown import Unknown

from .proposals import Refusal
from .reach import Reach, arguments_of
from .syntax import Tree, position
from .trial import Checked

# What is done with a model, or to it, without giving it an input.
_RUNS_NO_LAYER = frozenset(
    {"train", "eval", "to", "cuda", "cpu", "half", "float", "double", "apply", "zero_grad"}
    | {"parameters", "named_parameters", "modules", "named_modules", "children", "state_dict"}
    | {"requires_grad_", "compile", "summary", "save", "save_weights", "print", "isinstance"}
)


class Users:
    """Of the layers whose `steps` an edit changes, in the traces of the edited text."""

    def __init__(self, reach: Reach, name: str, steps: Sequence[Step]) -> None:
        self._reach, self.name = reach, name
        made = [each for each in map(arguments_of, steps) if each is not None]
        self._sites = {position(each.frame.code, each.call) for each in made}
        self._makers = [each for each in reach.calls if self._is_site(each.frame, each.node)]
        self._steps = [
            (step, own)
            for step in reach.steps
            if (own := arguments_of(step)) is not None and self._is_site(own.frame, own.call)
        ]
        # The layers, and the modules whose methods made or applied them.
        self._modules = {id(each.result) for each in self._makers}
        for _, own in self._steps:
            self._modules.update(map(id, _receivers(own.frame)))

    def _is_site(self, frame: Frame, call: ast.expr | ast.stmt | ast.arg) -> bool:
        return position(frame.code, call) in self._sites

    def holds(self, modules: Sequence[Instance]) -> bool:
        """A Keras model does not hold its layers as attributes, so any may."""
        return any(
            id(each) in self._modules
            or gap_in(each.attributes) is not None
            or any("__is_keras__" in cls.attributes for cls in each.cls.mro)
            for each in modules
        )

    def is_holder(self, value: Value) -> bool:
        return is_module(value) and self.holds([each for _, each in descendants(value)])

    def is_checked_by(self, trace: Checked) -> bool:
        checked = {id(step) for step, _ in self._steps if _is_checked(step)}
        return any(id(step) in checked for _, each in trace.models for step in each.steps)

    def refuse_unmade(self) -> list[str]:
        """Raises `Refusal` if the edited code also makes a layer that no trace has checked.

        Gives the names of the classes and functions that make it.
        """
        checked = {id(own.frame) for step, own in self._steps if _is_checked(step)}
        seen = {_route(each.frame) for each in self._makers if id(each.frame) in checked}
        for called in (each for each in self._makers if _route(each.frame) not in seen):
            frame = called.frame
            while frame.caller is not None and frame.caller.function is not None:
                frame = frame.caller
            code, node = (frame.caller or frame).code, frame.call or called.node
            if not isinstance(node, ast.ClassDef):  # where we made it ourselves, with symbols
                raise self.refusal(Tree(code).place(node), "is also made")
        names = [
            scope.name
            for tree, node in self._reach.edited()
            for scope in [*tree.scopes(node)][-1:]
            if not isinstance(scope, ast.Lambda)
        ]
        edited, own = {tree for tree, _ in self._reach.edited()}, set(names)
        for name in names:  # it grows by whatever is made of them
            for tree, node in self._reach.reads(name):
                if tree not in edited and tree.defines(name) and name in own:
                    continue
                parent, scopes = tree.parents[node], [*tree.scopes(node)][-1:]
                is_call = isinstance(parent, ast.Call) and parent.func is node
                if isinstance(parent, ast.Call) and is_call and not self._reach.runs(tree, parent):
                    raise self.refusal(tree.place(node), "is also made")
                if is_call or isinstance(parent, ast.ClassDef):
                    names += {s.name for s in scopes if isinstance(s, ast.ClassDef)} - {*names}
        return names

    def refuse_unchecked_input(self) -> None:
        """Raises `Refusal` if the layer may also be called with an input that no trace has seen."""
        for step, _ in self._steps:
            if not _is_checked(step) and (span := step.node.origin.call):
                raise self.refusal(f"{span.file}:{span.line}", "also gets an unknown input")
        for called in self._reach.calls:
            # A library that changes nothing may still call back, as a thread or a timer does.
            callee, may_call = called.callee, not called.given.isdisjoint([Function, Method])
            is_unread = type(callee) is Unknown and (may_call or not callee.is_harmless)
            if is_unread and self.holds(called.modules):
                raise self.refusal(Tree(called.frame.code).place(called.node), "is handed on")
        for tree, call, node in self.unrun_uses():
            method = tree.parents[node]
            if call.func is node or (call.func is method and key_of(method) not in _RUNS_NO_LAYER):
                raise self.refusal(tree.place(call), "is also called")
            if call.func is not method and key_of(call.func) not in _RUNS_NO_LAYER:
                raise self.refusal(tree.place(call), "is handed on")

    def unrun_uses(self) -> Iterator[tuple[Tree, ast.Call, ast.expr]]:
        """The calls that no trace made, with the callee, receiver or argument that may hold it."""
        seen = [(each.frame.code, each.node, each.value) for each in self._reach.observations]
        seen += [(each.frame.code, each.node.func, each.callee) for each in self._reach.calls]
        held = {position(code, node): key_of(node) for code, node, v in seen if self.is_holder(v)}
        for key in sorted({*held.values()} - {""}):
            for tree, node in self._reach.reads(key):
                call = tree.parents[node]
                if isinstance(call, ast.Attribute | ast.keyword):
                    call = tree.parents[call]
                if isinstance(call, ast.Call) and not self._reach.runs(tree, call):
                    # Another class that sets `self.fc` itself means its own.
                    cls = tree.class_around(node)
                    own = [e for e in tree.writes(key) if cls and tree.class_around(e) is cls]
                    if not own or any(position(tree.code, each) in held for each in own):
                        yield tree, call, node

    def refusal(self, place: str, how: str) -> Refusal:
        return Refusal(
            f"{self.name} {how} at {place}, which was not checked; "
            "make the change yourself if it suits that too"
        )


def _is_checked(step: Step) -> bool:
    """An input of whatever sizes shows nothing of what its caller needs."""
    shape = step.input_shape()
    sources = {each.source for size in (shape or ())[1:] for each in symbols_of(size)}
    return step.is_checked and not step.hazard and shape is not None and sources <= {Source.INPUT}


def _route(frame: Frame | None) -> tuple[object, ...]:
    """The calls that led to a frame. A loop or a second trace takes the same ones again."""
    route = []
    while frame is not None and frame.caller is not None and frame.call is not None:
        route.append(position(frame.caller.code, frame.call))
        frame = frame.caller
    return tuple(route)


def _receivers(frame: Frame | None) -> Iterator[Instance]:
    while frame is not None:
        yield from filter(is_module, frame.arguments[:1])
        frame = frame.caller
