"""The functions by which a script opens files, as Python that the evaluator reads."""
