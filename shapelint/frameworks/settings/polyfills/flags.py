"""`absl.flags` and `absl.app`, which TensorFlow 1 has as `tf.app`."""

import sys
from typing import Any

from ...intrinsics import native
from .common import is_a, read, refuse

_BOOLEANS = {"true": True, "t": True, "1": True, "false": False, "f": False, "0": False}
# The flags of absl's own modules. The first take a value.
_DEEPEST_FILE = 4
_OWN_OPTIONS = "v verbosity log_dir logger_levels stderrthreshold profile_file undefok"
_OWN_SWITCHES = (
    "logtostderr alsologtostderr showprefixforinfo only_check_args pdb pdb_post_mortem "
    "run_with_pdb run_with_profiling use_cprofile_for_profiling"
)


class _Flag:
    __lacks__ = "*"

    def __init__(self, name: str, default: Any, convert: Any, is_repeated: bool) -> None:
        self.name, self._convert, self._is_repeated = name, convert, is_repeated
        self.boolean, self.present, self.is_required = convert is _boolean, 0, False
        self.value = self.default = self.converted(default)

    def converted(self, given: Any) -> Any:
        if not native.is_known(given) or given is None:
            return given
        if self._is_repeated:
            items = given if isinstance(given, list | tuple) else [given]
            return [self._convert(each) for each in items]
        return self._convert(given)

    def parse(self, argument: Any) -> None:
        value = self.converted(argument)
        self.value = self.value + value if self._is_repeated and self.present else value
        self.present += 1


def _boolean(given: Any) -> Any:
    if isinstance(given, str) and given.lower() not in _BOOLEANS:
        raise ValueError("Non-boolean argument to boolean flag")
    return _BOOLEANS[given.lower()] if isinstance(given, str) else bool(given)


class FlagValues:
    def __init__(self) -> None:
        vars(self).update({"__flags": {}, "_assigned": set(), "_is_parsed": False})

    def _flags(self) -> Any:
        return vars(self)["__flags"]

    def __getitem__(self, name: str) -> Any:
        return self._flags()[name]

    def __contains__(self, name: str) -> Any:
        return name in self._flags()

    def __iter__(self) -> Any:
        return iter(self._flags())

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            return native.unknown(f"the flag {name} is defined elsewhere")
        if not self._is_parsed:  # as TensorFlow's do
            self(sys.argv, True)
        flag = self[name]
        if flag.is_required and flag.value is None:
            flag.value = native.options.left_out(f"--{name}", flag._convert)
        if name in self._assigned:
            return flag.value
        return read(f"--{name}", flag.value, not flag.present)

    def __setattr__(self, name: str, value: Any) -> None:
        if name not in self:
            DEFINE_string(name, None, flag_values=self)
        self[name].value = value
        self._assigned.add(name)

    def __delattr__(self, name: str) -> None:
        self._flags().pop(name, None)

    def set_default(self, name: str, value: Any) -> None:
        flag = self[name]
        flag.default = flag.converted(value)
        if not flag.present and name not in self._assigned:
            flag.value = flag.default

    def flag_values_dict(self) -> Any:
        return {name: getattr(self, name) for name in self}

    def get_flag_value(self, name: str, default: Any) -> Any:
        return default if self[name].value is None else getattr(self, name)

    def is_parsed(self) -> Any:
        return self._is_parsed

    def mark_as_parsed(self) -> None:
        vars(self)["_is_parsed"] = True

    def _parse_flags(self) -> None:
        self(sys.argv, True)

    def __call__(self, argv: Any, known_only: bool = False) -> Any:
        self.mark_as_parsed()
        words = native.options.words(argv, 1)
        words = _with_files(words) if native.is_known(words) else words
        if not native.is_known(words):
            for flag in self._flags().values():
                flag.value = native.not_given("the command line is not known")
            return native.not_given("the command line is not known", object)
        rest = [argv[0]]
        while words:
            word = words.pop(0)
            if word == "--":
                return rest + words
            if word == "-" or not word.startswith("-") or not self._take(word, words, known_only):
                rest.append(word)
        return rest

    def _take(self, word: str, words: Any, known_only: bool) -> bool:
        name, is_joined, text = word.lstrip("-").partition("=")
        if name not in self and name.startswith("no") and name[2:] in self and not is_joined:
            self[name[2:]].parse(False)
        elif name in self:
            if not is_joined and not self[name].boolean and not words:
                refuse(f"Missing value for flag {word}")
            text = text if is_joined else "true" if self[name].boolean else words.pop(0)
            try:
                self[name].parse(text)
            except ValueError as error:
                refuse(f"flag --{name}={text}: {error.args[0]}")
            self._assigned.discard(name)
        elif name in _OWN_OPTIONS.split():
            del words[: not is_joined]
        elif name.removeprefix("no") not in _OWN_SWITCHES.split():
            if not known_only and not native.system.has_unread_imports():
                refuse(f"Unknown command line flag '{name}'")
            return False
        return True


