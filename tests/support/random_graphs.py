"""Random ONNX graphs, sound or not, and where our analysis departs from onnxruntime on them."""

import random
from math import prod

from onnx import TensorProto

from shapelint.inference import Fault
from tests.support.onnx_models import (
    Builder,
    Runtime,
    accepts,
    analysed,
    contradicts,
    evaluated,
    floats,
    weights,
)

_SYMBOLS = "NCHW"
_LARGEST_TENSOR = 20_000
_TO_THE_END = 2**63 - 1


class RandomGraph:
    """Grows a graph from moves that mostly fit at `sizes`. Each takes a tensor and its shape."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.builder = Builder(self.random.choice([14, 18, 21]))
        self.add = self.builder.add
        self.sizes = dict(zip(_SYMBOLS, [2, 4, *self.random.sample(range(6, 14), 2)], strict=True))
        shape = [name if self.chance(0.7) else size for name, size in self.sizes.items()]
        self.sizes = {name: size for name, size in self.sizes.items() if name in shape}
        first = self.add("Relu", tuple(shape))
        self.shapes = {first: analysed(self.builder.model(), **self.sizes).tensor(first).shape}

    def grow(self, moves, count):
        for _ in range(count):
            tensor = self.random.choice(list(self.shapes)[-2:])
            before = len(self.builder.nodes)
            name = self.random.choice(moves)(self, tensor, self.shapes[tensor])
            analysis = analysed(self.builder.model(), **self.sizes)
            shape = evaluated(analysis.tensor(name).shape, {})
            is_usable = shape and None not in shape and 0 < prod(shape) < _LARGEST_TENSOR
            if is_usable and not analysis.failures:
                self.shapes[name] = shape
            elif self.chance(0.2):
                break
            else:
                del self.builder.nodes[before:]
        return self.builder.model()

    def other_sizes(self):
        highest = {"N": 3, "C": 6}
        return {
            name: self.random.randint(1, highest.get(name, 20)) if self.chance(0.4) else size
            for name, size in self.sizes.items()
        }

    def chance(self, probability):
        return self.random.random() < probability

    def nearly(self, size):
        return size + 1 if self.chance(0.05) else size

    def axis(self, rank):
        return self.random.randrange(-rank, rank)

    def several(self, count, low, high):
        return [self.random.randint(low, high) for _ in range(count)]

    def computed_size(self, tensor, axis):
        """One size of `tensor`, after some of the arithmetic that exporters write."""
        size = self.add("Gather", self.add("Shape", tensor), [axis])
        for _ in range(self.random.randint(0, 2)):
            number = self.random.randint(1, 4)
            if self.chance(0.3):
                real = self.add("Cast", size, to=TensorProto.FLOAT)
                real = self.add(self.random.choice(["Div", "Mul"]), real, floats(number / 2))
                real = self.add(self.random.choice(["Floor", "Ceil", "Identity"]), real)
                size = self.add("Cast", real, to=TensorProto.INT64)
            else:
                operator = self.random.choice(["Add", "Sub", "Mul", "Div", "Mod", "Min", "Max"])
                size = self.add(operator, size, [number])
        return size


def _window(graph, rank, is_dilated):
    kernel = graph.several(rank, 1, 4)
    attributes = {"kernel_shape": kernel, "strides": graph.several(rank, 1, 3)}
    if graph.chance(0.3):
        # Where a stride exceeds its kernel, onnxruntime's SAME padding goes negative.
        attributes["strides"] = list(map(min, attributes["strides"], kernel))
        return attributes | {"auto_pad": graph.random.choice(["SAME_UPPER", "SAME_LOWER", "VALID"])}
    if is_dilated:
        attributes["dilations"] = graph.several(rank, 1, 2)
    return attributes | {"pads": [graph.random.randint(0, size - 1) for size in kernel * 2]}


def conv(graph, tensor, shape):
    if not 3 <= len(shape) <= 5:
        return reshape(graph, tensor, shape)
    window, groups = _window(graph, len(shape) - 2, True), graph.random.choice([1, shape[1]])
    filters = weights(2 * groups, graph.nearly(shape[1] // groups), *window["kernel_shape"])
    return graph.add("Conv", tensor, filters, group=groups, **window)


def conv_transpose(graph, tensor, shape):
    if not 3 <= len(shape) <= 4:
        return reshape(graph, tensor, shape)
    window = _window(graph, len(shape) - 2, True)
    if "pads" in window:
        window["output_padding"] = [graph.random.randrange(each) for each in window["strides"]]
    filters = weights(graph.nearly(shape[1]), 2, *window["kernel_shape"])
    return graph.add("ConvTranspose", tensor, filters, **window)


def pool(graph, tensor, shape):
    if not 3 <= len(shape) <= 5:
        return reshape(graph, tensor, shape)
    op = graph.random.choice(["MaxPool", "AveragePool"])
    window = _window(graph, len(shape) - 2, op == "MaxPool")
    return graph.add(op, tensor, ceil_mode=int(graph.chance(0.4)), **window)


def reshape(graph, tensor, shape):
    size = graph.add("Max", graph.computed_size(tensor, graph.axis(len(shape))), [1])
    targets = [
        [0, -1],
        [-1, graph.nearly(shape[-1])],
        [0, 2, -1],
        [1, prod(shape[:-1]), graph.nearly(shape[-1])],
        graph.add("Concat", size, [-1], [1], axis=0),
    ]
    return graph.add("Reshape", tensor, graph.random.choice(targets))


def rearrange(graph, tensor, shape):
    axis, rank = graph.axis(len(shape)), len(shape)
    op, operands, attributes = graph.random.choice(
        [
            ("Transpose", [], {"perm": graph.random.sample(range(rank), rank)}),
            ("Flatten", [], {"axis": axis}),
            ("Unsqueeze", [[axis]], {}),
            ("Squeeze", [[shape.index(1) if 1 in shape else axis]], {}),
            ("Tile", [graph.several(rank, 1, 2)], {}),
            ("ReduceSum", [[axis]], {"keepdims": graph.random.randint(0, 1)}),
            ("DepthToSpace", [], {"blocksize": 2}),
            ("SpaceToDepth", [], {"blocksize": 2}),
            ("Split", [[1, graph.nearly(shape[axis] - 1)]], {"axis": axis, "outputs": 2}),
            ("Softmax", [], {"axis": axis}),
            ("Trilu", [], {}),
        ]
    )
    return graph.add(op, tensor, *operands, **attributes)


def split(graph, tensor, shape):
    count = graph.random.randint(2, 3)
    stated = {"num_outputs": count} if graph.builder.opset >= 18 else {}
    return graph.add("Split", tensor, axis=graph.axis(len(shape)), outputs=count, **stated)


def slice_(graph, tensor, shape):
    axis, step = graph.axis(len(shape)), graph.random.choice([1, 1, 2, 3, -1, -2])

    def end():
        if graph.chance(0.3):
            return graph.computed_size(tensor, axis)
        return [graph.random.choice([graph.random.randint(-8, 8), step // abs(step) * _TO_THE_END])]

    start = end() if graph.chance(0.5) else [0 if step > 0 else -1]
    return graph.add("Slice", tensor, start, end(), [axis], [step])


def pad(graph, tensor, shape):
    last = graph.computed_size(tensor, -1) if graph.chance(0.5) else [1]
    pads = graph.add("Concat", graph.several(2 * len(shape) - 1, -1, 2), last, axis=0)
    return graph.add("Pad", tensor, pads, mode=graph.random.choice(["constant", "edge", "reflect"]))


def resize(graph, tensor, shape):
    if graph.chance(0.5):
        scale = graph.random.choice([0.5, 0.7, 1 / 3, 1.5, 2])
        return graph.add("Resize", tensor, None, floats(*[1] * (len(shape) - 1), scale))
    outer = graph.add("Slice", graph.add("Shape", tensor), [0], [-1])
    sizes = graph.add("Concat", outer, graph.computed_size(tensor, -1), axis=0)
    return graph.add("Resize", tensor, None, None, sizes)


def join(graph, tensor, shape):
    alike = [name for name, other in graph.shapes.items() if len(other) == len(shape)]
    other = graph.random.choice(alike)
    if graph.chance(0.3):
        other = weights(*(graph.nearly(size) if graph.chance(0.6) else 1 for size in shape))
    if graph.chance(0.4):
        return graph.add("Concat", tensor, other, axis=graph.axis(len(shape)))
    if graph.chance(0.3):
        return graph.add("Expand", tensor, graph.add("Shape", other))
    return graph.add("Add", tensor, other)


def weigh(graph, tensor, shape):
    last, channels = graph.nearly(shape[-1]), weights(graph.nearly(shape[:2][-1]))
    op, operands, attributes = graph.random.choice(
        [
            ("MatMul", [weights(last, 3)], {}),
            ("MatMul", [weights(last)], {}),
            ("MatMul", [weights(2, last, 3)], {}),
            ("Einsum", [weights(last, 3)], {"equation": "...i,ij->...j"}),
            ("PRelu", [weights(1)], {}),
            ("InstanceNormalization", [channels] * 2, {}),
            ("BatchNormalization", [channels] * 4, {}),
        ]
    )
    return graph.add(op, tensor, *operands, **attributes)


def pick(graph, tensor, shape):
    axis = graph.axis(len(shape))
    count = graph.computed_size(tensor, graph.axis(len(shape)))
    if graph.chance(0.3):
        return graph.add("TopK", tensor, count, axis=axis, outputs=2)
    positions = graph.add("Range", 0, graph.add("Squeeze", count, [0]), graph.random.randint(1, 2))
    indices = graph.random.choice([positions, graph.axis(graph.nearly(shape[axis]))])
    return graph.add("Gather", tensor, indices, axis=axis)


WINDOW_MOVES = [conv, conv_transpose, pool]
ALL_MOVES = [*WINDOW_MOVES, reshape, rearrange, rearrange, split, slice_, pad, resize, join, join]
ALL_MOVES += [weigh, pick]


def compare(seed, moves, length, trials=5):
    """One verdict for each input size tried: "runs", "fails", "undefined" or a disagreement."""
    graph = RandomGraph(seed)
    model = graph.grow(moves, length)
    runtime, symbolic = Runtime(model), analysed(model)
    for sizes in [graph.sizes, *(graph.other_sizes() for _ in range(trials - 1))]:
        concrete = analysed(model, **sizes)
        if _is_undefined(concrete):
            yield "undefined"
            continue
        real = runtime.shapes(**sizes)
        problem = _disagreement(concrete, {}, real, True) or _disagreement(symbolic, sizes, real)
        if problem:
            yield f"seed {seed} at {sizes}: {problem}; onnxruntime: {real or runtime.refusal}"
        else:
            yield "fails" if real is None else "runs"


def _is_undefined(analysis):
    """onnxruntime's kernels are erratic on empty tensors, and on a pool wider than its input."""
    for step in analysis.steps:
        if step.violations:
            return "Pool" in step.node.op and step.violations[0].fault is Fault.WINDOW
        if any(0 in (output.shape or ()) and output.values is None for output in step.outputs):
            return True
    return False


def _disagreement(analysis, sizes, real, must_know=False):
    is_accepted = _accepts(analysis, sizes)
    if real is None:
        is_complete = all(step.is_checked for step in analysis.steps)
        return "we accept it" if is_accepted and (is_complete or must_know) else None
    if not is_accepted:
        return f"we refuse it: {[step.violations[0].message for step in analysis.failures]}"
    for name, shape in real.items():
        ours = evaluated(analysis.tensor(name).shape, sizes)
        if contradicts(ours, shape) or (must_know and ours != shape):
            return f"{name} is {analysis.tensor(name).shape}, not {shape}"
    return None


def _accepts(analysis, sizes):
    try:
        return accepts(analysis, sizes)
    except ZeroDivisionError:
        return False
