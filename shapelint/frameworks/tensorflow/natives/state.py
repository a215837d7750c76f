"""What Keras and TensorFlow remember during one run of a program."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from shapelint.python.machine import Machine
from shapelint.python.values import Class, Instance, Value

TENSOR, VARIABLE = "tensorflow.Tensor", "tensorflow.Variable"

Run: TypeAlias = tuple[tuple[str, ...], tuple[str, ...]]  # the inputs and outputs of a graph


class LayerCall(NamedTuple):
    layer: Instance
    name: str
    depth: int  # how many layers and models it is inside
    order: int


class Visit(NamedTuple):
    """One call of a layer, with what it could depend on besides its arguments."""

    has_changed: Callable[[], bool]
    heeds_training: bool


class Stage(NamedTuple):
    """A layer's call in a graph. Its nodes hold only while the layer would do the same again."""

    positions: range  # of its records
    reads: list[str]
    visits: list[Visit]  # itself, and the layers that it called
    training: Value
    again: Callable[[dict[str, str]], None]  # calls it on other tensors, and adds its results


class State:
    def __init__(self) -> None:
        self.layer_classes: dict[str, Class] = {}
        self.name_counts: Counter[str] = Counter()
        self.data_format: Value = "channels_last"
        self.open_sizes: set[str] = set()  # the symbols that stand for a placeholder's None
        self.placeholders: dict[str, str] = {}  # by tensor, the name that Keras gives each
        self.calls: dict[str, list[LayerCall]] = {}  # by the first tensor that each returns
        # Of each graph's last run: the model it was in, and the tensor that each became.
        self.runs: dict[Run, tuple[object, dict[str, str]]] = {}
        self.repeats: dict[str, str] = {}  # the earlier result behind each of a run that was spared
        self.training: Value = None  # what the enclosing layer was called with
        self.visits: list[Visit] = []
        self.stages: list[Stage] = []  # each after those inside it
        self.has_masks = False
        self.imports_keras_2: bool | None = None  # None until the environment is looked at
        self.is_graph_mode = False  # the program is in the style of TensorFlow 1


def state_of(vm: Machine) -> State:
    return vm.state(State)


def is_keras_2(vm: Machine) -> bool:
    """Where nothing shows which Keras is meant, it is Keras 3."""
    state = state_of(vm)
    return state.is_graph_mode or state.imports_keras_2 is True