def _with_files(words: Any, depth: int = 0) -> Any:
    """Each line of a `--flagfile` is one word in its place."""
    found: Any = []
    while words and words[0] != "--":
        word = words.pop(0)
        name, is_joined, path = word.partition("=")
        if name not in ("--flagfile", "-flagfile"):
            found.append(word)
            continue
        if depth == _DEEPEST_FILE or not (is_joined or words):
            return native.not_given("a file of flags is not followed", object)
        with open(path if is_joined else words.pop(0)) as file:  # noqa: PTH123
            text = file.read()
        if not native.is_known(text):
            return text
        lines = [each.strip() for each in text.splitlines() if not each.startswith(("#", "//"))]
        more = _with_files([each for each in lines if each], depth + 1)
        if not native.is_known(more):
            return more
        found += more
    return found + words


FLAGS = FlagValues()


class _Holder:
    __lacks__ = "*"

    def __init__(self, values: Any, name: str) -> None:
        self._values, self.name = values, name

    @property
    def value(self) -> Any:
        return getattr(self._values, self.name)


def _defines(convert: Any, is_repeated: bool = False) -> Any:
    def define(
        name: str,
        default: Any,
        *args: Any,
        flag_values: Any = FLAGS,
        required: bool = False,
        short_name: Any = None,
        **options: Any,
    ) -> Any:
        flag = flag_values._flags()[name] = _Flag(name, default, convert, is_repeated)
        flag.is_required = required
        if short_name:
            flag_values._flags()[short_name] = flag
        return _Holder(flag_values, name)

    return define


def _listed(separator: Any) -> Any:
    def convert(given: Any) -> Any:
        if not is_a(given, str):
            return given
        return [each.strip() for each in given.split(separator)] if given else []

    return convert


DEFINE_integer, DEFINE_multi_integer = _defines(int), _defines(int, True)
DEFINE_float, DEFINE_multi_float = _defines(float), _defines(float, True)
DEFINE_string, DEFINE_multi_string = _defines(str), _defines(str, True)
DEFINE_bool = DEFINE_boolean = _defines(_boolean)
DEFINE_list, DEFINE_spaceseplist = _defines(_listed(",")), _defines(_listed(None))


def DEFINE_enum(name: str, default: Any, enum_values: Any, *args: Any, **options: Any) -> Any:  # noqa: N802
    def convert(given: Any) -> Any:
        if given not in enum_values:
            raise ValueError(f"value should be one of <{'|'.join(enum_values)}>")
        return given

    if not options.get("case_sensitive", True):
        return _defines(lambda given: native.unknown(f"--{name} is not modelled", str))(
            name, default
        )
    return _defines(convert)(name, default, **options)


def mark_flag_as_required(flag_name: Any, flag_values: Any = FLAGS) -> None:
    name = flag_name if isinstance(flag_name, str) else flag_name.name
    flag_values[name].is_required = True


def mark_flags_as_required(flag_names: Any, flag_values: Any = FLAGS) -> None:
    for name in flag_names:
        mark_flag_as_required(name, flag_values)


def set_default(flag_holder: Any, value: Any) -> None:
    flag_holder._values.set_default(flag_holder.name, value)


def run(main: Any, argv: Any = None, flags_parser: Any = FLAGS) -> None:
    raise SystemExit(main(flags_parser(sys.argv if argv is None else argv)))
