"""`argparse`. The host's own splits the words; types and actions are followed here."""

from typing import Any

from ...intrinsics import native
from .actions import ACTIONS, PARSER, SUPPRESS, Action, is_suppressed
from .common import command_line, is_a, refuse


class ArgumentTypeError(Exception):
    pass


class ArgumentError(Exception):
    def __init__(self, argument: Any, message: str) -> None:
        super().__init__(f"argument {_name(argument)}: {message}" if argument else message)


def FileType(mode: str = "r", *args: Any, **kwargs: Any) -> Any:  # noqa: N802
    return lambda name: open(name, mode)  # noqa: PTH123


class Namespace:
    def __init__(self, **kwargs: Any) -> None:
        vars(self).update(kwargs)

    def __contains__(self, name: str) -> bool:
        return name in vars(self)

    def _get_kwargs(self) -> Any:
        return list(vars(self).items())


def _watched(flags: Any) -> Any:
    """A namespace that says which options the program reads."""

    class Options(Namespace):
        def __getattribute__(self, name: str) -> Any:
            value = object.__getattribute__(self, name)
            for each in flags if name == "__dict__" else [name]:
                if each in flags:
                    native.options.rests_on(*flags[each])
            return value

        def __setattr__(self, name: str, value: Any) -> None:
            flags.pop(name, None)
            object.__setattr__(self, name, value)

    return Options()


def _name(action: Any) -> Any:
    if action.option_strings:
        return "/".join(action.option_strings)
    if is_a(action.metavar, str):
        return action.metavar
    return "{" + ",".join(action.choices) + "}" if action.dest == SUPPRESS else action.dest


def _flag(action: Any) -> Any:
    for each in action.option_strings:
        if each.startswith("--"):
            return each
    return action.option_strings[0] if action.option_strings else _name(action)


def _left_out(action: Any) -> Any:
    flag, kind = _flag(action), action.type or str
    is_plain = type(action) is ACTIONS[None]
    if not is_plain or isinstance(action.nargs, str):
        return native.options.left_out(flag)
    if action.nargs is None:
        choices = action.choices if isinstance(action.choices, (list, tuple, dict)) else ()
        return native.options.left_out(flag, kind, next(iter(choices), None))
    return [native.options.left_out(flag, kind) for _ in range(action.nargs)]


class _Group:
    __lacks__ = "*"

    def __init__(self, parser: Any, title: Any, exclusive: Any = None) -> None:
        self._parser, self.title, self._exclusive = parser, title, exclusive
        self._group_actions: Any = []

    def add_argument(self, *names: str, **options: Any) -> Any:
        action = self._parser.add_argument(*names, **options)
        action._group = self._exclusive
        self._group_actions.append(action)
        return action

    def add_argument_group(self, *args: Any, **kwargs: Any) -> Any:
        return self._parser.add_argument_group(*args, **kwargs)

    def add_mutually_exclusive_group(self, required: bool = False) -> Any:
        return self._parser.add_mutually_exclusive_group(required)

    def set_defaults(self, **defaults: Any) -> None:
        self._parser.set_defaults(**defaults)


class _SubParsersAction(Action):
    choices: Any
    _parser_class: Any

    def add_parser(self, name: str, *, aliases: Any = (), help: Any = None, **options: Any) -> Any:
        parser = self._parser_class(**options)
        for each in (name, *aliases):
            self.choices[each] = parser
        return parser


