"""OmegaConf. A setting is interpolated when it is read."""

import dataclasses
import os
from typing import Any

from ...intrinsics import native
from .common import command_line, is_a

MISSING = "???"
_ABSENT = object()
_RESOLVERS: dict[str, Any] = {}


def II(interpolation: str) -> str:  # noqa: N802
    return "${" + interpolation + "}"


def SI(interpolation: str) -> str:  # noqa: N802
    return interpolation


class DictConfig:
    _content: Any
    _parent: Any
    _type: Any  # the dataclass that it was made from

    def __init__(
        self, content: Any, key: Any = None, parent: Any = None, flags: Any = None
    ) -> None:
        is_structured = not isinstance(content, dict | DictConfig)
        kind = (content if isinstance(content, type) else type(content)) if is_structured else None
        if isinstance(content, DictConfig):
            content, kind = content._content, content._type
        vars(self).update(_content={}, _parent=parent, _type=kind)
        for name, value in (fields_of(content) if is_structured else content).items():
            self._content[name] = _held(value, self)

    def __getitem__(self, key: Any) -> Any:
        return _resolved(self._content[key], self, key)

    def __getattr__(self, name: str) -> Any:
        if name not in self._content:
            raise AttributeError(name)
        return self[name]

    def __setitem__(self, key: Any, value: Any) -> None:
        self._content[key] = _held(value, self)

    def __delitem__(self, key: Any) -> None:
        del self._content[key]

    __setattr__, __delattr__ = __setitem__, __delitem__

    def __contains__(self, key: Any) -> Any:
        return key in self._content and not _is_missing(self._content[key])

    def __iter__(self) -> Any:
        return iter(self._content)

    def __len__(self) -> int:
        return len(self._content)

    def keys(self) -> Any:
        return self._content.keys()

    def values(self) -> Any:
        return [self[key] for key in self._content]

    def items(self) -> Any:
        return [(key, self[key]) for key in self._content]

    def get(self, key: Any, default_value: Any = None) -> Any:
        return self[key] if key in self else default_value  # noqa: SIM401 (this is `get`)

    def pop(self, key: Any, default: Any = None) -> Any:
        value = self.get(key, default)
        self._content.pop(key, None)
        return value

    def setdefault(self, key: Any, default: Any = None) -> Any:
        if key not in self:
            self[key] = default
        return self[key]

    def update(self, other: Any = (), /, **more: Any) -> None:
        for key, value in dict(other, **more).items():
            self[key] = value

    def copy(self) -> Any:
        return DictConfig(self, None, self._parent)

    def merge_with(self, *others: Any) -> None:
        for other in others:
            if not native.is_known(other):
                native.forget("settings that are not known are merged in", self._content)
                continue
            for key, value in DictConfig(other)._content.items():
                own = self._content.get(key)
                if is_a(own, DictConfig) and is_a(value, DictConfig):
                    own.merge_with(value)
                elif not _is_missing(value) or key not in self._content:
                    self[key] = value

    def merge_with_dotlist(self, dotlist: Any) -> None:
        if not native.is_known(dotlist):
            native.forget("settings that are not known are merged in", self._content)
            return
        for each in dotlist:
            key, _, text = each.partition("=")
            OmegaConf.update(self, key, native.files.parse("omegaconf", text))

    def merge_with_cli(self) -> None:
        self.merge_with_dotlist(command_line())


class ListConfig(list[Any]):
    """A list, so that it serves as sizes. One with interpolations is read as a resolved copy."""


def fields_of(value: Any) -> Any:
    """Of a dataclass, or an instance of one."""
    found = {}
    for each in dataclasses.fields(value):
        if isinstance(value, type) and each.default_factory is not dataclasses.MISSING:
            found[each.name] = each.default_factory()
        else:
            found[each.name] = getattr(value, each.name, MISSING)
    return found


def _is_missing(value: Any) -> bool:
    return bool(native.is_known(value) and isinstance(value, str) and value == MISSING)


def _is_interpolated(value: Any) -> bool:
    if not native.is_known(value):
        return False
    if isinstance(value, ListConfig):
        return any(_is_interpolated(each) for each in value)
    return isinstance(value, str) and "${" in value


def _held(value: Any, parent: Any) -> Any:
    if native.is_plain(value) and not isinstance(value, tuple | type):
        return value
    if is_a(value, list | tuple):
        return ListConfig([_held(each, parent) for each in value])
    if is_a(value, dict | DictConfig) or (
        native.is_known(value) and dataclasses.is_dataclass(value)
    ):
        return DictConfig(value, None, parent)
    return value


def _resolved(value: Any, holder: Any, key: Any = "") -> Any:
    if _is_missing(value):
        return native.options.left_out(f"{_path(holder)}{key}=VALUE")
    if not _is_interpolated(value):
        return value
    if isinstance(value, ListConfig):
        return ListConfig([_resolved(each, holder) for each in value])
    pieces = native.grammar.pieces(value)
    if not native.is_known(pieces):
        return pieces
    if len(pieces) == 3 and not pieces[0] and not pieces[2]:
        return _looked_up(pieces[1], holder)
    return "".join([str(_looked_up(p, holder)) if at % 2 else p for at, p in enumerate(pieces)])


def _path(node: Any) -> str:
    parent = node._parent
    if parent is None:
        return ""
    return _path(parent) + "".join(f"{k}." for k, v in parent._content.items() if v is node)


def _looked_up(text: str, holder: Any) -> Any:
    call = native.grammar.call(text)
    if call is not None:
        name, arguments = call
        return _called(name, [_resolved(_held(each, holder), holder) for each in arguments], holder)
    found = _selected(_resolved(text, holder), holder)
    return native.unknown("an interpolation finds no setting") if found is _ABSENT else found


