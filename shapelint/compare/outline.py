"""A model cut down to its key layers, in a form that is the same whichever format it came in."""

from __future__ import annotations

from shapelint.graph import Window, WindowKind
from shapelint.inference import Analysis, Basis, Shape, Step
from shapelint.inference.facts import Joins, PoolsAll, Projects, Slides
from shapelint.inference.layout import channel_axes
from shapelint.symbolic import Size

from .cellwise import Cellwise, applied_by, foldable, rejoined
from .difference import Location
from .effective_window import EffectiveWindow
from .key_layers import Family, Flow, KeyLayer
from .normalize import normalized
from .roles import BATCH, CHANNELS, SPACE, Roles, extent, map_roles
from .sequence_layers import sequence_layers
from .skipped_layers import is_crop, is_opaque, is_relu, makes_negatives, passed, pooling_of

_FAMILIES = {
    WindowKind.CONV: Family.LINEAR,
    WindowKind.TRANSPOSED: Family.TRANSPOSED,
    WindowKind.MAX_POOL: Family.MAX_POOL,
    WindowKind.AVERAGE_POOL: Family.AVERAGE_POOL,
}
_MOST_CELLWISE = 16  # between two key layers
_OPERATIONS = {
    **dict.fromkeys(["add", "average", "mean", "addn", "addv2", "sub", "subtract", "sum"], "sum"),
    **dict.fromkeys(["div", "mul", "multiply", "prod", "realdiv"], "product"),
    **dict.fromkeys(["max", "maximum"], "maximum"),
    **dict.fromkeys(["min", "minimum"], "minimum"),
}


class Outline:
    """The key layers that lead to an output, in running order."""

    def __init__(self, analysis: Analysis) -> None:
        self.analysis = analysis
        self.batch: Size = next((shape[0] for shape in analysis.inputs.values() if shape), 1)
        self.key_layers = _Tracer(analysis, self.batch).trace()
        self.folded = foldable(analysis.graph)
        self.sequence_layers = sequence_layers(analysis, self.batch)

    def extent(self, flow: Flow | None) -> Shape | None:
        """The sizes of one sample of `flow`, channels first where we know which they are."""
        if flow is None or flow.shape is None:
            return None
        return extent(flow.shape, flow.roles, self.batch)


