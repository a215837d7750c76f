"""The shape rules of ONNX operators, a file per family. Importing a file registers its rules.

The families that most models need are imported here. The registry imports every other file of
this package when it first meets an operator that these lack.
"""

from importlib import import_module

_COMMON = """arithmetic gathering generators joining matmul normalizing padding reductions reshaping
    resizing slicing unary windows"""

for _name in _COMMON.split():
    import_module(f"{__name__}.{_name}")
