framework: keras
input: [N, 44, 44, 3]
layers:
  - {name: conv, type: Conv2D, filters: 8, kernel_size: 3, strides: 2, padding: same}
  - {name: pool1, type: MaxPooling2D, pool_size: 2}
  - {name: pool2, type: MaxPooling2D, pool_size: 2}
