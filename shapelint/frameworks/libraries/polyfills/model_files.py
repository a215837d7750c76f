"""How the model of an Ultralytics file is built, by the package and by YOLOv5's repository."""

from typing import Any

from ...intrinsics import native, plumbing


def by_package(path: str) -> Any:
    package, head = native.import_module("ultralytics"), plumbing.model_file(path)["head"]
    has_own_class = bool(head) and "RTDETR" in head[-1][2]  # `YOLO` refuses such a file
    return (package.RTDETR if has_own_class else package.YOLO)(path).model.eval()


def by_repository(path: str) -> Any:
    return native.import_module("models.yolo").Model(plumbing.model_file(path)).eval()