class _Tracer:
    def __init__(self, analysis: Analysis, batch: Size) -> None:
        self._analysis, self._batch = analysis, batch
        self._pools: dict[tuple[KeyLayer, Shape | None, EffectiveWindow], Flow] = {}
        self._flows: dict[str, Flow] = {}
        self._key_layers: list[KeyLayer] = []

    def trace(self) -> list[KeyLayer]:
        analysis, axes = self._analysis, channel_axes(self._analysis)
        for each in analysis.graph.inputs:
            shape, axis = analysis.inputs[each.name], axes.get(each.name)
            roles = map_roles(len(shape), axis) if shape and axis else None
            entry = KeyLayer(Family.INPUT, Location(each.name, each.line), None, [])
            self._keep(each.name, self._add(entry, shape, roles))
        for step in analysis.steps:
            if feeds := self._feeds(step):
                self._follow(step, feeds)
        for name in analysis.graph.outputs:
            if name in self._flows and not analysis.consumers(name):
                producer = analysis.producer(name)
                spot = Location.of(producer) if producer else Location(name)
                self._key_layers.append(KeyLayer(Family.OUTPUT, spot, None, [self._flows[name]]))
        ends = [self._flows[name].source for name in analysis.graph.outputs if name in self._flows]
        return normalized(self._key_layers, ends)

    def _feeds(self, step: Step) -> list[Flow]:
        node = step.node
        names = node.inputs + node.captures
        if node.op == "If":
            names = tuple(name for branch in node.subgraphs() for name in branch.outputs)
        feeds = [self._flows[name] for name in names if name in self._flows]
        # A lone number, such as the scale of a dynamic quantization, makes no branch.
        return [feed for feed in feeds if not feed.is_scalar] or feeds[:1]

    def _follow(self, step: Step, feeds: list[Flow]) -> None:
        made = self._key_layer(step, feeds)
        flow = made or _main_feed(feeds, step.shape)
        if made is None and flow.opaque is None:  # as in `x + attention(x)`
            flow = flow._replace(opaque=next((each.opaque for each in feeds if each.opaque), None))
        if made is None and isinstance(step.fact, Joins):
            self._note_rescaling(step, flow)
        flow = flow._replace(cellwise=self._cellwise_after(step, feeds, made))
        for name, tensor in zip(step.node.outputs, step.outputs, strict=True):
            if name and tensor.basis is Basis.DATA:
                is_done = made is not None and tensor.shape == made.shape
                self._keep(name, flow if is_done else _trimmed(passed(flow, step, tensor.shape)))

    def _cellwise_after(
        self, step: Step, feeds: list[Flow], made: Flow | None
    ) -> tuple[Cellwise, ...]:
        before = feeds[0].cellwise
        if is_opaque(step) or (made and made.source.family is not Family.MAX_POOL):
            before = ()  # a max pool and a ReLU may come in either order
        elif len(feeds) > 1:
            before = rejoined(step, [feed.cellwise for feed in feeds])
        return (before + applied_by(step, self._analysis))[-_MOST_CELLWISE:]

    def _keep(self, name: str, flow: Flow) -> None:
        readers = self._analysis.consumers(name)
        is_shared = sum(any(t.basis is Basis.DATA for t in each.outputs) for each in readers) > 1
        self._flows[name] = flow._replace(is_private=False) if is_shared else flow

    def _key_layer(self, step: Step, feeds: list[Flow]) -> Flow | None:
        """The flow out of `step`, if it is a key layer."""
        feed = self._flows.get(step.node.inputs[0]) if step.node.inputs else None
        fact = step.fact or (feed and pooling_of(step, feed))
        if feed and feed.shape is not None and step.shape is not None:
            if isinstance(fact, Slides):
                return self._window(step, feed, fact)
            if isinstance(fact, PoolsAll):
                return self._adaptive_pool(step, feed, fact)
            if isinstance(fact, Projects):
                return self._dense(step, feed, fact)
        distinct = _distinct(feeds)
        return self._join(step, distinct) if len(distinct) > 1 else None

    def _add(self, key_layer: KeyLayer, shape: Shape | None, roles: Roles | None) -> Flow:
        step = key_layer.step
        sign = makes_negatives(step, key_layer.feeds[0].is_negative) if step else True
        # A layer's weights may have been transposed to suit a mirrored map.
        mirrored = False if all(feed.is_mirrored is False for feed in key_layer.feeds) else None
        key_layer.result = Flow(key_layer, shape, roles, is_negative=sign, is_mirrored=mirrored)
        self._key_layers.append(key_layer)
        return key_layer.result

    def _window(self, step: Step, feed: Flow, slides: Slides) -> Flow | None:
        assert step.shape is not None
        window, axis = slides.window, slides.channel_axis
        feed, sweep = _read_by(feed, slides)
        if window.is_pool and sweep.is_pointwise:
            return None
        # Converters merge pools that do the same, so we do too.
        if window.is_pool and (twin := self._pools.get((feed.source, feed.shape, sweep))):
            return twin._replace(is_private=False)
        family, roles = _FAMILIES[window.kind], map_roles(len(step.shape), axis)
        key_layer = KeyLayer(family, Location.of(step), step, [feed], sweep, sweep.covers_all)
        if window.is_pool:
            readers = self._analysis.consumers(step.node.outputs[0])
            key_layer.is_rectified = bool(readers) and all(map(is_relu, readers))
            flow = self._add(key_layer, step.shape, roles)
            self._pools[feed.source, feed.shape, sweep] = flow
            return flow
        key_layer.groups, key_layer.channels = slides.groups, step.shape[axis]
        # TensorFlow may dilate a kernel by moving cells into the batch, which hides the window.
        is_folded = feed.resizer is not None and feed.resizer.node.op.startswith("SpaceTo")
        key_layer.is_opaque = is_folded and step.shape[0] != self._batch
        multiplier = step.node.attributes.get("multiplier")
        if not (isinstance(multiplier, int) and "out_channels" in step.node.attributes):
            return self._add(key_layer, step.shape, roles)
        # A separable convolution is a depthwise and a pointwise one in every other format.
        key_layer.channels = slides.groups * multiplier
        spread = (*step.shape[:axis], key_layer.channels, *step.shape[axis + 1 :])
        mixer = KeyLayer(family, Location.of(step), step, [self._add(key_layer, spread, roles)])
        mixer.sweep = EffectiveWindow.of(
            _slides_over(spread, slides.axes, window.kind, (1,) * window.rank)
        )
        mixer.channels = step.shape[axis]
        return self._add(mixer, step.shape, roles)

    def _adaptive_pool(self, step: Step, feed: Flow, fact: PoolsAll) -> Flow | None:
        before, after = feed.shape, step.shape
        assert before is not None and after is not None
        if before == after:
            return None
        if feed.resizer and feed.resizer.node.op == step.node.op and feed.source.result:
            feed = feed.source.result  # the same pool, an axis at a time
        key_layer = KeyLayer(_FAMILIES[fact.kind], Location.of(step), step, [feed])
        if len(after) < len(before):
            key_layer.is_global = True
            return self._add(key_layer, after, map_roles(len(after), len(after) - 1))
        key_layer.is_global = all(after[axis] == 1 for axis in fact.axes)
        kernel = tuple(before[axis] // after[axis] for axis in fact.axes)
        whole = tuple(size for size in kernel if isinstance(size, int))
        if whole == kernel and all(before[axis] % after[axis] == 0 for axis in fact.axes):
            key_layer.sweep = EffectiveWindow.of(_slides_over(before, fact.axes, fact.kind, whole))
        channel_axis = max(set(range(len(after))) - set(fact.axes))
        return self._add(key_layer, after, map_roles(len(after), channel_axis))

    def _dense(self, step: Step, feed: Flow, fact: Projects) -> Flow:
        assert step.shape is not None
        key_layer = KeyLayer(Family.LINEAR, Location.of(step), step, [feed])
        key_layer.fan_in, key_layer.channels = fact
        roles: Roles | None = None
        if len(step.shape) == 2 and step.shape[0] == self._batch:
            roles = BATCH, CHANNELS
        elif feed.roles and len(feed.roles) == len(step.shape):
            roles = (*(role.replace(CHANNELS, SPACE) for role in feed.roles[:-1]), CHANNELS)
        return self._add(key_layer, step.shape, roles)

    def _join(self, step: Step, feeds: list[Flow]) -> Flow:
        is_concat = isinstance(step.fact, Joins) and step.fact.axis is not None
        key_layer = KeyLayer(
            Family.CONCAT if is_concat else Family.MERGE, Location.of(step), step, feeds
        )
        key_layer.is_opaque = is_opaque(step)
        name = str(step.node.attributes.get("operation") or step.node.type)  # Caffe's Eltwise
        key_layer.operation = _OPERATIONS.get(name.lower().removeprefix("qlinear").replace("_", ""))
        main = _main_feed(feeds, step.shape)
        keeps_axes = step.shape and main.shape and len(step.shape) == len(main.shape)
        roles = main.roles if keeps_axes and (is_concat or step.shape == main.shape) else None
        signs = {feed.is_negative for feed in feeds}
        key_layer.result = self._add(key_layer, step.shape, roles)._replace(
            is_negative=True in signs or (None if None in signs or not is_concat else False),
            opaque=step if key_layer.is_opaque else None,
        )
        return key_layer.result

    def _note_rescaling(self, step: Step, flow: Flow) -> None:
        """Mark an average pool that is divided by a pool of ones, which leaves its padding out."""
        pool = flow.source
        if pool.family is not Family.AVERAGE_POOL or pool.sweep is None or flow.shape is None:
            return
        cells = [span.output for span in pool.sweep.spans()]
        maps = [t.shape for t in step.inputs if t and t.basis is not Basis.DATA and t.shape]
        if step.node.op in ("Div", "Mul") and any(set(cells) <= set(shape) for shape in maps):
            pool.sweep = pool.sweep._replace(is_rescaled=True)


def _slides_over(
    shape: Shape, axes: tuple[int, ...], kind: WindowKind, kernel: tuple[int, ...]
) -> Slides:
    """Windows that tile these axes."""
    window = Window(kind, kernel, kernel, (1,) * len(axes))
    placements = tuple(window.place(index, shape[axis]) for index, axis in enumerate(axes))
    return Slides(window, placements, axes, max(set(range(len(shape))) - set(axes)))


def _read_by(feed: Flow, slides: Slides) -> tuple[Flow, EffectiveWindow]:
    """A window's input without the border that belongs to the window, and its sweep with it."""
    assert feed.shape is not None
    shape, border, relayout = feed.shape, feed.border, feed.relayout
    if relayout and not relayout.is_flatten and feed.roles:
        letters = [role for role, size in zip(feed.roles[1:], shape[1:], strict=True) if size != 1]
        own = feed.roles[slides.channel_axis]
        order = {min(letters): "first", max(letters): "last"}.get(own) if letters else None
        relayout = relayout._replace(channels=order) if order else None
    feed = feed._replace(roles=map_roles(len(shape), slides.channel_axis), relayout=relayout)
    if border is None:
        return feed, EffectiveWindow.of(slides)
    pads = border.fact.pads
    is_spatial = all(pair == (0, 0) or axis in slides.axes for axis, pair in enumerate(pads))
    if not is_spatial or slides.window.kind is WindowKind.TRANSPOSED:
        return feed._replace(resizer=border.step, border=None), EffectiveWindow.of(slides)
    bare = tuple(size - first - last for size, (first, last) in zip(shape, pads, strict=True))
    return feed._replace(shape=bare), EffectiveWindow.of(slides, border.fact)


def _trimmed(flow: Flow) -> Flow:
    """Fold a crop into the window before it, if nothing else reads what is cropped."""
    source, border = flow.source, flow.border
    if not (border and source.sweep and flow.roles and flow.is_private and is_crop(border.fact)):
        return flow
    crops = list(zip(flow.roles, border.fact.pads, strict=True))
    spatial = [pair for role, pair in crops if role == SPACE]
    if len(spatial) != len(source.sweep.trim) or any(r != SPACE and any(p) for r, p in crops):
        return flow
    pairs = zip(source.sweep.trim, spatial, strict=True)
    source.sweep = source.sweep._replace(trim=tuple((a - c, b - d) for (a, b), (c, d) in pairs))
    source.result = flow._replace(border=None)
    return source.result


def _main_feed(feeds: list[Flow], shape: Shape | None) -> Flow:
    """The operand that the result takes after: of its shape, and not a statistic of another."""
    return max(feeds, key=lambda feed: (feed.shape == shape, not feed.source.is_global))


def _distinct(feeds: list[Flow]) -> list[Flow]:
    """One feed per source, leaving out a map's own mean, which a written-out norm subtracts."""
    by_source = {feed.source: feed for feed in feeds}
    return [
        feed
        for source, feed in by_source.items()
        if not (source.is_global and source.channels is None and source.sources[0] in by_source)
        or feed.shape == by_source[source.sources[0]].shape
    ]
