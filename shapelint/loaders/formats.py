from .registry import suffixes

SUFFIXES = suffixes()
