"""What a key layer and its counterpart tend to share, whatever they are called."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from operator import attrgetter, eq
from typing import NamedTuple, TypeAlias

from .key_layers import KeyLayer
from .outline import Outline

Way: TypeAlias = Callable[[KeyLayer], list[KeyLayer]]
WAYS: tuple[Way, Way] = (attrgetter("sources"), attrgetter("readers"))

_Hashes: TypeAlias = dict[KeyLayer, int]
_DEPTHS = (1, 2, 4, 7)


class Design(NamedTuple):
    channels: Hashable
    kernel: Hashable
    stride: Hashable


class Signature(NamedTuple):
    """What alignment compares of a key layer. Hashes cover both upstream and downstream."""

    whole: tuple[int, ...]  # every layer, with its sizes
    skeleton: tuple[int, ...]  # the family of every layer
    nearby: tuple[int, ...]  # the designs, and the families, of the layers up to some depths
    design: Design
    sizes: Hashable
    details: Hashable
    name: str

    def likeness(self, other: Signature) -> int:
        """A score of what two share. Names only break ties, since automatic ones shift."""
        return (
            40 * sum(map(eq, self.whole, other.whole))
            + 20 * sum(map(eq, self.skeleton, other.skeleton))
            + 3 * sum(map(eq, self.nearby, other.nearby))
            + 30 * (self.design.channels == other.design.channels)
            + 20 * (self.design.kernel == other.design.kernel)
            + 10 * (self.design.stride == other.design.stride)
            + 10 * (self.sizes == other.sizes)
            + 5 * (self.details == other.details)
            + (self.name == other.name)
        )


def signatures_of(outline: Outline, anchors: _Hashes) -> dict[KeyLayer, Signature]:
    """`anchors` numbers the key layers whose counterparts are settled."""
    own = {each: _own_signature(outline, each) for each in outline.key_layers}
    families = {each: hash(each.family) for each in own}
    designs = {each: hash((each.family, own[each].design)) for each in own}
    exact = {each: hash((designs[each], own[each].sizes, own[each].details)) for each in own}
    whole, skeleton = _all_the_way(exact, anchors), _all_the_way(families, anchors)
    # A second round takes in what a branch is joined to, which alone tells some apart.
    whole += _all_the_way({each: hash((whole[0][each], whole[1][each])) for each in own}, anchors)
    nearby = [*_to_depths(designs), *_to_depths(families)]
    return {
        each: signature._replace(
            whole=tuple([hashes[each] for hashes in whole]),
            skeleton=tuple([hashes[each] for hashes in skeleton]),
            nearby=tuple([hashes[each] for hashes in nearby]),
        )
        for each, signature in own.items()
    }


def _own_signature(outline: Outline, key_layer: KeyLayer) -> Signature:
    is_local = not (key_layer.is_global or key_layer.is_pointwise)
    spans = key_layer.sweep.spans() if key_layer.sweep and is_local else []
    spans = [span for span in spans if not span.is_trivial]
    kernel = tuple(span.kernel for span in spans if any(each.kernel > 1 for each in spans))
    stride = tuple((s.stride, s.dilation) for s in spans if s.stride * s.dilation > 1)
    sizes = tuple(n for n in outline.extent(key_layer.result or key_layer.feeds[0]) or () if n != 1)
    details = key_layer.groups, *(span.before for span in spans)
    design = Design(key_layer.channels, kernel, stride)
    return Signature((), (), (), design, sizes, details, key_layer.name)


def _all_the_way(labels: _Hashes, anchors: _Hashes) -> list[_Hashes]:
    """Upstream and downstream, as far as the anchors. `labels` are in running order."""
    both = []
    for way, order in zip(WAYS, (labels, reversed(labels)), strict=True):
        hashes = dict(anchors)
        for each in order:
            if each not in anchors:
                hashes[each] = hash((labels[each], *sorted([hashes[other] for other in way(each)])))
        both.append(hashes)
    return both


def _to_depths(labels: _Hashes) -> Iterator[_Hashes]:
    """For each direction and depth, a hash of each key layer's neighbours, without its own."""
    for way in WAYS:
        neighbours = {each: way(each) for each in labels}
        hashes = dict.fromkeys(labels, 0)
        for depth in range(1, max(_DEPTHS) + 1):
            hashes = {
                each: hash(tuple(sorted([(labels[other], hashes[other]) for other in others])))
                for each, others in neighbours.items()
            }
            if depth in _DEPTHS:
                yield hashes
