# A U-Net for images of any height and width. `shapelint sizes` says which of them really work.
framework: keras
input: [N, H, W, 3]
layers:
  - name: down1
    with: {width: 64}
    layers: &two_convolutions
      - {name: conv1, type: Conv2D, filters: width, kernel_size: 3, padding: same, activation: relu}
      - {name: conv2, type: Conv2D, filters: width, kernel_size: 3, padding: same, activation: relu}
  - {name: pool1, type: MaxPooling2D}
  - {name: down2, with: {width: 128}, layers: *two_convolutions}
  - {name: pool2, type: MaxPooling2D}
  - {name: down3, with: {width: 256}, layers: *two_convolutions}
  - {name: pool3, type: MaxPooling2D}
  - {name: down4, with: {width: 512}, layers: *two_convolutions}
  - {name: pool4, type: MaxPooling2D}
  - {name: bottom, with: {width: 1024}, layers: *two_convolutions}
  - {name: up4, type: Conv2DTranspose, filters: 512, kernel_size: 2, strides: 2}
  - {name: skip4, type: Concatenate, from: [up4, down4]}
  - {name: mix4, with: {width: 512}, layers: *two_convolutions}
  - {name: up3, type: Conv2DTranspose, filters: 256, kernel_size: 2, strides: 2}
  - {name: skip3, type: Concatenate, from: [up3, down3]}
  - {name: mix3, with: {width: 256}, layers: *two_convolutions}
  - {name: up2, type: Conv2DTranspose, filters: 128, kernel_size: 2, strides: 2}
  - {name: skip2, type: Concatenate, from: [up2, down2]}
  - {name: mix2, with: {width: 128}, layers: *two_convolutions}
  - {name: up1, type: Conv2DTranspose, filters: 64, kernel_size: 2, strides: 2}
  - {name: skip1, type: Concatenate, from: [up1, down1]}
  - {name: mix1, with: {width: 64}, layers: *two_convolutions}
  - {name: mask, type: Conv2D, filters: 2, kernel_size: 1, activation: softmax}
