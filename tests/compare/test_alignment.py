"""Counterparts are found by structure, whatever the names and the order."""

import random

import pytest

from tests.support.specs import diff, keras, places

pytestmark = pytest.mark.usefixtures("project")


def conv(kernel):
    return f"Conv2D, filters: 3, kernel_size: {kernel}, padding: same"


def blocks(chance, count):
    """Layers by name, as (type and settings, sources): sums of branches that look much alike."""
    layers, trunk = {}, "input"
    for block in range(count):
        ends = [trunk] * chance.randint(0, 1)
        for branch in range(chance.randint(2, 4)):
            end = trunk
            for depth in range(chance.randint(1, 3)):
                name = f"b{block}_{branch}_{depth}"
                layers[name], end = (
                    (conv(chance.choice([1, 3, 3, "[1, 7]", "[7, 1]"])), [end]),
                    name,
                )
            ends.append(end)
        trunk = f"sum{block}"
        layers[trunk] = "Add", ends
    return layers


def cells(chance, count):
    """As `blocks`, wired as NASNet is: some branches differ only in what they are added to."""
    layers, trunks = {"stem": (conv(1), ["input"])}, ["input", "stem"]
    for cell in range(count):
        for pair in range(3):
            ends = []
            for side in "lr":
                end = chance.choice(trunks[-2:]) if pair or ends else trunks[-1]
                kernel = chance.choice([3, 7])
                for depth in range(2):
                    name = f"b{cell}_{pair}{side}{depth}"
                    layers[name], end = (conv(kernel), [end]), name
                ends.append(end)
            layers[f"sum{cell}_{pair}"] = "Add", ends
        layers[f"join{cell}"] = "Concatenate", [f"sum{cell}_{pair}" for pair in range(3)]
        trunks.append(f"join{cell}")
    return layers


def written(layers, chance=None):
    """With `chance`, the layers and the operands are shuffled, and the names shifted about."""
    names, order = list(layers), list(layers)
    if chance:
        chance.shuffle(names)
        depth = {"input": 0}
        for name, (_, sources) in layers.items():
            depth[name] = max(depth[each] for each in sources) + chance.random()
        order.sort(key=depth.get)
    alias = dict(zip(layers, names, strict=True)) | {"input": "input"}
    entries = []
    for name in order:
        settings, sources = layers[name]
        sources = chance.sample(sources, len(sources)) if chance else sources
        entries.append(f"{alias[name]} {settings}, from: [{', '.join(map(alias.get, sources))}]")
    return keras(*entries)


@pytest.mark.parametrize("seed", range(15))
@pytest.mark.parametrize("design", [blocks, cells])
def test_one_change_is_one_difference(design, seed):
    chance = random.Random(seed)
    layers = design(chance, 4)
    a = written(layers)
    assert places(a, written(layers, chance)) == []

    name = chance.choice([each for each in layers if each.startswith("b")])
    changed = layers | {name: (conv(5), layers[name][1])}
    assert [kind for kind, *_ in places(a, written(changed, chance))] == ["window"]

    longer = {}
    for each, (settings, sources) in layers.items():
        if each == name:
            longer["extra"], sources = (conv(3), sources), ["extra"]
        longer[each] = settings, sources
    assert [found[:2] for found in places(a, written(longer, chance))] == [("structure", None)]


def test_a_wide_fan_of_identical_branches():
    layers = {}
    for branch in range(300):
        layers[f"x{branch}"] = layers[f"y{branch}"] = conv(3), ["input"]
        layers[f"j{branch}"] = "Concatenate", [f"x{branch}", f"y{branch}"]
        layers[f"z{branch}"] = conv(1), [f"j{branch}"]
    layers["sum"] = "Add", [f"z{branch}" for branch in range(300)]
    a, chance = written(layers), random.Random(0)
    assert diff(a, written(layers, chance), "--format=json").json["aligned"] == len(layers)
    changed = written(layers | {"x7": (conv(5), ["input"])}, chance)
    assert [kind for kind, *_ in places(a, changed)] == ["window"]


def test_a_change_in_a_long_uniform_chain_is_found_in_its_place():
    a, b = ([f"c{i} {conv(5 if i == odd else 3)}" for i in range(1000)] for odd in (None, 612))
    assert places(keras(*a), keras(*b)) == [("window", "c612", "c612")]


def test_extra_blocks_are_one_difference():
    def stages(count):
        yield "stem Conv2D, filters: 3, kernel_size: 1"
        for index in range(count):
            trunk = f"s{index - 1}" if index else "stem"
            yield from (f"a{index} {conv(3)}", f"b{index} {conv(3)}")
            yield f"s{index} Add, from: [{trunk}, b{index}]"
        yield from ("down Conv2D, filters: 8, kernel_size: 3, strides: 2", "fc Dense, units: 2")

    found = places(keras(*stages(2)), keras(*stages(12)))
    assert [each[:2] for each in found] == [("structure", None)]
