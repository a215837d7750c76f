"""ONNX models, read without their weights."""

from .model import load, load_onnx, load_onnx_model

__all__ = ["load", "load_onnx", "load_onnx_model"]
