"""pytest and unittest. A failure that a test expects, or that a patch may prevent, is no error."""

from typing import Any

from ...intrinsics import native


class raises:  # noqa: N801
    __swallows__ = (BaseException,)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        pass

    def __enter__(self) -> Any:
        return native.unknown("it is not known what is raised", object)

    def __exit__(self, *details: Any) -> bool:
        return True


class TestCase:
    assertRaises = assertRaisesRegex = assertRaisesRegexp = raises  # noqa: N815

    def __getattr__(self, name: str) -> Any:
        return native.unknown(f"TestCase.{name} is not modelled")


class _Patch(raises):
    def __call__(self, function: Any) -> Any:
        return native.unknown("a function runs under a patch")

    def start(self) -> None:
        native.files.note_patch()


class patch(_Patch):  # noqa: N801
    object = dict = multiple = _Patch
