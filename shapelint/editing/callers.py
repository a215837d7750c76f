"""Who else relies on a layer that an edit changes: its other callers, and stored weights."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Sequence

from shapelint.frameworks.arrays.modules import is_module
from shapelint.frameworks.torch.modules import descendants
from shapelint.inference import Step
from shapelint.loaders.python.watching import LOADS_WEIGHTS, Called
from shapelint.python.values import Frame, Instance, Method, Value, gap_in
from shapelint.tracing.unknown import Unknown

from .proposals import Refusal
from .reach import Reach, arguments_of
from .syntax import Tree, key_of, position


class Users:
    """Of the layers whose `steps` an edit changes, in the traces of the edited text."""

    def __init__(self, reach: Reach, steps: Sequence[Step]) -> None:
        self._reach, self._name = reach, steps[0].name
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

    def _holds(self, modules: Sequence[Instance]) -> bool:
        """A Keras model does not hold its layers as attributes, so any may."""
        return any(
            id(each) in self._modules
            or gap_in(each.attributes) is not None
            or any("__is_keras__" in cls.attributes for cls in each.cls.mro)
            for each in modules
        )

    def _is_holder(self, value: Value) -> bool:
        return is_module(value) and self._holds([each for _, each in descendants(value)])

    def refuse_stored(self) -> None:
        """Raises `Refusal` if the layer may get weights from a checkpoint, in any launch."""
        for tree, call in self._calls_of(*LOADS_WEIGHTS):
            runs = self._reach.runs(tree, call)
            if any(map(self._may_load, runs)) if runs else self._may_be_model(call.func):
                raise Refusal(
                    f"the weights of {self._name} are loaded at {tree.place(call)}, and would "
                    "no longer fit; give the model the input that it was trained on"
                )

    def _may_load(self, called: Called) -> bool:
        callee = called.callee
        if type(callee) is Method and is_module(callee.receiver):
            return self._holds(called.modules)
        is_torch = key_of(called.node.func) == "load_state_dict"  # which optimisers have too
        return not is_torch or (type(callee) is Unknown and not callee.is_harmless)

    def _may_be_model(self, method: ast.expr) -> bool:
        """For a call that no trace made, the name of its receiver has to tell."""
        if key_of(method) != "load_state_dict" or not isinstance(method, ast.Attribute):
            return True
        key = key_of(method.value)
        values = [each.value for each in self._reach.sightings if key_of(each.node) == key]
        return not (key and values) or any(
            not each.is_harmless if type(each) is Unknown else self._is_holder(each)
            for each in values
        )

    def refuse_unmade(self) -> None:
        """Raises `Refusal` if the edited code also makes a layer that no trace has checked."""
        checked = {id(own.frame) for step, own in self._steps if _is_checked(step)}
        seen = {_route(each.frame) for each in self._makers if id(each.frame) in checked}
        for called in (each for each in self._makers if _route(each.frame) not in seen):
            frame = called.frame
            while frame.caller is not None and frame.caller.function is not None:
                frame = frame.caller
            code, node = (frame.caller or frame).code, frame.call or called.node
            raise self._refusal(Tree(code).place(node), "is also made")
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
                    raise self._refusal(tree.place(node), "is also made")
                if is_call or isinstance(parent, ast.ClassDef):
                    names += {s.name for s in scopes if isinstance(s, ast.ClassDef)} - {*names}

    def refuse_unchecked_input(self) -> None:
        """Raises `Refusal` if the layer may also be called with an input that no trace has seen."""
        for step, _ in self._steps:
            if not _is_checked(step) and (span := step.node.origin.call):
                raise self._refusal(f"{span.file}:{span.line}", "also gets an unknown input")
        for called in self._reach.calls:
            if type(called.callee) is Unknown and self._holds(called.modules):
                raise self._refusal(Tree(called.frame.code).place(called.node), "is handed on")
        seen = [(each.node, each.value) for each in self._reach.sightings]
        seen += [(each.node.func, each.callee) for each in self._reach.calls]
        models = {key_of(node) for node, value in seen if self._is_holder(value)}
        for tree, call in self._calls_of(*sorted(models - {""})):
            is_outer = isinstance(call.func, ast.Name)
            if is_outer and not self._reach.runs(tree, call):
                raise self._refusal(tree.place(call), "is also called")

    def _calls_of(self, *names: str) -> Iterator[tuple[Tree, ast.Call]]:
        for tree, node in (each for name in names for each in self._reach.reads(name)):
            if isinstance(call := tree.parents[node], ast.Call) and call.func is node:
                yield tree, call

    def _refusal(self, place: str, how: str) -> Refusal:
        return Refusal(
            f"{self._name} {how} at {place}, which was not checked; "
            "make the change yourself if it suits that too"
        )


def _is_checked(step: Step) -> bool:
    return step.is_checked and not step.hazard and step.input_shape() is not None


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