def _selected(key: Any, holder: Any, is_from_root: bool = True) -> Any:
    if not native.is_known(key):
        return native.unknown("an interpolation's key is not known")
    node, dots = holder, len(key) - len(key.lstrip("."))
    for _ in range(dots - 1):
        node = node._parent
    while is_from_root and not dots and node._parent is not None:
        node = node._parent
    for part in _parts(key):
        if not native.is_known(node):
            return node[part]
        if isinstance(node, ListConfig) and part.isdigit() and int(part) < len(node):
            node = node[int(part)]
        elif isinstance(node, DictConfig) and part in node._content:
            node = node[part]
        else:
            return _ABSENT
    return node


def _parts(key: str) -> Any:
    return [each for each in key.replace("[", ".").replace("]", "").split(".") if each]


def _called(name: Any, arguments: Any, holder: Any) -> Any:
    if name in _RESOLVERS:
        return _RESOLVERS[name](*arguments)
    if name == "oc.env":
        if arguments[0] in os.environ or len(arguments) == 1:
            return os.environ[arguments[0]]
        return None if arguments[1] is None else str(arguments[1])
    if name == "oc.decode":
        return arguments[0] and _held(native.grammar.value_of(arguments[0]), holder)
    if name == "oc.select":
        found = _selected(arguments[0], holder)
        return [*arguments, None][1] if found is _ABSENT else found
    return native.unknown(f"the resolver {name} is not modelled")


def plain(value: Any, resolve: bool, makes_objects: bool = False) -> Any:
    if is_a(value, ListConfig):
        return [plain(each, resolve, makes_objects) for each in value]
    if not is_a(value, DictConfig):
        return value
    made = {
        key: plain(
            value[key] if resolve and not _is_missing(each) else each, resolve, makes_objects
        )
        for key, each in value._content.items()
    }
    return value._type(**made) if makes_objects and value._type is not None else made


class _OmegaConf:
    __immutable__ = True
    __lacks__ = "*"

    def create(self, obj: Any = _ABSENT, parent: Any = None, flags: Any = None) -> Any:
        if not native.is_known(obj):
            return _held(obj, parent)
        obj = native.files.parse("omegaconf", obj) if isinstance(obj, str) else obj
        return _held({} if obj is _ABSENT or obj is None else obj, parent)

    structured = create

    def load(self, file_: Any) -> Any:
        is_open = type(file_).__name__ == "_File"
        return self.create(file_.read() if is_open else native.files.read(str(file_)))

    def save(self, config: Any, f: Any, resolve: bool = False) -> None:
        if type(f).__name__ in ("str", "Path"):
            native.stored.note_written(f, "text")

    def from_dotlist(self, dotlist: Any) -> Any:
        made = DictConfig({})
        made.merge_with_dotlist(dotlist)
        return made

    def from_cli(self, args_list: Any = None) -> Any:
        return self.from_dotlist(command_line(args_list))

    def merge(self, *configs: Any) -> Any:
        made = _held(configs[0], getattr(configs[0], "_parent", None))
        if not is_a(made, DictConfig):
            return native.unknown("these settings are not merged")
        made.merge_with(*configs[1:])
        return made

    unsafe_merge = merge

    def update(
        self, cfg: Any, key: str, value: Any = None, *, merge: bool = True, force_add: bool = False
    ) -> None:
        if not native.is_known(key):
            native.forget("a setting that is not known is changed", cfg)
            return
        *path, last = _parts(key)
        for part in path:
            if isinstance(cfg, DictConfig) and cfg.get(part) is None:
                cfg[part] = {}
            cfg = cfg[int(part) if isinstance(cfg, list) else part]
        if isinstance(cfg, list):
            cfg[int(last)] = value
        elif merge:
            cfg.merge_with({last: value})
        else:
            cfg[last] = value

    def select(self, cfg: Any, key: str, *, default: Any = None, **throws: Any) -> Any:
        found = _selected(key, cfg, False) if native.is_known(cfg) else cfg[key]
        return default if found is _ABSENT else found

    def to_container(
        self, cfg: Any, *, resolve: bool = False, throw_on_missing: bool = False
    ) -> Any:
        return plain(cfg, resolve)

    def to_object(self, cfg: Any) -> Any:
        return plain(cfg, True, True)

    def to_yaml(self, cfg: Any, **options: Any) -> Any:
        return native.unknown("settings as YAML are not modelled", str)

    def resolve(self, cfg: Any) -> None:
        for key in list(cfg) if is_a(cfg, DictConfig) else ():
            if _is_interpolated(cfg._content[key]):
                cfg[key] = cfg[key]
            self.resolve(cfg._content[key])

    def is_missing(self, cfg: Any, key: Any) -> Any:
        return _is_missing(cfg._content.get(key))

    def is_config(self, obj: Any) -> Any:
        return isinstance(obj, DictConfig | ListConfig)

    def is_dict(self, obj: Any) -> Any:
        return isinstance(obj, DictConfig)

    def is_list(self, obj: Any) -> Any:
        return isinstance(obj, ListConfig)

    def register_new_resolver(self, name: str, resolver: Any, **options: Any) -> None:
        _RESOLVERS[name] = resolver

    def has_resolver(self, name: str) -> Any:
        return name in _RESOLVERS

    def set_struct(self, conf: Any, value: Any) -> None:
        """It only makes more things fail."""

    set_readonly = set_struct


OmegaConf = _OmegaConf()


class open_dict:  # noqa: N801
    def __init__(self, config: Any) -> None:
        self._config = config

    def __enter__(self) -> Any:
        return self._config

    def __exit__(self, *details: Any) -> None:
        pass


read_write = open_dict
