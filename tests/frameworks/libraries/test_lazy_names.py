"""A library's names have the values that importing it would give them."""

import pytest

LIBRARIES = {
    "a table that a decorator fills": {
        "lib.py": """
            TABLE = {}
            def listed(function):
                TABLE[function.__name__] = function
                return function
            @listed
            def wide(): return 7
            def size(): return TABLE["wide"]()
            """
    },
    "a table that another module's call fills": {
        "lib/__init__.py": "from .wide import size",
        "lib/table.py": "TABLE = {}\ndef register_size(name, size):\n    TABLE[name] = size\n",
        "lib/wide.py": """
            from .table import TABLE, register_size
            def size(): return TABLE["wide"]
            register_size("wide", 7)
            """,
    },
    "a lazy table, of which type checkers are told": {
        "lib/__init__.py": """
            from typing import TYPE_CHECKING
            if TYPE_CHECKING:
                from .other import *
                from .sizes import *
            else:
                import sys
                sys.modules[__name__] = Lazy()
            """,
        "lib/other.py": "__all__ = []\ndef size(): return 3",
        "lib/sizes.py": "def size(): return 7",
    },
    "a decorator that exports": {
        "lib/__init__.py": "from .sizes import *",
        "lib/sizes.py": """
            import sys
            __all__ = []
            def export(function):
                sys.modules[function.__module__].__all__.append(function.__name__)
                return function
            @export
            def size(): return 7
            """,
    },
    "a name that is bound twice": {"lib.py": "A = 3\nB = A + 4\nA = 0\ndef size(): return A + B"},
    "private names": {
        "lib.py": """
            class Frozen:
                def __init__(self): self.__size = 7
                def size(self): return 3 if hasattr(self, "__size") else self._Frozen__size
            size = Frozen().size
            """
    },
    "a function's code": {
        "lib.py": """
            def forward(a, b, *c, d): e = 1
            code = forward.__code__
            def size(): return code.co_varnames.index("e") + code.co_argcount + 1
            """
    },
    "a context variable": {
        "lib.py": """
            from contextvars import ContextVar
            SIZE = ContextVar("size", default=7)
            def size():
                SIZE.reset(SIZE.set(3))
                return SIZE.get()
            """
    },
}


@pytest.mark.parametrize("files", LIBRARIES.values(), ids=LIBRARIES)
def test_a_name_has_its_value(install, width, files):
    install(files)
    assert width("import lib\ny = torch.ones(2, lib.size())") == 7


def test_recursion_on_what_is_not_known_ends(install, width):
    walk = """
        import os
        def walk(path):
            for name in os.listdir(path):
                if name: walk(name)
                else: walk(path)
            return 7
        """
    install({"lib.py": walk})
    assert width("import lib\ny = torch.ones(2, lib.walk(input()))") == 7


def test_a_missing_library_is_named_once(install, check):
    script = """
        import timm
        for name in ("a", "b"):
            timm.create_model(name)(torch.ones(1, 3, 8, 8))
        """
    (warning,) = check(script, severity="warning")
    assert "timm is not installed" in warning["message"]
    assert "--python-path" in warning["help"]


def test_a_failure_in_a_library_is_reported_at_the_users_line(install, check):
    install({"lib.py": "import torch\n\ndef join(x):\n    return x @ torch.ones(3, 3)\n"})
    (error,) = check("\nimport lib\nlib.join(torch.ones(2, 4))")
    assert (error["file"], error["line"]) == ("train.py", 3)
    assert any(each["file"].endswith("lib.py") and each["line"] == 4 for each in error["related"])
