"""The one graph that every loader produces."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple, Protocol, Self

from shapelint.input_spec import DeclaredShape
from shapelint.source import Span

from .dtype import UNDEFINED

# The domain of the operators that layers and source need beyond ONNX's.
LAYER = "shapelint.layer"


class Framework(StrEnum):
    """Whose defaults, rounding and refusals apply."""

    ONNX = "onnx"
    TENSORFLOW = "tensorflow"
    PYTORCH = "pytorch"
    CAFFE = "caffe"


class Origin(NamedTuple):
    """Where a node came from, so that messages can speak in the user's terms."""

    framework: Framework = Framework.ONNX
    type: str = ""  # the layer type as written; empty where the operator's name is that
    line: int | None = None
    module: str = ""  # the module path that a torch export records
    source: str = ""  # the `file.py:line` that a torch export records
    # Our name for an argument (`in_features`, `padding`, `stride`, ...) to the user's.
    spelling: Mapping[str, str] = {}
    ignore: frozenset[str] = frozenset()  # rules silenced on this layer
    call: Span | None = None  # where the user's text applies the layer; `line` is its first line
    definition: Span | None = None  # where the layer was made, if that is another place
    settings: Mapping[str, Span] = {}  # where each setting's value is written, by our name for it
    inside: Span | None = None  # the line of a library that `call` led to


class Clue(NamedTuple):
    """A line that has a hand in a size. The label reads on from it: "width is 64"."""

    span: Span
    label: str


class Sources(Protocol):
    """What only traced source knows of where its sizes come from."""

    def behind(self, origin: Origin, settings: Iterable[str] = ()) -> list[Clue]:
        """Where the numbers in these settings of a layer are written, or else in all."""

    def mentioned(self, origin: Origin) -> list[str]:
        """The tensors that a test of the author's names."""

    def factors(self, origin: Origin, size: int) -> tuple[int, ...]:
        """Those of an argument that is written as a product, and has this value."""

    def makers(self, tensor: str, label: str) -> list[list[Clue]]:
        """Each call that gave the tensor, followed by where its numbers are written."""

    def weights(self, origin: Origin) -> list[list[Clue]]:
        """The same for each constant tensor that a function was given."""

    def takers(self, size: int, label: str) -> list[list[Clue]]:
        """The same for each object, other than a layer, that was made with this number."""

    def holders(self, tensor: str) -> list[Span]:
        """Where it is assigned, passed or returned, the last first."""

    def built_on(self, origin: Origin) -> str | None:
        """The tensor of an earlier call, from which a layer took the sizes of its weights."""

    def sample(self, batch: str) -> str | None:
        """The tensor that a loader stacked to make this input."""


class Constant(NamedTuple):
    """A weight or a literal. Only a small one has `values`, flat and in row-major order."""

    shape: tuple[int, ...]
    dtype: int = UNDEFINED
    values: tuple[int | float | bool, ...] | None = None
    span: tuple[int, int] | None = None  # the least and the greatest of a larger table of indices


class StoredSpan(tuple[int, int]):
    """The least and the greatest label in a data file. No message repeats them."""

    file: str
    classes: int | None  # how many differ, in a tensor that holds them all

    def __new__(cls, ends: tuple[int, int], file: str = "", classes: int | None = None) -> Self:
        self = super().__new__(cls, ends)
        self.file, self.classes = file, classes
        return self

    def __eq__(self, other: object) -> bool:
        return type(other) is StoredSpan and vars(self) == vars(other) and (*self,) == (*other,)

    __hash__ = tuple.__hash__


class Signature(NamedTuple):
    """Of a SavedModel: the tensor for each key that a caller uses."""

    name: str
    inputs: Mapping[str, str]
    outputs: Mapping[str, str]


class Input(NamedTuple):
    name: str
    shape: DeclaredShape | None  # None where the file gives none; of one item, for a sequence
    dtype: int = UNDEFINED
    container: str = ""  # "sequence", "optional" or "map" where it is no plain tensor
    line: int | None = None
    span: tuple[int, int] | None = None  # the least and the greatest value that it will hold


@dataclass(slots=True, eq=False)
class Node:
    """One operator. Its name and its outputs' are unique in the whole model, subgraphs included."""

    name: str
    op: str
    inputs: tuple[str, ...]  # "" for an optional one left out
    outputs: tuple[str, ...]
    attributes: Mapping[str, object] = field(default_factory=dict)
    domain: str = ""
    origin: Origin = Origin()  # noqa: RUF009 (immutable)
    captures: tuple[str, ...] = ()  # outer tensors that its subgraphs read
    expect: DeclaredShape | None = None  # what the user asserts of the first output
    part_of: str = ""  # the layer that this is a hidden piece of, if it is one
    # False in a branch that may not run, or where the code catches the failure. A contract that
    # such a node breaks is a hazard, and no error.
    is_certain: bool = True
    # Ordinary runs get here, though not every time. So other nodes may not rely on its contracts.
    is_sometimes: bool = False

    @property
    def label(self) -> str:
        """The name by which the user knows it."""
        return self.part_of or self.name

    @property
    def type(self) -> str:
        return self.origin.type or self.op

    def subgraphs(self) -> list[Graph]:
        return [value for value in self.attributes.values() if isinstance(value, Graph)]


@dataclass(slots=True, eq=False)
class Graph:
    """A model, or the body of an If, Loop or Scan. The nodes may be in any order."""

    inputs: list[Input]
    nodes: list[Node]
    outputs: list[str]
    constants: dict[str, Constant] = field(default_factory=dict)
    recorded: Mapping[str, DeclaredShape] = field(default_factory=dict)  # claims, not facts
    opsets: Mapping[str, int] = field(default_factory=dict)  # a missing domain means the newest
    framework: Framework = Framework.ONNX
    # The model has weights, sized for `inputs`, even where its layers do not state their sizes.
    is_built: bool = False
    name: str = ""  # tells it from the other models of its file
    # Its nodes answer to ONNX's schemas. Those of other formats only borrow ONNX's operators.
    is_onnx_file: bool = False
    recorded_types: Mapping[str, int] = field(default_factory=dict)  # which runtimes do enforce
    exporter: str = ""  # the program that wrote the file, if the file says: "pytorch", "tf2onnx"
    # From this axis on, its runtime refuses other sizes than `inputs` state. None if it resizes.
    fixed_from_axis: int | None = None
    signature: Signature | None = None

    # For traced source:
    sources: Sources | None = None
    titles: Mapping[str, str] = field(default_factory=dict)  # the user's word for a name of ours
    modules: Mapping[str, str] = field(default_factory=dict)  # a submodule's first result, by path
    scope: str = ""  # the model that all names lie in: a finding at `fc1` is at `Net/fc1`
    # Nobody stated the input, and its rank is our choice, so only errors at every size count.
    has_free_input: bool = False
    has_free_arguments: bool = False  # its class was given symbols, and by no caller of the user's
    rests_on: str = ""  # what every error assumes: "the defaults --size 28, --hidden 64"
    promises: Mapping[str, int] = field(default_factory=dict)  # a size that a symbol does take
    # The name that stands for each with text from outside the project, to that one. Never shown.
    withheld_names: dict[str, str] = field(default_factory=dict)

    def scoped(self, name: str) -> str:
        """`Net/fc1`, which tells a layer from those of the file's other models."""
        is_complete = not self.scope or "/" in name or name.startswith("<")
        return name if is_complete else f"{self.scope}/{name}"

    def all_nodes(self) -> Iterator[Node]:
        for node in self.nodes:
            yield node
            for value in node.attributes.values():
                if type(value) is Graph:
                    yield from value.all_nodes()
