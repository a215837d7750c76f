"""What polyfills import. The evaluator binds each name to its model of that module."""

from typing import Any

native: Any  # the functions that are registered under `native.`
torch: Any
nn: Any
F: Any
np: Any
tf: Any
keras: Any
einops: Any
plumbing: Any  # for the summaries of libraries
