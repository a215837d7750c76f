import pytest

from shapelint.errors import UsageError
from shapelint.graph import Graph, Input
from shapelint.inference import write_shape
from shapelint.inference.inputs import resolve_inputs
from shapelint.input_spec import InputSpec
from shapelint.symbolic import bounds


def resolved(shapes, inputs=None, **dims):
    graph = Graph([Input(name, shape) for name, shape in shapes.items()], [], [])
    found, _ = resolve_inputs(graph, InputSpec(inputs or {}, dims))
    return [write_shape(shape) for shape in found.values()]


NAMES = {
    "channels first": ((None, 3, "?", -1), "N×3×H×W"),
    "channels last": (("", None, None, 3), "N×H×W×3"),
    "other characters": (("p2o.dim 0", "2d", "in", "max"), "p2o_dim_0×_2d×in_×max_"),
    "names that would collide": (("a.b", "a_b"), "a_b_2×a_b"),
    "a nameless one beside its usual name": ((None, "N"), "N_2×N"),
}


@pytest.mark.parametrize(("shape", "expected"), NAMES.values(), ids=NAMES)
def test_symbols(shape, expected):
    assert resolved({"x": shape}) == [expected]


TWO = {"ids": ("batch", "length"), "mask": ("batch", "length")}


def test_an_input_that_shares_a_symbol_follows_an_override():
    assert resolved(TWO, {"ids": (2, "L")}) == ["2×L", "2×L"]


def test_one_value_binds_and_several_leave_the_symbol():
    assert resolved(TWO, batch=[4], length=[8, 16]) == ["4×length", "4×length"]


MISFITS = {
    "no name": ({None: (1, 2)}, {}, "needs a name"),
    "wrong name": ({"id": (1, 2)}, {}, "its inputs are ids, mask"),
    "no batch": ({"ids": (8,)}, {}, "has 2 axes, the batch included"),
    "no such symbol": ({}, {"H": [1]}, "its symbols are batch, length"),
}


@pytest.mark.parametrize(("inputs", "dims", "message"), MISFITS.values(), ids=MISFITS)
def test_a_request_that_does_not_fit(inputs, dims, message):
    with pytest.raises(UsageError, match=message):
        resolved(TWO, inputs, **dims)


def test_only_the_length_of_a_cache_may_be_zero():
    graph = Graph([Input("ids", ("N", "s1")), Input("past.0.key", ("N", 2, "s2"))], [], [])
    _, sizes = resolve_inputs(graph, InputSpec())
    assert {name: bounds(size)[0] for name, size in sizes.items()} == {"N": 1, "s1": 1, "s2": 0}
