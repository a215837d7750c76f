# These match by name: pre-commit has no type for ONNX, and takes a Git LFS pointer for text.
- id: shapelint
  name: shapelint
  description: Check the tensor shapes of neural networks.
  entry: shapelint check --skip-non-models
  language: python
  files: (?i)\.(onnx|keras|h5|hdf5|tflite|pb|pbtxt|prototxt|json|yaml|yml|toml|py|ipynb|npy|npz|csv|tsv|txt|pkl|wav|png|jpg|jpeg|pt|pth|ckpt|bin|safetensors)$
  require_serial: true # shapelint spreads the work itself, and sums up once
  verbose: true # so that warnings show when the hook passes

- id: shapelint-strict
  name: shapelint (strict)
  description: The same check, failing on warnings too.
  entry: shapelint check --skip-non-models --fail-on warning
  language: python
  files: (?i)\.(onnx|keras|h5|hdf5|tflite|pb|pbtxt|prototxt|json|yaml|yml|toml|py|ipynb|npy|npz|csv|tsv|txt|pkl|wav|png|jpg|jpeg|pt|pth|ckpt|bin|safetensors)$
  require_serial: true
  verbose: true

- id: shapelint-fix
  name: shapelint (fix)
  description: The same check, which first repairs the errors that have a safe edit.
  entry: shapelint check --skip-non-models --fix
  language: python
  files: (?i)\.(onnx|keras|h5|hdf5|tflite|pb|pbtxt|prototxt|json|yaml|yml|toml|py|ipynb|npy|npz|csv|tsv|txt|pkl|wav|png|jpg|jpeg|pt|pth|ckpt|bin|safetensors)$
  require_serial: true
  verbose: true
