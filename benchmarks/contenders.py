"""What is timed: shapelint's command, and each peer's few lines of Python."""

import sys
import sysconfig
from pathlib import Path
from typing import NamedTuple

SHAPELINT = str(Path(sysconfig.get_path("scripts"), "shapelint"))
# torchvision registers these two, which a CPU build of torch does not declare.
IMPORT_TORCH = """import torch
for name in ("nms", "qnms") if torch.version.cuda is None else ():
    torch.library.define(f"torchvision::{name}", "(Tensor a, Tensor b, float c) -> Tensor")
"""

# It prints how long the work took once the imports were done.
_SCRIPT = """import sys, time
{imports}
path, start = sys.argv[1], time.perf_counter()
{work}
print(time.perf_counter() - start)
"""


class Tool(NamedTuple):
    name: str
    imports: str
    work: str

    def command(self, path, python=sys.executable):
        return [python, "-c", _SCRIPT.format(imports=self.imports, work=self.work), str(path)]


_LOAD = "onnx.load(path, load_external_data=False)"
LIBRARY = Tool(
    "shapelint",
    "import shapelint.api, shapelint.loaders.onnx, shapelint.loaders.keras.text\n"
    "shapelint.inference.registry.registered_operators()\n"
    "shapelint.lint.plugins.load_plugins()",
    "shapelint.check(path)",
)
ONNX = Tool(
    "onnx, strict",
    "import onnx",
    f"onnx.shape_inference.infer_shapes({_LOAD}, strict_mode=True, data_prop=True)",
)
SYMBOLIC = [
    Tool(
        "onnxruntime, symbolic",
        "import onnx\nfrom onnxruntime.tools.symbolic_shape_infer import SymbolicShapeInference",
        f"SymbolicShapeInference.infer_shapes({_LOAD}, auto_merge=True)",
    ),
    Tool(
        "onnx-shape-inference",
        "import onnx_ir, onnx_shape_inference",
        "onnx_shape_inference.infer_symbolic_shapes(onnx_ir.load(path))",
    ),
]
KERAS = Tool("Keras", "import keras", "keras.models.model_from_json(open(path).read())")
