"""Cutting one model out of all that was traced, and naming its nodes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache

from shapelint.graph import Framework, Graph, Node

from .operation import Operation, Record, Site
from .tracer import Tracer
from .withholding import withhold


def extract(
    tracer: Tracer, mark: int, name: str, outputs: Sequence[str] = (), fed: Sequence[str] = ()
) -> Graph:
    """The nodes since `mark` that bear on an input, with all that they need.

    The inputs in `fed` are kept even if nothing reads them.

    A node is named by its layer's path, as in `features.3`. A function takes its name after the
    path, as in `layer1.0.add`, and a second use of either gets `@2`.
    """
    discretion = tracer.evaluator.discretion
    graph = _cut(tracer, mark, name, outputs, fed, lambda text: text)
    if not discretion.is_needed:
        return graph
    public = _cut(tracer, mark, name, outputs, fed, cache(discretion.shown))
    for node, former in zip(public.nodes, graph.nodes, strict=True):
        withhold(node, discretion)
        names = public.scoped(node.label), graph.scoped(former.label)
        if names[0] != names[1]:
            public.withheld_names[names[0]] = names[1]
    return public


def _cut(
    tracer: Tracer,
    mark: int,
    name: str,
    outputs: Sequence[str],
    fed: Sequence[str],
    shown: Callable[[str], str],
) -> Graph:
    for each in tracer.conditional:
        if not each.depth and not each.node.is_certain:
            each.node.is_certain = each.node.is_sometimes = True
    wanted = {*outputs, *fed, *tracer.kept, *tracer.first_results.values()}
    kept: list[Record] = []
    for position in reversed(range(len(tracer.records))):
        record = tracer.records[position]
        if (record.is_needed and position >= mark) or not wanted.isdisjoint(record.node.outputs):
            kept.append(record)
            wanted.update(record.node.inputs)
    kept.reverse()

    roots = {each.operation.site.root for each in kept if each.operation.site} - {""}
    namer = _Namer(len(roots) > 1, shown)
    inputs = [
        source._replace(name=namer.tensor(tensor, namer.unique(shown(source.name))))
        for tensor, source in tracer.inputs.items()
        if tensor in wanted
    ]
    stored = tracer.constants
    constants = {namer.tensor(t, f"#{t}"): stored[t] for t in sorted(wanted & stored.keys())}
    nodes = [namer.node(record) for record in kept]
    tracer.extracted.update(zip((each.node for each in kept), nodes, strict=True))
    frameworks = Counter(node.origin.framework for node in nodes)
    read = {tensor for node in nodes for tensor in node.inputs}
    ends = [t for node in nodes if not node.part_of for t in node.outputs if t not in read]
    defaults = [shown(f"{flag} {value}") for flag, value in tracer.defaults.items()]
    return Graph(
        inputs,
        nodes,
        [namer.names[tensor] for tensor in outputs] or ends,
        constants,
        framework=frameworks.most_common(1)[0][0] if nodes else Framework.PYTORCH,
        name=shown(name),
        titles={**tracer.titles, **namer.titles, **dict.fromkeys(constants, "a constant")},
        sources=tracer.evaluator.sources(namer.names),
        modules={shown(path): namer.names[tensor] for path, tensor in tracer.first_results.items()},
        rests_on=f"the default{'s' * (len(defaults) > 1)} {', '.join(defaults)}"
        if defaults
        else "",
        promises={
            n: size
            for n, size in tracer.first_batches.items()
            if any(n in (i.shape or ()) for i in inputs)
        },
        scope=shown(roots.pop()) if len(roots) == 1 else "",
    )


def _title(site: Site) -> str:
    """The attribute path, or for a layer that no model holds the variable that does."""
    name, holder = site.name.removeprefix("module."), site.holder or site.root
    if name == site.root:
        return holder
    index, dot, rest = name.partition(".")
    return f"{holder}[{index}]{dot}{rest}" if index.isdigit() else name


class _Namer:
    def __init__(self, is_rooted: bool, shown: Callable[[str], str]) -> None:
        self.names = {"": ""}
        self._is_rooted, self._public = is_rooted, shown
        self._uses: Counter[str] = Counter()
        self._labels: dict[Operation, str] = {}
        self._shown: set[Operation] = set()
        self.titles: dict[str, str] = {}

    def unique(self, name: str) -> str:
        self._uses[name] += 1
        own = name if self._uses[name] == 1 else f"{name}@{self._uses[name]}"
        self.titles[own] = name
        return own

    def tensor(self, traced: str, name: str) -> str:
        self.names[traced] = name
        return name

    def node(self, record: Record) -> Node:
        node, operation = record.node, record.operation
        assert operation.site is not None
        root, name = operation.site[:2]
        if operation not in self._labels:
            # A bare number could not be told from a size.
            is_rooted = root and (self._is_rooted or name.isdigit())
            own = self.unique(self._public(f"{root}/{name}" if is_rooted else name))
            self._labels[operation] = own
            self.titles[own] = self._public(_title(operation.site))
        label = self._labels[operation]
        is_result = not operation.results.isdisjoint(node.outputs)
        if is_result and operation not in self._shown:
            self._shown.add(operation)
            own = label
        else:
            own = self.unique(f"{label}:more" if is_result else f"{label}#")
            self.titles[own] = self.titles[label]
        outputs = (
            self.tensor(t, f"{own}:{at}" if at else own) for at, t in enumerate(node.outputs)
        )
        return Node(
            own,
            node.op,
            tuple([self.names[tensor] for tensor in node.inputs]),
            tuple(outputs),
            node.attributes,
            node.domain,
            node.origin,
            part_of="" if is_result else label,
            is_certain=node.is_certain,
            is_sometimes=node.is_sometimes,
        )
