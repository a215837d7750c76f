import pytest

from shapelint.errors import UsageError
from shapelint.input_spec import parse_dim, parse_input, parse_sizes

INPUTS = {
    "1,3,224,224": (None, (1, 3, 224, 224)),
    "image=N,3,H,W": ("image", ("N", 3, "H", "W")),
    "a=b:0=1,0": ("a=b:0", (1, 0)),
    "scale=": ("scale", ()),
    "": (None, ()),
    "(None, 28, 28)": (None, (None, 28, 28)),
    "[?,-1,4]": (None, (None, None, 4)),
    "(5,)": (None, (5,)),
    "1x3x8x8": (None, (1, 3, 8, 8)),
}


@pytest.mark.parametrize(("flag", "expected"), INPUTS.items())
def test_input(flag, expected):
    assert parse_input(flag) == expected


@pytest.mark.parametrize("flag", ["1,,3", "1,-2", "1.5", "1 3", "2*H", "9" * 5000, "²"])
def test_bad_input(flag):
    with pytest.raises(UsageError):
        parse_input(flag)


DIMS = {
    "H=224": [224],
    "H=256, 224,256": [224, 256],
    "H=1..4": [1, 2, 3, 4],
    "H=320..400:32": [320, 352, 384],
    "H=0,4..8:2": [0, 4, 6, 8],
}


@pytest.mark.parametrize(("flag", "sizes"), DIMS.items())
def test_dim(flag, sizes):
    name, parsed = parse_dim(flag)
    assert (name, list(parsed)) == ("H", sizes)


def test_a_range_is_not_spelled_out():
    assert parse_sizes("1..1000000000000") == range(1, 10**12 + 1)


BAD_DIMS = [
    "224",
    "=4",
    "H=",
    "H=-1",
    "H=8..4",
    "H=1..8:0",
    "H=1..W",
    "H=1,024",
    "H=1,2..99999999",
    "H=1.." + "9" * 20,
]


@pytest.mark.parametrize("flag", BAD_DIMS)
def test_bad_dim(flag):
    with pytest.raises(UsageError):
        parse_dim(flag)
