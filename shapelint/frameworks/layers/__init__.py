"""The layers that Keras, Caffe and YAML specs share, each lowered from its named arguments."""
