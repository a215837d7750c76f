"""Dicts whose keys are attributes: EasyDict, and the `CfgNode` of yacs."""

import copy
from ast import literal_eval
from typing import Any

from ...intrinsics import native
from .common import is_a, refuse


class AttributeDict(dict[Any, Any]):
    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(name)
        return self[name]

    def __setattr__(self, name: str, value: Any) -> None:
        self[name] = value


class EasyDict(AttributeDict):
    def __init__(self, d: Any = None, **kwargs: Any) -> None:
        self.update(d, **kwargs)

    def __setitem__(self, name: str, value: Any) -> None:
        if native.is_known(value) and type(value) in (list, tuple):
            value = type(value)([EasyDict(each) if is_a(each, dict) else each for each in value])
        elif is_a(value, dict) and not isinstance(value, EasyDict):
            value = EasyDict(value)
        super().__setitem__(name, value)

    def update(self, e: Any = None, **f: Any) -> None:  # type: ignore[override]
        for name, value in dict({} if e is None else e, **f).items():
            self[name] = value


class CfgNode(AttributeDict):
    def __init__(
        self, init_dict: Any = None, key_list: Any = None, new_allowed: bool = False
    ) -> None:
        for name, value in ({} if init_dict is None else init_dict).items():
            self[name] = CfgNode(value) if is_a(value, dict) else copy.deepcopy(value)

    @classmethod
    def load_cfg(cls, cfg_file_obj_or_str: Any) -> Any:
        source = cfg_file_obj_or_str
        return cls(native.files.parse("yaml", source if isinstance(source, str) else source.read()))

    def clone(self) -> Any:
        return copy.deepcopy(self)

    def merge_from_file(self, cfg_filename: Any) -> None:
        self.merge_from_other_cfg(native.files.parse("yaml", native.files.read(str(cfg_filename))))

    def merge_from_other_cfg(self, cfg_other: Any) -> None:
        if not native.is_known(cfg_other):
            native.forget("settings that are not known are merged in", self)
            return
        for name, value in (cfg_other or {}).items():
            if is_a(value, dict) and is_a(self.get(name), CfgNode):
                self[name].merge_from_other_cfg(value)
            else:
                self[name] = _decoded(value, self.get(name))

    def merge_from_list(self, cfg_list: Any) -> None:
        if not native.is_known(cfg_list) or not all(map(native.is_known, cfg_list[::2])):
            native.forget("settings that are not known are merged in", self)
            return
        for key, value in zip(cfg_list[::2], cfg_list[1::2], strict=False):
            node, (*path, last) = self, key.split(".")
            for part in path:
                node = node.get(part, {})
            if last not in node:
                refuse(f"Non-existent key: {key}")
            node[last] = _decoded(value, node[last])

    def freeze(self) -> None:
        """It only makes more things fail."""

    defrost = freeze

    def set_new_allowed(self, is_new_allowed: bool) -> None:
        pass

    def dump(self, **options: Any) -> Any:
        return native.unknown("settings as YAML are not modelled", str)


def _decoded(value: Any, old: Any) -> Any:
    if is_a(value, dict):
        return CfgNode(value)
    if is_a(value, str):
        try:
            value = literal_eval(value)
        except (ValueError, SyntaxError):
            return value
    if is_a(value, list | tuple) and is_a(old, list | tuple):
        return type(old)(value)
    return copy.deepcopy(value)
