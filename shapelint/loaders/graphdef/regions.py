"""Finding the loops and conditions that TensorFlow 1 spells out with Switch and Merge nodes.

A node's place is the list of loops and branches that it lies in, outermost first. Enter opens a
loop and Exit closes it. Each output of a Switch opens a branch, and Merge closes that.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import NamedTuple, TypeAlias, TypeVar

from shapelint.limits import MAX_NESTING
from shapelint.loaders.wire import too_deep

from .operations import Operation, node_of, output_index

_Item = TypeVar("_Item", bound=Hashable)


class Branch(NamedTuple):
    predicate: str
    side: int  # 1 is where a condition holds
    ways: int = 2
    is_case: bool = False  # then the predicate is the number of a side


Nesting: TypeAlias = tuple[str | Branch, ...]  # a loop goes by the name of its frame


class Region(NamedTuple):
    """A loop or a condition: the nodes inside it, and the Exits or Merges that close it."""

    inner: list[Operation]
    closers: list[Operation]


def kind_of(operation: Operation) -> str:
    return "Switch" if operation.type == "_SwitchN" else operation.type.removeprefix("Ref")


def depth_first(items: Iterable[_Item], needs: Callable[[_Item], Iterable[_Item]]) -> list[_Item]:
    """The items and all that they need, each after what it needs, and else in their own order."""
    ordered, seen = [], set()
    pending: list[tuple[_Item | None, Iterator[_Item]]] = [(None, iter(items))]
    while pending:
        item, rest = pending[-1]
        need = next((each for each in rest if each not in seen), None)
        if need is not None:
            seen.add(need)
            pending.append((need, iter(needs(need))))
        elif pending.pop() and item is not None:
            ordered.append(item)
    return ordered


class Structure:
    """The operations of a graph or a function, and the place of each."""

    def __init__(self, operations: list[Operation]) -> None:
        self.by_name = {each.name: each for each in operations}
        self._places: dict[str, Nesting] = {}
        if any(kind_of(each) in ("Enter", "Switch") for each in operations):
            for name in depth_first(self.by_name, self.sources):
                self._places[name] = self._find_place(self.by_name[name])

    def producer(self, tensor: str) -> Operation | None:
        return self.by_name.get(node_of(tensor))

    def is_from(self, tensor: str, kind: str) -> bool:
        producer = self.producer(tensor)
        return producer is not None and kind_of(producer) == kind

    def sources(self, name: str) -> list[str]:
        """The nodes that one waits for in the same round."""
        sources = self.by_name[name].sources
        return [n for n in sources if n in self.by_name and not self.is_from(n, "NextIteration")]

    def is_loop_switch(self, operation: Operation) -> bool:
        tests = operation.inputs[1:] if kind_of(operation) == "Switch" else ()
        return any(self.is_from(each, "LoopCond") for each in tests)

    def place(self, operation: Operation) -> Nesting:
        return self._places.get(operation.name, ())

    def place_of(self, tensor: str) -> Nesting:
        """The place of whatever reads a tensor."""
        if (producer := self.producer(tensor)) is None:
            return ()
        place = self.place(producer)
        if kind_of(producer) == "Enter":
            return (*place, str(producer.attributes.get("frame_name")))
        if kind_of(producer) == "Switch" and not self.is_loop_switch(producer):
            ways = producer.attributes.get("num_outs")
            predicate, side = "".join(producer.inputs[1:2]), output_index(tensor)
            if isinstance(ways, int):
                return (*place, Branch(predicate, side, ways, is_case=True))
            return (*place, Branch(predicate, side))
        return place

    def _find_place(self, operation: Operation) -> Nesting:
        place = max(map(self.place_of, operation.inputs + operation.controls), key=len, default=())
        if len(place) > MAX_NESTING:
            raise too_deep()
        return place[:-1] if self._closes(operation) else place

    def _closes(self, operation: Operation) -> bool:
        if kind_of(operation) == "Merge":
            return not any(self.is_from(each, "NextIteration") for each in operation.inputs)
        return kind_of(operation) == "Exit"

    def units(self, operations: list[Operation], depth: int) -> list[Operation | Region]:
        """The operations at this depth and the regions just below it, in running order."""
        names = {each.name for each in operations}
        leaders = self._leaders(operations, depth)
        members: dict[str, list[Operation]] = defaultdict(list)
        for each in operations:
            members[leaders.get(each.name, each.name)].append(each)

        def needs(leader: str) -> Iterator[str]:
            sources = (name for each in members[leader] for name in self.sources(each.name))
            return (leaders.get(name, name) for name in sources if name in names)

        return [
            Region(
                [each for each in members[leader] if len(self.place(each)) > depth],
                [each for each in members[leader] if len(self.place(each)) <= depth],
            )
            if leader in leaders
            else members[leader][0]
            for leader in depth_first(members, needs)
        ]

    def _leaders(self, operations: list[Operation], depth: int) -> dict[str, str]:
        """For each node of a region, one that stands for all.

        A loop is all that has its frame. A condition is all that data joins inside its branches.
        """
        links: dict[str, list[str]] = defaultdict(list)
        frames: dict[str, str] = {}
        inner = {each.name for each in operations if len(self.place(each)) > depth}
        for each in operations if self._places else ():
            if each.name not in inner and not self._closes(each):
                continue
            others = [name for name in map(node_of, each.inputs) if name in inner]
            if each.name in inner and isinstance(frame := self.place(each)[depth], str):
                others = [frames.setdefault(frame, each.name)]
            links[each.name] += others
            for other in others:
                links[other].append(each.name)
        leaders: dict[str, str] = {}
        for name in [*links]:
            if name not in leaders:
                leaders |= dict.fromkeys(depth_first([name], links.__getitem__), name)
        return leaders
