"""Keras and TensorFlow, as far as shapes go."""
