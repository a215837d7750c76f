"""TensorFlow 1 and 2."""
