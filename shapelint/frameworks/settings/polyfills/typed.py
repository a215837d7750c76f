"""Parsers that go by declared types: tyro, and the `HfArgumentParser` of transformers."""

import dataclasses
import enum
import inspect
import pathlib
from typing import Any

from ...intrinsics import native
from .arguments import ArgumentParser
from .common import command_line, is_a, read, refuse

ABSENT = object()
_NONE: Any = "None", []
_TRUTHS = {"yes": True, "true": True, "t": True, "y": True, "1": True}
_TRUTHS |= {"no": False, "false": False, "f": False, "n": False, "0": False}


def parameters(maker: Any) -> Any:
    """The form and the default of each thing that a dataclass or a function takes."""
    forms, found = native.annotations.of(maker), {}
    if dataclasses.is_dataclass(maker):
        for each in dataclasses.fields(maker):
            if each.init and each.default_factory is not dataclasses.MISSING:
                found[each.name] = each.default_factory()
            elif each.init:
                found[each.name] = ABSENT if each.default is dataclasses.MISSING else each.default
    else:
        for name, parameter in inspect.signature(maker).parameters.items():
            if parameter.kind not in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
                found[name] = (
                    ABSENT if _is(parameter.default, parameter.empty) else parameter.default
                )
    return {
        name: (
            forms.get(name) or (type(default) if native.is_plain(default) else None, []),
            default,
        )
        for name, default in found.items()
    }


def _is(value: Any, marker: Any) -> bool:
    return bool(native.is_known(value) and value is marker)


def is_absent(default: Any) -> bool:
    return _is(default, ABSENT)


def without_none(form: Any) -> Any:
    others = [each for each in form[1] if each != _NONE] if form[0] == "union" else []
    return others[0] if len(others) == 1 else form


def _converted(form: Any, words: Any) -> Any:
    """As tyro reads them. Raises `ValueError`."""
    kind, parts = form
    if kind == "union":
        for each in sorted(parts, key=lambda each: each != _NONE):
            try:
                return _converted(each, words)
            except ValueError:
                continue
    elif kind == "list" or (kind == "tuple" and parts[-1][0] == "..."):
        items = [_converted(parts[0], [each]) for each in words]
        return items if kind == "list" else tuple(items)
    elif kind == "tuple" and len(parts) == len(words):
        return tuple([_converted(each, [words[at]]) for at, each in enumerate(parts)])
    elif kind != "tuple" and len(words) == 1:
        if kind in (int, float, str, pathlib.Path):
            return kind(words[0])
        choices = _choices(kind, parts)
        if words[0] in choices:
            return choices[words[0]]
    raise ValueError(words)


def _choices(kind: Any, parts: Any) -> Any:
    if kind in ("Literal", "None", bool):
        values = parts or ([True, False] if kind is bool else [None])
        return {str(each): each for each in values}
    return {each.name: each for each in kind}


def _is_modelled(form: Any) -> bool:
    kind, parts = form
    if kind in ("list", "tuple"):
        return all(each[0] not in ("list", "tuple") and _is_modelled(each) for each in parts)
    if kind == "union":
        return all(_is_modelled(each) for each in parts)
    is_plain = kind in ("Literal", "None", "...", int, float, str, bool, pathlib.Path)
    return is_plain or (isinstance(kind, type) and issubclass(kind, enum.Enum))


class _Tyro:
    def __init__(self, words: Any) -> None:
        self.given: Any = {}  # the words after each flag
        self.is_modelled, flag = True, ""
        for word in words:
            if word.startswith("--"):
                flag, is_joined, value = word.partition("=")
                self.given[flag := flag.replace("_", "-")] = [value] if is_joined else []
            else:
                self.given.setdefault(flag, []).append(word)

    def arguments(self, maker: Any, start: Any, prefix: str) -> Any:
        found = {}
        for name, (form, default) in parameters(maker).items():
            default = default if is_absent(start) else getattr(start, name)
            is_nested = isinstance(form[0], type) and dataclasses.is_dataclass(form[0])
            if is_nested and native.is_known(default):
                inner = form[0] if is_absent(default) else type(default)
                found[name] = inner(**self.arguments(inner, default, f"{prefix}{name}."))
            else:
                found[name] = self._value(
                    prefix.replace("_", "-"), name.replace("_", "-"), form, default
                )
        return found

    def _value(self, prefix: str, name: str, form: Any, default: Any) -> Any:
        flag, negated = f"{prefix}{name}", f"{prefix}no-{name}"
        if not _is_modelled(form):
            self.is_modelled = False
            if any(each == "" or each.startswith(flag) for each in self.given):
                return native.unknown(f"the type of {flag} is not modelled")
        elif form[0] is bool and not is_absent(default):
            said = [each for each in self.given if each in (flag, negated)]
            for each in said:
                del self.given[each]
            return read(flag, said[-1] == flag if said else default, not said)
        elif flag in self.given:
            words = self.given.pop(flag)
            try:
                return read(flag, _converted(form, words), False)
            except ValueError:
                if form[0] == "Literal" and words:
                    refuse(f"invalid choice {words[0]!r} for argument {flag!r}")
                refuse(f"Error parsing {flag}")
        return (
            native.options.left_out(flag, form[0])
            if is_absent(default)
            else read(flag, default, True)
        )


