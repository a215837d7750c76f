"""The parts of NumPy that are written as plain Python, for the evaluator to read."""
