"""The shape rules of operators, a file per family. Importing a file registers its rules.

A file states each contract of its family once, as a function of shapes, such as `convolve`. Its
rules only read a node and call that. Those marked `@shape_rule` read ONNX's operators, which every
format borrows. Those marked `@layer_rule` read operators of our own, for what ONNX cannot say.
"""
