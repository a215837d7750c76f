"""Which shape rule an operator gets."""

from shapelint.inference import Trait, registry, shape_rule
from tests.support.onnx_models import analysed, one_node


def test_a_plugins_rule_for_a_built_in_operator_wins(monkeypatch):
    monkeypatch.setattr(registry, "_rules", {})
    shape_rule("Relu")(lambda op: (*op.shape(), op.integer("depth")))
    (step,) = analysed(one_node("Relu", (2,), depth=7)).steps
    assert (step.shape, step.violations) == ((2, 7), ())
    assert Trait.NEVER_NEGATIVE in step.traits


def test_a_plugins_rule_from_a_later_opset_leaves_earlier_ones_to_ours(monkeypatch):
    monkeypatch.setattr(registry, "_rules", {})
    shape_rule("Relu", since=99)(lambda op: ())
    assert analysed(one_node("Relu", (2,))).steps[0].shape == (2,)


def test_an_operators_versions_share_a_file_since_the_search_stops_at_the_first():
    registry.registered_operators()
    for operator, versions in registry._built_in_rules.items():
        assert len({rule.__module__ for rule in versions.values()}) == 1, operator
