"""The parts of TensorFlow that are written as plain Python, for the evaluator to read."""
