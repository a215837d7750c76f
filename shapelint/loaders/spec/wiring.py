"""Naming a spec's entries, and connecting each to the layers that it reads."""

from __future__ import annotations

from collections import ChainMap, Counter

from shapelint.errors import LoadError
from shapelint.frameworks.layers.layer import Call, Tensors, abridged
from shapelint.graph import Input, Node
from shapelint.tracing.builder import Collector, Label

from .entries import Entry
from .vocabulary import BLOCK_INPUT, advice, nearest, plain

_MOST_SUGGESTED = 1000  # names, since comparing spellings is slow


class Wiring:
    def __init__(self, inputs: list[Input]) -> None:
        self.builder = Collector()
        self._first_input = inputs[0].name
        # Every tensor by its whole name, with the line that defines it.
        self._lines = {each.name: each.line for each in inputs}
        self._pending: list[set[str]] = []  # the names in each open block, reached or not

    def connect(self, entries: tuple[Entry, ...]) -> str:
        """Add the nodes of a whole spec, and return its output."""
        return self._add_all(entries, "", self._first_input, ChainMap({}))

    def _add_all(
        self, entries: tuple[Entry, ...], prefix: str, previous: str, scope: ChainMap[str, str]
    ) -> str:
        self._pending.append({entry.name for entry in entries if entry.name})
        for entry, name in zip(entries, self._names(entries, prefix), strict=True):
            inputs = tuple(self._resolve(entry, each, scope) for each in entry.sources)
            outputs = self._add(entry, prefix + name, inputs or (previous,), scope)
            scope.update((output.removeprefix(prefix), output) for output in outputs)
            previous = outputs[0]
        self._pending.pop()
        return previous

    def _add(self, entry: Entry, name: str, inputs: Tensors, scope: ChainMap[str, str]) -> Tensors:
        """The last repetition takes the entry's own name, and those before it a number."""
        _check_arity(entry, name, inputs)
        outputs, nodes = inputs, self.builder.nodes
        pattern: Node | None = None  # the one node that each turn comes to, if it is that simple
        for turn in range(1, entry.repeat + 1):
            own = name if turn == entry.repeat else f"{name}.{turn}"
            reads = (outputs[0], *inputs[1:])
            if entry.body:
                prefix = f"{name}/" if entry.repeat == 1 else f"{name}.{turn}/"
                inner = scope.new_child({BLOCK_INPUT: reads[0]})
                reads = (self._add_all(entry.body, prefix, reads[0], inner),)
            if pattern:
                label = Label(own, pattern.origin, pattern.part_of)
                outputs = self.builder.add(
                    pattern.op, pattern.domain, reads, pattern.attributes, len(outputs), label
                )
            else:
                count = len(nodes)
                outputs = Call(self.builder, entry.layer, own, reads).lower()
                if len(nodes) == count + 1 and _is_whole_layer(nodes[-1], own, reads, outputs):
                    pattern = nodes[-1]
            for output in outputs:
                self._claim(output, entry.layer.origin.line)
        next(
            node for node in reversed(self.builder.nodes) if node.name == name
        ).expect = entry.expect
        return outputs

    def _claim(self, tensor: str, line: int | None) -> None:
        if tensor in self._lines:
            cause = f"the name {tensor} is taken, on line {self._lines[tensor]}; choose another"
            raise LoadError(cause, line)
        self._lines[tensor] = line

    def _names(self, entries: tuple[Entry, ...], prefix: str) -> list[str]:
        """An entry without a name is called by its type: relu, relu_1, relu_2."""
        counts: Counter[str] = Counter()
        names = []
        for entry in entries:
            name, stem = entry.name, plain(entry.layer.origin.type)
            while not name or (not entry.name and self._is_taken(prefix, name)):
                name = f"{stem}_{counts[stem]}" if counts[stem] else stem
                counts[stem] += 1
            names.append(name)
        return names

    def _is_taken(self, prefix: str, name: str) -> bool:
        return prefix + name in self._lines or any(name in names for names in self._pending)

    def _resolve(self, entry: Entry, source: str, scope: ChainMap[str, str]) -> str:
        if source in scope:
            return scope[source]
        if source in self._lines:
            return source
        inside = [name for name in self._lines if name.endswith(f"/{source}")]
        if inside:
            fix = f"that layer is inside a block, so write {inside[-1]}"
        elif any(source in names for names in self._pending):
            fix = "a layer can read only from those above it"
        else:
            known = [*self._lines, *scope][-_MOST_SUGGESTED:]
            fix = advice(nearest(source, known), f"those above include {', '.join(known[:6])}")
        cause = f"from names {abridged(source)}, which is no earlier layer or input; {fix}"
        raise LoadError(cause, entry.sources_line)


def _is_whole_layer(node: Node, name: str, inputs: Tensors, outputs: Tensors) -> bool:
    return (node.name, node.inputs, node.outputs) == (
        name,
        inputs,
        outputs,
    ) and not node.subgraphs()


def _check_arity(entry: Entry, name: str, inputs: Tensors) -> None:
    layer = entry.layer
    takes = layer.type.inputs
    if len(inputs) in takes:
        return
    if len(inputs) < takes.start:
        fix = f"joins {takes.start} layers or more; name them, as in `from: [a, b]`"
    else:
        most = "one input" if takes.stop == 2 else f"at most {takes.stop - 1} inputs"
        fix = f"takes {most}, but from names {len(inputs)}; join them first, with Add or Concat"
    raise LoadError(f"{name} ({layer.origin.type}) {fix}", entry.sources_line)
