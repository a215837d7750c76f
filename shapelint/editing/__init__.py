"""Turning a checked fix into an edit of the text. See docs/fixing.md."""
