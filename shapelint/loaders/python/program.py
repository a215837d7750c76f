"""Running a file as Python would, and calling one of its models at a given input."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from itertools import chain
from typing import TypeVar

from shapelint.errors import UsageError
from shapelint.frameworks.arrays.modules import is_module, tensors_in
from shapelint.graph import Framework, Graph, Input
from shapelint.inference import Shape
from shapelint.inference.inputs import resolve_inputs
from shapelint.input_spec import InputSpec, PlainValue, TypedShape
from shapelint.python import forks
from shapelint.python.attributes import find_attribute, lookup
from shapelint.python.calls import signature_of
from shapelint.python.code import Code, Owner, parse
from shapelint.python.imports import bind_stars
from shapelint.python.joins import forget
from shapelint.python.machine import Exhausted, describe
from shapelint.python.values import (
    MISSING,
    Class,
    Found,
    Frame,
    Function,
    Instance,
    Method,
    Module,
    Thrown,
    Value,
)
from shapelint.tracing.extraction import extract
from shapelint.tracing.recorder import Array
from shapelint.tracing.unknown import Kind, Unknown

from . import keras_models
from .nested_inputs import assembled, parameter_of
from .session import Session

_Result = TypeVar("_Result")

MAIN = "__main__"


def name_arguments(cls: Class) -> str:
    return f"name the arguments, as in --model '{cls.name}(...)'"


class Program:
    """One file, and the state that evaluating it has left."""

    def __init__(self, vm: Session, code: Code) -> None:
        self.vm, self.code = vm, code
        self.has_failed = False  # the script's own run meets an error
        self._is_spent = False  # whether the last attempt ran out of steps
        project = vm.project
        project.discretion.note(code.path, code.text)
        is_package = project.file.name == "__init__.py"
        stem = (
            project.package if is_package else f"{project.package}.{project.file.stem}".lstrip(".")
        )
        self.module = Module(stem, code, (str(project.file.parent),) if is_package else ())
        self.module.variables.update(__file__=str(project.file), __doc__=code.docstring)
        vm.importer.modules[stem] = vm.importer.modules[MAIN] = self.module
        bind_stars(vm, self.module)
        self.frame = vm.frame = Frame(self.module, code, self.module.variables, None, None)

    def run(self, is_main: bool) -> None:
        """A notebook goes on after a cell that fails, as its author does."""
        self.module.variables["__name__"] = MAIN if is_main else self.module.name
        for statement in self.code.body:
            ended = self.attempt(partial(self.vm.execute, [statement], self.frame), statement)
            if type(ended) is Unknown and self._is_spent:
                self._skip(statement, ended)
                continue
            if isinstance(statement, ast.FunctionDef | ast.ClassDef) or self.code.cells:
                continue
            if type(ended) is Unknown:
                # Only definitions are still of use, for the models that nothing has called.
                rest = (each for each in self.code.body if each.lineno > statement.lineno)
                self._define_only(list(rest))
                return

    def _skip(self, statement: ast.stmt, why: Unknown) -> None:
        """Make unknown what a statement that was too long to follow may have changed."""
        vm, variables = self.vm, self.module.variables
        with vm.free_of_charge():
            forget(vm, list(variables.values()), why)
        for node in ast.walk(statement):
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                variables[node.id] = why.derived()

    def _define_only(self, statements: list[ast.stmt]) -> None:
        self.vm.open_conditions += 1
        for each in statements:
            if isinstance(each, ast.FunctionDef | ast.ClassDef | ast.Import | ast.ImportFrom):
                self.attempt(partial(self.vm.execute, [each], self.frame), each)
        self.vm.open_conditions -= 1

    def attempt(self, work: Callable[[], _Result], at: ast.stmt | None = None) -> _Result | Unknown:
        """What `work` gives, or why it did not end."""
        vm = self.vm
        self.frame.node = at
        saved, self._is_spent = (vm.open_conditions, len(vm.journals)), False
        try:
            return work()
        except Thrown as thrown:
            if refusal := vm.process.refusal(thrown):
                raise UsageError(refusal) from None
            vm.process.note_end(thrown.place)
            why = vm.give_up(Kind.RAISES, f"the code raises {describe(thrown)}")
            why.cause.place = thrown.place or why.cause.place
            stopped_in = getattr(thrown.place, "frame", None) or self.frame
            is_told = vm.tracer.has_error or (
                type(thrown.value) is Instance and thrown.value.cls.name == "SystemExit"
            )
        except (Exhausted, RecursionError):
            why, is_told = (
                vm.give_up(Kind.BUDGET, "the code takes more steps than the budget allows"),
                False,
            )
            self._is_spent, stopped_in = vm.extend_budget(), vm.exhausted_in or self.frame
        finally:
            forks.abandon(vm, self.frame)
            vm.frame, vm.open_conditions, vm.handlers, vm.depth = self.frame, saved[0], [], 0
            del vm.journals[saved[1] :]
        if vm.tracer.has_error or not is_told:
            vm.history.visits.stop(stopped_in, vm.tracer.after_error if is_told else why.cause)
        if is_told:
            return Unknown(vm.tracer.after_error)
        with vm.free_of_charge():
            vm.tracer.lost(why.cause)
        return why

    def build(self, expression: str) -> Value:
        """The model that `--model` names. Raises `UsageError`."""
        try:
            statements = parse(expression.strip(), "--model").body
        except SyntaxError as error:
            raise UsageError(f"--model {expression} is no Python expression: {error.msg}") from None
        if len(statements) != 1 or not isinstance(statements[0], ast.Expr):
            raise UsageError(f"--model {expression} is no Python expression")
        node, vm = statements[0].value, self.vm
        first = next((each.id for each in ast.walk(node) if isinstance(each, ast.Name)), "")
        if isinstance(node, ast.Name | ast.Call) and not self._has(first):
            names = ", ".join(self.model_classes()) or "no model class"
            raise UsageError(f"the file defines no {first}; it has {names}")
        frame = Frame(
            self.module,
            Code("--model", expression.strip(), Owner.POLYFILL),
            self.module.variables,
            None,
            self.frame,
        )

        def make() -> Value:
            vm.frame = frame
            made = vm.evaluate(node, frame)
            is_maker = type(made) is Class or (
                type(made) is Function and not self._needs_arguments(made)
            )
            return vm.call(made, [], self._unknown_arguments(made)) if is_maker else made

        return self.attempt(make, self._definition(first))

    def _unknown_arguments(self, maker: Value) -> dict[str, Value]:
        """For those that a class requires, where it is named without any."""
        init = lookup(self.vm, maker.mro, "__init__") if type(maker) is Class else None
        if type(init) is not Function or type(maker) is not Class:
            return {}
        required = (each for each in signature_of(init).names[1:] if each not in init.defaults)
        return self.left_out(maker, required)

    def left_out(
        self, cls: Class, names: Iterable[str], why: str = "", remedy: str = ""
    ) -> dict[str, Value]:
        """An unknown for each of these arguments of a class."""
        given: dict[str, Value] = {}
        for each in names:
            reason = why or f"{each} of {cls.name} is not given"
            given[each] = made = self.vm.give_up(Kind.LAUNCH, reason, remedy or name_arguments(cls))
            made.label = each
        return given

    def _has(self, name: str) -> bool:
        return (
            self.vm.global_name(self.module, name) is not MISSING
            or self.vm.builtin(name) is not MISSING
        )

    def _definition(self, name: str) -> ast.stmt | None:
        def bound(statement: ast.stmt) -> list[str]:
            if isinstance(statement, ast.Import | ast.ImportFrom):
                return [each.asname or each.name.partition(".")[0] for each in statement.names]
            if isinstance(statement, ast.Assign | ast.AnnAssign):
                names = (each for each in ast.walk(statement) if isinstance(each, ast.Name))
                return [each.id for each in names if isinstance(each.ctx, ast.Store)]
            return [getattr(statement, "name", "")]

        statements = (e for top in self.code.body for e in ast.walk(top) if isinstance(e, ast.stmt))
        found = (each for each in chain(self.code.body, statements) if name in bound(each))
        return next(found, None)

    @staticmethod
    def _needs_arguments(function: Function) -> bool:
        return any(name not in function.defaults for name in signature_of(function).names)

    def model_classes(self) -> dict[str, Class]:
        """Those that the file itself defines."""
        return {
            name: value
            for name, value in self.module.variables.items()
            if type(value) is Class
            and value.code is self.code
            and name == value.name
            and is_module(Instance(value))
        }

    def parameters(self, model: Value) -> tuple[list[str], list[str]] | None:
        """The names that a call of `model` takes, and those that it needs. None if not known."""
        callee: Found = model
        if type(model) is Instance:
            methods = (
                find_attribute(self.vm, model, name) for name in ("forward", "call", "__call__")
            )
            callee = next((each for each in methods if type(each) in (Method, Function)), None)
        function = callee.function if type(callee) is Method else callee
        while (
            type(function) is Function and type(function.attributes.get("__wrapped__")) is Function
        ):
            function = function.attributes["__wrapped__"]
        if type(function) is not Function:
            return None
        if keras_models.is_layer(model) and keras_models.is_inherited(function):
            return None
        signature = signature_of(function)
        names = list(signature.names[type(callee) is Method :])
        if not names and (signature.rest or signature.more_keywords):
            return None
        return names, [name for name in names if name not in function.defaults]

    def feed(self, model: Value, spec: InputSpec) -> Mapping[str, Value]:
        """The inputs that `spec` asks for, by parameter. Raises `UsageError`."""
        if (graph := keras_models.graph_of(model)) is not None:
            return self._feed_graph(keras_models.declared_inputs(self.vm, graph[0]), spec)
        known = self.parameters(model)
        names, needed = known or ([*map(parameter_of, spec.inputs)] or ["input"], [])
        given = {name or (names or ["input"])[0]: shape for name, shape in spec.inputs.items()}
        if None in spec.inputs and len(needed) > 1:
            raise UsageError(
                f"--input needs a name, as in NAME=1,3,224,224; its inputs are {', '.join(needed)}"
            )
        if stray := [name for name in map(parameter_of, given) if name not in names]:
            raise UsageError(
                f"the model has no input {stray[0]}; its inputs are {', '.join(names)}"
            )
        stated = Graph([Input(name, tuple(shape)) for name, shape in given.items()], [], [])
        symbols = {
            str(dim)
            for shape in resolve_inputs(stated, InputSpec())[0].values()
            for dim in shape or ()
        }
        shapes: Mapping[str, Shape | None] = resolve_inputs(
            stated, spec._replace(inputs={}).keeping(symbols)
        )[0]

        def made(path: str) -> Value:
            if isinstance(asked := given.get(path), PlainValue):
                return asked.value
            dtype = asked.dtype if isinstance(asked, TypedShape) else None
            return self.input(model, path, shapes.get(path), dtype)

        asked_for = set(map(parameter_of, given))
        return {
            name: assembled(self.vm, name, given, made)
            for name in names
            if name in asked_for or name in needed
        }

    def _feed_graph(self, inputs: list[Input], spec: InputSpec) -> dict[str, Array]:
        stated = Graph(inputs, [], [], framework=Framework.TENSORFLOW)
        given = resolve_inputs(stated, InputSpec(spec.inputs))[0].values()
        symbols = {str(dim) for shape in given for dim in shape or ()}
        shapes = resolve_inputs(stated, spec.keeping(symbols))[0]
        return {
            name: self.vm.tracer.input(name, shape, None, None).alias(None, keras_models.TENSOR)
            for name, shape in shapes.items()
        }

    def input(
        self, model: Value, name: str, shape: Shape | None, dtype: str | None = None
    ) -> Array:
        """A tensor of the framework that `model` is written in."""
        made = self.vm.tracer.input(name, shape, dtype, self.line_of(model))
        return made.alias(dtype, keras_models.TENSOR) if self.is_tensorflow(model) else made

    def is_tensorflow(self, model: Value) -> bool:
        return keras_models.is_layer(model) or (
            not is_module(model) and keras_models.mentions_keras(self.code)
        )

    def takes_tensor(self, model: Value) -> bool:
        """Whether the first parameter is annotated as a tensor."""
        method = find_attribute(self.vm, model, "forward")
        function = method.function if type(method) is Method else None
        parameters = function.node.args.args[1:2] if type(function) is Function else []
        return any(
            each.annotation and ast.unparse(each.annotation).endswith("Tensor")
            for each in parameters
        )

    def line_of(self, model: Value) -> int | None:
        node = model.cls.node if type(model) is Instance and model.cls.code is self.code else None
        return self.code.span(node).line if node else None

    def call(self, model: Value, arguments: Mapping[str, Value], name: str, mark: int) -> Graph:
        """The graph of one call of `model`, with all that was traced since `mark`."""
        vm, at = self.vm, self.frame.node
        vm.tracer.first_results = {}
        names = (self.parameters(model) or (list(arguments)[:1], []))[0]
        count = next((n for n, name in enumerate(names) if name not in arguments), len(names))
        count = min(count, 1) if type(model) is Instance else count
        args = [arguments[each] for each in names[:count]]
        kwargs = {key: value for key, value in arguments.items() if key not in names[:count]}
        if keras_models.graph_of(model) is not None:
            args, kwargs = [list(arguments.values())], {}
        result = self.attempt(
            lambda: vm.call(model, args, kwargs), at if isinstance(at, ast.stmt) else None
        )
        outputs = [
            vm.tracer.call("result", partial(vm.tracer.array, each)).name
            for each in tensors_in(result)
        ]
        fed = [each.name for each in tensors_in(list(arguments.values())) if type(each) is Array]
        graph = extract(vm.tracer, mark, name, outputs, fed)
        vm.records_of[graph] = vm.tracer.records[mark:]
        graph.is_built = keras_models.is_layer(model)
        return graph
