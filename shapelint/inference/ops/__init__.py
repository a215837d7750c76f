"""The shape rules of ONNX operators, a file per family. Importing a file registers its rules."""

import pkgutil
from importlib import import_module

for _module in pkgutil.iter_modules(__path__):
    if not _module.ispkg:
        import_module(f"{__name__}.{_module.name}")
