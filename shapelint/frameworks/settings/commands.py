"""The natives of click, docopt, Fire and Sacred."""

from __future__ import annotations

import ast
import re
from typing import Any

from shapelint.python.code import parse
from shapelint.python.machine import Machine
from shapelint.python.native import frozen, native, text_of
from shapelint.python.values import Frame, Function, Keywords, Value, Variables
from shapelint.tracing.unknown import Kind, Undecided

_CLICK_TYPES = {"int": int, "float": float, "bool": bool}
_CLICK_SETTINGS = ("ignore_unknown_options", "allow_extra_args", "allow_interspersed_args")
_NO_BEARING = ("help_option_names", "max_content_width", "show_default", "prog_name")
_MOST_VALUES = 100
_LONGEST_USAGE = 20_000
_MOST_ALTERNATIVES = 12  # in a usage, of which docopt lists every combination


@native("native.click.split")
def _split(vm: Machine, described: Value, words: Value, is_group: bool, settings: Value) -> Value:
    """The value of each parameter or None if it is not given, the other words, and any refusal."""
    import click

    parameters, given, how = frozen(vm, (described, words, settings))
    if how.keys() - {*_CLICK_SETTINGS, *_NO_BEARING} or "--help" in given:
        raise Undecided("a setting of click's context is not modelled")
    values: list[Value] = [None for _ in parameters]
    if not given:
        return values, [], None
    vm.spend((len(parameters) + len(given)) * len(given) // 4 + 5 * len(parameters))
    how = {name: how[name] for name in _CLICK_SETTINGS if name in how}
    how |= {"allow_extra_args": True, "allow_interspersed_args": False} if is_group else {}
    try:
        made = [_click_parameter(number, *each) for number, each in enumerate(parameters)]
        context = click.Command("", params=made, add_help_option=False).make_context(
            "", given, **how
        )
    except click.UsageError as error:
        return [], [], error.format_message()
    except (TypeError, ValueError):
        raise Undecided("click refuses the script's own parameters", kind=Kind.RAISES) from None
    typed = click.core.ParameterSource.COMMANDLINE
    names = [str(each.name) for each in made]
    values = [
        context.params[n] if context.get_parameter_source(n) is typed else None for n in names
    ]
    others: list[Value] = [*context.args]
    return values, others, None


def _click_parameter(
    number: int, name: str, flags: list[str], action: str, kind: Any, nargs: int, is_repeated: bool
) -> Any:
    import click

    if nargs > _MOST_VALUES:
        raise Undecided("an argument takes too many values to follow", kind=Kind.BUDGET)
    converter = click.Choice(kind) if type(kind) is list else _CLICK_TYPES.get(kind, str)
    if not flags:
        return click.Argument([name], False, type=converter, nargs=nargs, metavar=name.upper())
    names = [f"_{number}", *flags]
    if action == "value":
        return click.Option(names, type=converter, nargs=nargs, multiple=is_repeated)
    return (
        click.Option(names, count=True) if action == "count" else click.Option(names, is_flag=True)
    )


@native("native.docopt.parse")
def _docopt(vm: Machine, doc: Value, words: Value, options_first: Value) -> Value:
    """The values, or None if the words do not fit; the options' defaults; and their values."""
    import docopt

    text, given, is_first = frozen(vm, (text_of(vm, doc), words, options_first))
    usage = re.split(r"(?i)usage:", text)[-1].partition("\n\n")[0]
    alternatives = usage.count("|") << len(re.findall(r"[])]\s*\.\.\.", usage))
    if alternatives > _MOST_ALTERNATIVES or len(text) > _LONGEST_USAGE:
        raise Undecided("a usage is too involved to follow", kind=Kind.BUDGET)
    vm.spend(len(text) * (len(text) // 1000 + 1 + len(given)) // 4 + 2 ** usage.count("|"))

    def parsed(text: str, words: list[str]) -> Value:
        try:
            return dict(docopt.docopt(text, words, False, None, is_first))
        except docopt.DocoptExit:
            return None
        except docopt.DocoptLanguageError:
            raise Undecided("docopt refuses the script's usage", kind=Kind.RAISES) from None

    options = re.sub(r"(?i)usage:", "", text.replace(usage, ""))
    loose = f"usage: script [options] [<...>...]\n\n{options}"
    return parsed(text, given), parsed(loose, []) or {}, parsed(loose, given) or {}


class _Words(ast.NodeTransformer):
    def visit_Name(self, node: ast.Name) -> ast.expr:
        return ast.Constant(node.id)


@native("native.fire.value_of")
def _fire_value(vm: Machine, word: Value) -> Value:
    """A literal, in which a bare word is text; or else the word itself."""
    vm.spend(len(text := text_of(vm, word)))
    try:
        match parse(text, "<string>").body:
            case [ast.Expr(value=node)] if type(node) is not ast.BinOp:
                data: Value = frozen(vm, ast.literal_eval(_Words().visit(node)))
                return data
    except (SyntaxError, ValueError, TypeError):
        pass
    return text


@native("native.sacred.is_in_main")
def _is_in_main(vm: Machine) -> bool:
    frame = vm.place().frame
    return frame is not None and frame.module.variables["__name__"] == "__main__"


@native("native.sacred.variables")
def _variables(
    vm: Machine, function: Function, given: Keywords, fixed: Keywords, merge: Value
) -> Value:
    """What a function's body binds, where it cannot change the `fixed` names."""
    own, caller = vm.fresh(Variables(given)), vm.frame
    own.update({name: value for name, value in fixed.items() if type(value) is not dict})
    frame = Frame(function.module, function.code, own, function.parent, caller, function)
    frame.declared = {name: Variables() for name in own if name in fixed}
    vm.frame = frame
    try:
        for statement in function.node.body if type(function.node) is ast.FunctionDef else ():
            vm.execute([statement], frame)
            for name, value in fixed.items():
                if type(value) is dict and type(own.get(name)) is dict:
                    own[name] = vm.call(merge, [own[name], value], {})
    finally:
        vm.frame = caller
    return {name: vm.forced(value) for name, value in own.items() if not name.startswith("_")}
