"""A spec as people really type and save it means the same as the clean one."""

import json
import textwrap

import pytest
import yaml

from tests.support.layers import analyze_spec, shapes

CLEAN = """\
framework: keras
input: [N, 9, 8, 3]
layers:
  - {name: pad, type: ZeroPadding2D, padding: [[0, 1], [2, 3]]}
  - {name: conv, type: Conv2D, filters: 16, kernel_size: [3, 5], strides: 2, padding: same}
  - name: pool
    type: MaxPooling2D
    pool_size: [2, 3]
  - Flatten
"""
SHAPES = {
    "pad": ["N", 10, 13, 3],
    "conv": ["N", 5, 7, 16],
    "pool": ["N", 2, 2, 16],
    "flatten": ["N", 64],
}

EDITS = {
    "a tuple among braces": ("[3, 5]", "(3, 5)"),
    "a tight tuple": ("[3, 5]", "(3,5)"),
    "a tuple on its own line": ("[2, 3]\n", "(2, 3)  # rows (first), columns\n"),
    "nested tuples": ("[[0, 1], [2, 3]]", "((0, 1), (2, 3))"),
    "a tuple of one": ("strides: 2", "strides: (2,)"),
    "a tuple of arithmetic": ("[3, 5]", "((1 + 2), 2*(1 + 1) + 1)"),
    "a quoted tuple": ("[3, 5]", '"(3, 5)"'),
    "a dumped tuple": ("[3, 5]", "!!python/tuple [3, 5]"),
    "an unclosed bracket in a comment": ("layers:", "layers:  # it's (so far, untested"),
    "torch's module": ("Conv2D", "torch.nn.Conv2d"),
    "Keras's module": ("Conv2D", "layers.Conv2D"),
    "snake case": ("MaxPooling2D", "max_pooling_2d"),
    "an empty call": ("Flatten", "nn.Flatten()"),
    "SAME": ("same", "SAME"),
    "a framework in capitals": ("keras", "TensorFlow"),
    "None": ("[N,", "[None,"),
    "a quoted None": ("[N,", '["None",'),
    "a question mark": ("[N,", "[?,"),
    "minus one": ("[N,", "[-1,"),
    "a shape as a tuple": ("[N, 9, 8, 3]", "(None, 9, 8, 3)"),
    "a shape without brackets": ("[N, 9, 8, 3]", "N, 9, 8, 3"),
    "a quoted number": ("16", '"16"'),
    "a whole float": ("16", "16.0"),
    "a leading zero": ("16", "016"),
    "a times sign": ("16", "4×4"),
    "curly quotes": ("same", "“same”"),
    "a hard space": ("filters: 16", "filters:\u00a016"),
    "Keras's input_shape as well": ("name: pad,", "name: pad, input_shape: (9, 8, 3),"),
    "Keras's input_shape alone": (
        "input: [N, 9, 8, 3]\nlayers:\n  - {",
        "layers:\n  - {input_shape: [9, 8, 3], ",
    ),
    "harmless arguments": ("strides: 2", "strides: 2, use_bias: False, kernel_initializer: {a: 1}"),
    "an argument set to None": ("    pool_size", "    strides: None\n    pool_size"),
    "a tab after a colon": ("type: MaxPooling2D", "type:\tMaxPooling2D"),
    "document markers": ("framework", "%YAML 1.2\n---\nversion: 1\nframework"),
    "an empty last document": ("Flatten\n", "Flatten\n---\n"),
}
ANCHORED = "defaults: &wide {type: Conv2D, filters: 99, padding: same}\n" + CLEAN.replace(
    "type: Conv2D", "<<: *wide"
).replace(", padding: same}", "}")
FILES = {
    **{name: CLEAN.replace(*edit).encode() for name, edit in EDITS.items()},
    **{
        name: CLEAN.encode(name)
        for name in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
    },
    "CRLF": CLEAN.replace("\n", "\r\n").encode(),
    "a legacy code page": f"# modèle\n{CLEAN}".encode("cp1252"),
    "indented throughout": textwrap.indent(CLEAN, "    ").encode(),
    "anchors and a merge key": ANCHORED.encode(),
    "block style": yaml.safe_dump(yaml.safe_load(CLEAN)).encode(),
    "JSON": json.dumps(yaml.safe_load(CLEAN)).encode(),
}


@pytest.mark.parametrize("data", FILES.values(), ids=FILES)
def test_variant(data):
    assert data != CLEAN.encode()
    assert shapes(analyze_spec(data)) == SHAPES
