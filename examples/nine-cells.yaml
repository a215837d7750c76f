# Nine cells under a window of 4, padded in each way. Try `shapelint shapes` on it.
framework: tensorflow
input: [1, 9, 1]
layers:
  - {name: same, type: MaxPooling1D, from: input, pool_size: 4, padding: same, expect: [1, 3, 1]}
  - {name: valid, type: MaxPooling1D, from: input, pool_size: 4, padding: valid, expect: [1, 2, 1]}
  # One cell on each side, as PyTorch's padding=1 gives.
  - {name: symmetric, type: MaxPooling1D, from: input, pool_size: 4, padding: 1, expect: [1, 2, 1]}
  - {name: same_stride_1, type: MaxPooling1D, from: input, pool_size: 4, strides: 1, padding: same, expect: [1, 9, 1]}
  - {name: valid_stride_1, type: MaxPooling1D, from: input, pool_size: 4, strides: 1, padding: valid, expect: [1, 6, 1]}
