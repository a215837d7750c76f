framework: pytorch
input: [N, 4, H, 8]
layers:
  - {name: halve, type: PixelUnshuffle, downscale_factor: 2}
