"""The libraries that are read, and the plumbing in them that is not."""

from .model import Model

MODELS: dict[str, Model] = {}
# Never read, and taken to change nothing that they are given.
PASSED_OVER: frozenset[str] = frozenset()
# For a module that is read: the file under `polyfills/` whose names take the place of its own.
SUMMARIES: dict[str, str] = {}
