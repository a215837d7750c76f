"""`enum`."""

from typing import Any

from ...intrinsics import native


class auto:  # noqa: N801
    pass


class EnumMeta(type):
    __members__: Any

    def __new__(mcs, name: str, bases: Any, namespace: Any, **options: Any) -> Any:
        values = {
            k: v for k, v in namespace.items() if k[0] not in "_\0" and not native.is_descriptor(v)
        }
        cls: Any = super().__new__(
            mcs, name, bases, {k: v for k, v in namespace.items() if k not in values}
        )
        cls.__members__, last = {}, 0
        for key, value in values.items():
            last = (
                cls._generate_next_value_(key, 1, len(cls.__members__), [last])
                if type(value) is auto
                else value
            )
            same = [
                each
                for each in cls.__members__.values()
                if type(last) in (int, str) and each._value_ == last
            ]
            cls.__members__[key] = same[0] if same else _member(cls, key, last)
            setattr(cls, key, cls.__members__[key])
        cls._member_map_ = cls.__members__
        return cls

    def __call__(cls: Any, value: Any, names: Any = None) -> Any:
        if names is not None:
            listed = names.replace(",", " ").split() if isinstance(names, str) else names
            return EnumMeta(
                value, (cls,), listed if isinstance(listed, dict) else {n: auto() for n in listed}
            )
        for member in cls.__members__.values():
            if member is value or member._value_ == value:
                return member
        if (member := cls._missing_(value)) is None:
            raise ValueError(f"no {cls.__name__} has this value")
        return member

    def __iter__(cls) -> Any:
        return iter([each for name, each in cls.__members__.items() if each._name_ == name])

    def __len__(cls) -> int:
        return len(list(cls))

    def __bool__(cls) -> bool:
        return True

    def __getitem__(cls, name: str) -> Any:
        return cls.__members__[name]

    def __contains__(cls, member: Any) -> bool:
        return member in list(cls)


EnumType = EnumMeta


def _member(cls: Any, name: str, value: Any) -> Any:
    args = value if type(value) is tuple else (value,)
    member = cls.__new__(cls, *args)
    member._name_ = name
    if "_value_" not in vars(member):
        member._value_ = value
    member.__init__(*args)
    return member


class Enum(metaclass=EnumMeta):
    __immutable__ = True
    _name_: str
    _value_: Any

    @property
    def name(self) -> str:
        return self._name_

    @property
    def value(self) -> Any:
        return self._value_

    @staticmethod
    def _generate_next_value_(name: str, start: int, count: int, last_values: Any) -> Any:
        return last_values[-1] + 1

    @classmethod
    def _missing_(cls, value: Any) -> Any:
        return None

    def __str__(self) -> str:
        return f"{type(self).__name__}.{self._name_}"

    def __repr__(self) -> str:
        return f"<{type(self).__name__}.{self._name_}: {self._value_!r}>"


class IntEnum(int, Enum):
    def __str__(self) -> str:
        return str(self._value_)


class StrEnum(str, Enum):
    def __str__(self) -> str:
        return str(self._value_)

    @staticmethod
    def _generate_next_value_(name: str, start: int, count: int, last_values: Any) -> Any:
        return name.lower()
