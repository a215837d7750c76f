# LeNet-5 fed MNIST's 28×28 images, which fc1 was not sized for. This one fails.
framework: pytorch
input: [N, 1, 28, 28]
layers:
  - {name: conv1, type: Conv2d, in_channels: 1, out_channels: 6, kernel_size: 5}
  - ReLU
  - {name: pool1, type: MaxPool2d, kernel_size: 2}
  - {name: conv2, type: Conv2d, in_channels: 6, out_channels: 16, kernel_size: 5}
  - ReLU
  - {name: pool2, type: MaxPool2d, kernel_size: 2}
  - Flatten
  - {name: fc1, type: Linear, in_features: 16*5*5, out_features: 120}
  - ReLU
  - {name: fc2, type: Linear, in_features: 120, out_features: 84}
  - ReLU
  - {name: fc3, type: Linear, in_features: 84, out_features: 10, expect: [N, 10]}
