"""What a node must meet because it stands in an ONNX file, besides its operator's shape rule.

Other formats lower to the same operators, and are held to none of this.
"""
