"""Registering a rule in onnxruntime's own domain."""

from functools import partial

from ...registry import shape_rule

microsoft_rule = partial(shape_rule, domain="com.microsoft")
