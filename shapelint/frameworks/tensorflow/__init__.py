"""TensorFlow 1 and 2. Keras builds on it: its tensors are these, and `keras.ops` is lowered here.

`raw_ops/` has the operations of graph files, `ops/` the functions that saved Keras models and
source both call, and `functions/` those that only source does.
"""
