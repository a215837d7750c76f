"""What the tensors of torch, NumPy, TensorFlow and `keras.ops` share."""
