"""Where `--fix` edits a spec."""

import pytest

from tests.support.edits import assert_fixed

MAP = "framework: pytorch\ninput: [N, 8, 4, 4]\n{}layers:\n- Flatten\n- {}\n"
SKIP = (
    "framework: {}\ninput: [N, 8, 8, 8]\nlayers:\n- {{name: x, type: ReLU}}\n- {}\n"
    "- {{name: y, type: ReLU}}\n- {{type: Add, from: [x, y]}}\n"
)


def dense(size, before=""):
    return MAP.format(before, f"{{type: Linear, in_features: {size}, out_features: 10}}")


def conv(rest):
    return SKIP.format("pytorch", "{type: Conv2d, out_channels: 8, kernel_size: 3" + rest)


EDITS = {
    "a number": dense("«100|128»"),
    "a product": dense("8*«7*7|4*4»"),
    "in quotes": dense("'8 × «7 × 7|4 × 4»'"),
    "a variable": dense("8*side*side", "with: {side: «7|4»}\n"),
    "an anchor": dense("*flat", "x-flat: &flat «100|128»  # the map\n"),
    "a pair": conv(", padding: («0, 0|1, 1»)}"),
    "a list on lines": SKIP.format(
        "pytorch",
        "type: Conv2d\n  out_channels: 8\n  kernel_size: 3\n  padding:\n    - «2|1»\n    - «2|1»",
    ),
    "a new key": conv("«|, padding: 1» }"),
    "a new line": SKIP.format(
        "pytorch", "type: Conv2d\n  out_channels: 8\n  kernel_size: 3  # odd«|\n  padding: 1»"
    ),
    "a mode": SKIP.format(
        "keras", "{type: Conv2D, filters: 8, kernel_size: 3, padding: «valid|same»}"
    ),
    "a mode in capitals": SKIP.format(
        "keras", "{type: Conv2D, filters: 8, kernel_size: 3, padding: '«VALID|SAME»'}"
    ),
    "a target": "framework: keras\ninput: [N, 128]\nlayers:\n"
    "- {type: Reshape, target_shape: [4, 4, «6|8»]}",
}


@pytest.mark.parametrize("text", EDITS.values(), ids=EDITS)
def test_the_edit(text, project):
    assert_fixed({"net.yaml": text}, "net.yaml")


def test_json_stays_json(project):
    text = (
        '{"framework": "keras", "input": [1, 8, 8, 8], "layers": [{"name": "x", "type": "ReLU"},\n'
        '{"name": "y", "type": "Conv2D", "filters": 8, "kernel_size": 3«|, "padding": "same"»},\n'
        '{"type": "Add", "from": ["x", "y"]}]}'
    )
    assert_fixed({"net.json": text}, "net.json")


def test_a_new_line_ends_as_the_others_do(project):
    assert_fixed({"net.yaml": EDITS["a new line"].replace("\n", "\r\n")}, "net.yaml")