class ArgumentParser:
    __lacks__ = "*"

    def __init__(
        self,
        prog: Any = None,
        usage: Any = None,
        description: Any = None,
        epilog: Any = None,
        parents: Any = (),
        formatter_class: Any = None,
        prefix_chars: str = "-",
        fromfile_prefix_chars: Any = None,
        argument_default: Any = None,
        conflict_handler: str = "error",
        add_help: bool = True,
        allow_abbrev: bool = True,
        exit_on_error: bool = True,
    ) -> None:
        self.prefix_chars, self.fromfile_prefix_chars = prefix_chars, fromfile_prefix_chars
        self.argument_default, self.allow_abbrev = argument_default, allow_abbrev
        self.exit_on_error = exit_on_error
        self._actions: Any = []
        self._option_string_actions: Any = {}
        self._defaults: Any = {}
        self._registries: Any = {"action": dict(ACTIONS), "type": {}}
        if add_help:
            dash = "-" if "-" in prefix_chars else prefix_chars[0]
            self.add_argument(f"{dash}h", f"{dash}{dash}help", action="help")
        for parent in parents:
            for action in parent._actions:
                self._add_action(action)
            self._defaults.update(parent._defaults)

    def register(self, registry_name: str, value: Any, object: Any) -> None:
        self._registries[registry_name][value] = object

    def add_argument(self, *names: str, action: Any = None, **options: Any) -> Any:
        marks, flags = self.prefix_chars, list(names)
        if not native.is_known(names[0] if names else "") or not native.is_known(action):
            native.forget("an argument of the parser is not known", self)
            return native.unknown("an argument of the parser is not known", object)
        if not names or names[0][0] not in marks:
            flags, options["dest"] = [], names[0] if names else options["dest"]
            options["required"] = options.get("nargs") not in ("?", "*", "...")
        elif options.get("dest") is None:
            longer = [each for each in names if each[1:2] in marks]
            options["dest"] = (longer or names)[0].lstrip(marks).replace("-", "_")
        if "default" not in options and options["dest"] in self._defaults:
            options["default"] = self._defaults[options["dest"]]
        elif "default" not in options and self.argument_default is not None:
            options["default"] = self.argument_default
        if action is None or isinstance(action, str):
            action = self._registries["action"][action]
        return self._add_action(action(option_strings=flags, **options))

    def _add_action(self, action: Any) -> Any:
        for flag in action.option_strings:
            if flag in self._option_string_actions:
                earlier = self._option_string_actions[flag]
                earlier.option_strings.remove(flag)
                if not earlier.option_strings:
                    self._actions.remove(earlier)
            self._option_string_actions[flag] = action
        self._actions.append(action)
        return action

    def add_argument_group(self, title: Any = None, description: Any = None) -> Any:
        return _Group(self, title)

    def add_mutually_exclusive_group(self, required: bool = False) -> Any:
        return _Group(self, None, (id(self), len(self._actions), required))

    def add_subparsers(
        self, *, dest: str = SUPPRESS, required: bool = False, metavar: Any = None, **options: Any
    ) -> Any:
        action = _SubParsersAction([], dest, PARSER, choices={}, required=required, metavar=metavar)
        action._parser_class = options.get("parser_class", type(self))
        return self._add_action(action)

    def set_defaults(self, **defaults: Any) -> None:
        self._defaults.update(defaults)
        for action in self._actions:
            if action.dest in defaults:
                action.default = defaults[action.dest]

    def get_default(self, dest: str) -> Any:
        for action in self._actions:
            if action.dest == dest and action.default is not None:
                return action.default
        return self._defaults.get(dest)

    def parse_args(self, args: Any = None, namespace: Any = None) -> Any:
        return self._whole(*self.parse_known_args(args, namespace))

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        return self._parse(args, namespace, False)

    def parse_intermixed_args(self, args: Any = None, namespace: Any = None) -> Any:
        return self._whole(*self._parse(args, namespace, True))

    def parse_known_intermixed_args(self, args: Any = None, namespace: Any = None) -> Any:
        return self._parse(args, namespace, True)

    def _whole(self, namespace: Any, rest: Any) -> Any:
        if native.is_known(rest) and rest:
            self.error(f"unrecognized arguments: {' '.join(rest)}")
        return namespace

    def _parse(self, args: Any, namespace: Any, is_intermixed: bool) -> Any:
        flags: Any = {}
        made = _watched(flags) if namespace is None else namespace
        found: Any = {}
        rest = self._fill(made, command_line(args), found, is_intermixed)
        if not native.is_known(rest):
            native.forget("arguments are parsed into it", namespace)
            return rest.parsed, rest.others
        for dest, (flag, is_default) in found.items():
            if hasattr(made, dest):
                value = getattr(made, dest)
                setattr(made, dest, native.options.value(flag, value))
                flags[dest] = flag, value, is_default
                if namespace is not None:
                    native.options.rests_on(flag, value, is_default)
        return made, rest

    def _split(self, words: Any, is_intermixed: bool) -> Any:
        if not native.is_known(self._actions) or not native.is_known(self._defaults):
            return native.unknown("code that is not followed may have changed the parser")
        return native.argparse.split(
            [
                (
                    each.option_strings,
                    None if each.option_strings else _name(each),
                    each.nargs,
                    each._group,
                )
                for each in self._actions
            ],
            words,
            {
                "prefix_chars": self.prefix_chars,
                "fromfile_prefix_chars": self.fromfile_prefix_chars,
                "allow_abbrev": self.allow_abbrev,
                "is_intermixed": is_intermixed,
            },
        )

    def _fill(self, namespace: Any, words: Any, found: Any, is_intermixed: bool = False) -> Any:
        """Gives the other words. `found` gets each flag, and whether it is at its default."""
        split = self._split(words, is_intermixed)
        if not native.is_known(split):
            return split
        met, rest, refusal = split
        if refusal:
            self._refuse(ArgumentError(None, refusal))
        unused: Any = {}  # by destination, the action whose default it holds
        for action in self._actions:
            if action.dest != SUPPRESS:
                if not is_suppressed(action.default) and not hasattr(namespace, action.dest):
                    setattr(namespace, action.dest, action.default)
                    unused[action.dest] = action
                if action.dest not in found:
                    found[action.dest] = _flag(action), action.dest in unused
        for dest, default in self._defaults.items():
            if not hasattr(namespace, dest):
                setattr(namespace, dest, default)
                found[dest] = f"--{dest}", True
        seen, groups = set(), set()
        for number, flag, given in met:
            action = self._actions[number]
            seen.add(number)
            unused.pop(action.dest, None)
            if flag or given:
                groups.add(action._group)
                found[action.dest] = _flag(action), False
            rest = rest + self._take(action, namespace, flag, given, found)
        for number, action in enumerate(self._actions):
            group = action._group
            if (action.required and number not in seen) or (
                group and group[2] and group not in groups
            ):
                self._leave_out(action, namespace)
            elif action.type is not None and action is unused.get(action.dest, ()):
                value = getattr(namespace, action.dest)
                setattr(namespace, action.dest, self._typed(action, value))
        return rest

    def _take(self, action: Any, namespace: Any, flag: Any, words: Any, found: Any) -> Any:
        if isinstance(action, _SubParsersAction):
            self._check(action, words[0])
            if action.dest != SUPPRESS:
                setattr(namespace, action.dest, words[0])
            inner = Namespace()
            rest = action.choices[words[0]]._fill(inner, words[1:], found)
            for name, value in vars(inner).items():
                setattr(namespace, name, value)
            return rest
        if not words and action.nargs == "?":
            values = self._typed(action, action.const if flag else action.default)
        elif not words and not flag and action.nargs == "*" and action.default is not None:
            values = action.default
        else:
            values = [self._converted(action, word) for word in words]
            values = values[0] if action.nargs in (None, "?") else values
        if not is_suppressed(values):
            try:
                action(self, namespace, values, flag)
            except ArgumentError as error:
                self._refuse(error)
        return []

    def _leave_out(self, action: Any, namespace: Any) -> None:
        if action.dest != SUPPRESS:
            setattr(namespace, action.dest, _left_out(action))
        for parser in action.choices.values() if isinstance(action, _SubParsersAction) else ():
            for dest in [*parser._defaults, *(each.dest for each in parser._actions)]:
                if dest != SUPPRESS:
                    setattr(namespace, dest, _left_out(action))

    def _type_of(self, action: Any) -> Any:
        if is_a(action.type, str):
            return self._registries["type"][action.type]
        return str if action.type is None else action.type

    def _typed(self, action: Any, default: Any) -> Any:
        is_text = is_a(default, str) and not is_suppressed(default)
        return self._type_of(action)(default) if is_text else default

    def _converted(self, action: Any, word: str) -> Any:
        convert = self._type_of(action)
        try:
            value = convert(word)
        except ArgumentTypeError as error:
            self._refuse(ArgumentError(action, error.args[0]))
        except ValueError:
            self._refuse(ArgumentError(action, f"invalid {convert.__name__} value: {word!r}"))
        self._check(action, value)
        return value

    def _check(self, action: Any, value: Any) -> None:
        is_wrong = action.choices is not None and value not in action.choices
        if native.is_fixed(is_wrong) and is_wrong:
            choices = ", ".join(map(repr, action.choices))
            self._refuse(
                ArgumentError(action, f"invalid choice: {value!r} (choose from {choices})")
            )

    def _refuse(self, error: Any) -> None:
        if not self.exit_on_error:
            raise error
        self.error(error.args[0])

    def error(self, message: str) -> None:
        refuse(message)

    def exit(self, status: int = 0, message: Any = None) -> None:
        raise SystemExit(status)

    def print_help(self, file: Any = None) -> None:
        pass

    print_usage = print_help

    def format_help(self) -> Any:
        return native.unknown("a parser's help is not modelled", str)

    format_usage = format_help
