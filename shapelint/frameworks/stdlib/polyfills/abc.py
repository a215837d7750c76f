"""An abstract class has the shapes that it would have as a plain one."""

from typing import Any

ABCMeta = type
abstractclassmethod = classmethod
abstractstaticmethod = staticmethod
abstractproperty = property


class ABC:
    pass


def abstractmethod(function: Any) -> Any:
    return function
