"""Fire."""

import inspect
import re
import sys
from typing import Any

from ...intrinsics import native
from .common import command_line, read, refuse


def Fire(component: Any = None, command: Any = None, name: Any = None) -> Any:  # noqa: N802
    words = command_line(command.split() if isinstance(command, str) else command)
    if not native.is_known(words):
        native.may_call(component)
        return words.result
    if component is None:
        component = sys.modules["__main__"]
    is_called = False
    while native.is_known(component):
        is_routine = native.is_function(component) or type(component).__name__ == "method"
        if (is_routine or isinstance(component, type)) and (words or not is_called):
            count = words.index("-") if "-" in words else len(words)
            component, rest = _call(component, words[:count])
            words, is_called = rest + words[count + 1 :], True
        elif words:
            component, is_called = _member(component, words.pop(0)), False
        else:
            break
    return component


def _member(component: Any, word: str) -> Any:
    for name in (word, word.replace("-", "_")):
        if isinstance(component, dict) and name in component:
            return component[name]
        if hasattr(component, name):
            return getattr(component, name)
    return refuse(
        f"{'Cannot find key' if isinstance(component, dict) else 'Could not consume arg'}: {word}"
    )


def _is_flag(word: str) -> Any:
    return word.startswith("--") or re.match("-[a-zA-Z]", word) is not None


def _call(function: Any, words: Any) -> Any:
    """The result, and the words that are left."""
    parameters = inspect.signature(function).parameters.values()
    kinds = {each.kind for each in parameters}
    named = [
        each for each in parameters if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
    ]
    given, plain, rest = _flags(
        words, [each.name for each in named], inspect.Parameter.VAR_KEYWORD in kinds
    )
    args, kwargs = [], {}
    for each in named:
        flag, is_positional = f"--{each.name}", each.kind != each.KEYWORD_ONLY
        if each.name in given:
            value = read(flag, native.fire.value_of(given.pop(each.name)), False)
        elif plain and is_positional and not isinstance(function, type):
            value = read(flag, native.fire.value_of(plain.pop(0)), False)
        elif native.is_known(each.default) and each.default is each.empty:
            value = native.options.left_out(flag)
        else:
            value = read(flag, each.default, True)
        if is_positional:
            args.append(value)
        else:
            kwargs[each.name] = value
    if inspect.Parameter.VAR_POSITIONAL in kinds:
        args, plain = args + [native.fire.value_of(each) for each in plain], []
    kwargs.update({name: native.fire.value_of(word) for name, word in given.items()})
    return function(*args, **kwargs), plain + rest


def _flags(words: Any, names: Any, takes_any: bool) -> Any:
    """The words by parameter, those without a flag, and those of other flags."""
    given, plain, rest = {}, [], []
    while words:
        word = words.pop(0)
        if not _is_flag(word):
            plain.append(word)
            continue
        name, is_joined, value = word.lstrip("-").partition("=")
        name, is_bare = name.replace("-", "_"), not is_joined and (not words or _is_flag(words[0]))
        taken = [] if is_joined or is_bare else [words.pop(0)]
        value = "True" if is_bare else value if is_joined else taken[0]
        if (
            is_bare
            and name not in names
            and name.startswith("no")
            and (takes_any or name[2:] in names)
        ):
            name, value = name[2:], "False"
        if len(name) == 1 and name not in names and not takes_any:
            name = next((each for each in names if each[0] == name), name)
        if name in names or takes_any:
            given[name] = value
        else:
            rest += [word, *taken]
    return given, plain, rest
