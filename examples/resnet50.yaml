# ResNet-50 as torchvision builds it. One stage is written out, and the others reuse it.
framework: pytorch
input: [N, 3, 224, 224]
layers:
  - {name: conv1, type: Conv2d, out_channels: 64, kernel_size: 7, stride: 2, padding: 3, bias: false}
  - BatchNorm2d
  - ReLU
  - {name: maxpool, type: MaxPool2d, kernel_size: 3, stride: 2, padding: 1}
  - name: layer1
    with: {width: 64, step: 1, blocks: 3}
    layers: &stage
      - name: first
        layers: &bottleneck
          - {name: conv1, type: Conv2d, out_channels: width, kernel_size: 1, bias: false}
          - BatchNorm2d
          - ReLU
          - {name: conv2, type: Conv2d, out_channels: width, kernel_size: 3, stride: step, padding: 1, bias: false}
          - BatchNorm2d
          - ReLU
          - {name: conv3, type: Conv2d, out_channels: 4*width, kernel_size: 1, bias: false}
          - BatchNorm2d
      - {name: downsample, type: Conv2d, from: block_input, out_channels: 4*width, kernel_size: 1, stride: step, bias: false}
      - {name: shortcut, type: BatchNorm2d}
      - {type: Add, from: [first, shortcut]}
      - ReLU
      - name: rest
        repeat: blocks - 1
        layers:
          - {name: branch, with: {step: 1}, layers: *bottleneck}
          - {type: Add, from: [branch, block_input]}
          - ReLU
  - {name: layer2, with: {width: 128, step: 2, blocks: 4}, layers: *stage}
  - {name: layer3, with: {width: 256, step: 2, blocks: 6}, layers: *stage}
  - {name: layer4, with: {width: 512, step: 2, blocks: 3}, layers: *stage}
  - {name: avgpool, type: AdaptiveAvgPool2d, output_size: 1}
  - Flatten
  - {name: fc, type: Linear, in_features: 2048, out_features: 1000}
