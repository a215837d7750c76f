framework: pytorch
inputs: {image: [N, 3, H, W]}
layers:
  - {name: stem/conv, type: Conv2d, out_channels: 8, kernel_size: 3, stride: 2, padding: 1}
  - {name: stem/pool, type: MaxPool2d, kernel_size: 2}
  - {name: head/pool, type: MaxPool2d, kernel_size: 2}
