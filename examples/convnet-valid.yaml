# convnet-same.yaml with VALID padding, which leaves 4×4×64. This one fails.
framework: tensorflow
input: [N, 28, 28, 3]
layers:
  - {name: conv1, type: Conv2D, filters: 32, kernel_size: 5, padding: valid, activation: relu}
  - {name: pool1, type: MaxPooling2D, pool_size: 2}
  - {name: conv2, type: Conv2D, filters: 64, kernel_size: 5, padding: valid, activation: relu}
  - {name: pool2, type: MaxPooling2D, pool_size: 2}
  - Flatten
  - {name: fc, type: Dense, in_features: 7*7*64, units: 10}
