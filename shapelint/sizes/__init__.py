"""Solving what a model requires of its input sizes."""
