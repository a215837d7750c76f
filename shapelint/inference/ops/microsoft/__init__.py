"""The operators that onnxruntime's quantizer and optimizers write. Importing registers them."""

from . import attention, fused, quantized

__all__ = ["attention", "fused", "quantized"]
