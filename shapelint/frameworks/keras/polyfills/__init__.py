"""The parts of Keras that are written as plain Python, for the evaluator to read."""
