"""The files that a script opens: data, checkpoints and stored models."""