def cli(
    f: Any, *, args: Any = None, default: Any = ABSENT, config: Any = None, **wording: Any
) -> Any:
    words = command_line(args)
    is_odd = wording.get("return_unknown_args") or (config is not None and words)
    if not native.is_known(f) or not native.is_known(words) or is_odd:
        native.may_call(f)
        return native.unknown("this use of tyro is not modelled")
    parser = _Tyro(words)
    maker: Any = (
        type(default) if not is_absent(default) and dataclasses.is_dataclass(default) else f
    )
    given = parser.arguments(maker, default, "--")
    if parser.given and parser.is_modelled:
        refuse(f"Unrecognized options: {next(iter(parser.given)) or parser.given[''][0]}")
    if any(not each.startswith("--") for each in parser.given):
        return native.unknown("tyro's commands and positional arguments are not modelled")
    return maker(**given)


def _truth(text: Any) -> Any:
    if isinstance(text, str) and text.lower() not in _TRUTHS:
        raise ValueError(text)
    return _TRUTHS[text.lower()] if isinstance(text, str) else text


class HfArgumentParser(ArgumentParser):
    def __init__(self, dataclass_types: Any = (), **kwargs: Any) -> None:
        super().__init__(**kwargs)
        is_many = is_a(dataclass_types, list | tuple)
        self.dataclass_types = list(dataclass_types) if is_many else [dataclass_types]
        # `TrainingArguments` is not read, so its flags are not known, nor what they would shorten.
        self._is_whole = all(map(_is_read, self.dataclass_types))
        self.allow_abbrev = self.allow_abbrev and self._is_whole
        for cls in filter(_is_read, self.dataclass_types):
            for name, (form, default) in parameters(cls).items():
                aliases = cls.__dataclass_fields__[name].metadata.get("aliases", [])
                self._add(name, [aliases] if isinstance(aliases, str) else aliases, form, default)

    def _add(self, name: str, aliases: Any, form: Any, default: Any) -> None:
        kind, parts = without_none(form)
        options: Any = {"required": True} if is_absent(default) else {"default": default}
        if kind is bool:
            is_on = False if is_absent(default) else default
            options = {"type": _truth, "nargs": "?", "const": True, "default": is_on}
        elif kind == "list" and parts[0][0] in (int, float, str):
            options.update(type=parts[0][0], nargs="+")
        elif kind == "Literal":
            options["type"] = lambda word: _choices(kind, parts).get(word, word)
        elif kind in (int, float, str):
            options["type"] = kind
        else:
            options["type"] = lambda word: native.unknown(f"the type of --{name} is not modelled")
        self.add_argument(
            *dict.fromkeys([f"--{name}", f"--{name.replace('_', '-')}", *aliases]), **options
        )
        if kind is bool and _is(default, True):
            negated = dict.fromkeys([f"--no_{name}", f"--no-{name.replace('_', '-')}"])
            self.add_argument(*negated, action="store_false", dest=name)

    def parse_args_into_dataclasses(
        self,
        args: Any = None,
        return_remaining_strings: bool = False,
        look_for_args_file: bool = True,
    ) -> Any:
        namespace, rest = self.parse_known_args(args)
        if not native.is_known(namespace):
            return namespace
        if self._is_whole and rest and not return_remaining_strings:
            refuse(f"Some specified arguments are not used by the HfArgumentParser: {rest}")
        values = dict(vars(namespace))
        made = self.parse_dict(values)
        for cls in filter(_is_read, self.dataclass_types):
            values = {k: v for k, v in values.items() if k not in cls.__dataclass_fields__}
        rest = rest if self._is_whole else native.unknown("some flags are not known", object)
        return (
            *made,
            *([namespace] if values else []),
            *([rest] if return_remaining_strings else []),
        )

    def parse_dict(self, args: Any, allow_extra_keys: bool = False) -> Any:
        return tuple(
            [
                cls(**{name: args[name] for name in cls.__dataclass_fields__ if name in args})
                if _is_read(cls)
                else native.unknown("a class of arguments is not read", object)
                for cls in self.dataclass_types
            ]
        )

    def parse_json_file(self, json_file: Any, allow_extra_keys: bool = False) -> Any:
        return self.parse_dict(native.files.parse("json", native.files.read(str(json_file))))

    def parse_yaml_file(self, yaml_file: Any, allow_extra_keys: bool = False) -> Any:
        return self.parse_dict(native.files.parse("yaml", native.files.read(str(yaml_file))))


def _is_read(cls: Any) -> bool:
    return bool(native.is_known(cls) and native.annotations.is_read(cls))
