"""Where a node comes from: the call that emitted it, and the layers that the call is in."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from shapelint.graph import Node, Origin, Sources
from shapelint.inference import Step


class Scope(NamedTuple):
    """A layer or a model that is being called."""

    owner: Any
    root: str  # the name of the outermost model
    path: str  # as `named_modules` gives it
    layer: Origin | None = None  # for a framework's own layer, whose one operation takes its name
    is_step: bool = False  # a trainer has called one of its methods, which calls the models
    holder: str = ""


class Site(NamedTuple):
    root: str
    name: str
    origin: Origin
    holder: str = ""  # what the source calls the outermost model


class Operation:
    """One call of a function. Of its nodes, the user sees those that give its results."""

    __slots__ = ("function", "has_tested", "place", "results", "site")

    def __init__(self, function: str, place: Any = None) -> None:
        self.function, self.place = function, place
        self.site: Site | None = None  # looked up when the first node needs it
        self.results: set[str] = set()
        self.has_tested = False


class Record(NamedTuple):
    node: Node
    operation: Operation
    is_needed: bool  # it depends on an input, or has something to report
    step: Step
    # The last that could not be read, or () under others. None where it hangs on no condition.
    condition: Any = None


@dataclass(slots=True)
class Conditional:
    """A node on a path that may not be taken."""

    node: Node
    fails: bool
    depth: int  # how many conditions that we could not read stand between it and an error


class Discretion(Protocol):
    """Says what may be repeated of a text that the source had a hand in."""

    @property
    def is_needed(self) -> bool: ...

    def knows(self, text: str) -> bool: ...

    def shown(self, text: str, has_sizes: bool = False) -> str: ...

    def raised(self, words: str, place: Any) -> str: ...


class Evaluator(Protocol):
    """What the tracer asks of the evaluator, which it cannot import."""

    condition: Any

    @property
    def discretion(self) -> Discretion: ...

    def site(self, function: str, place: Any) -> Site:
        """For a call of `function` at `place`, or else at the present place."""

    def variable(self) -> str:
        """The name that the statement in hand assigns to, if it does."""

    def is_certain(self) -> bool:
        """Whether a failure now would stop the program."""

    def path_depth(self) -> int:
        """How many conditions are open. 0 where a failure would be caught."""

    def sources(self, names: Mapping[str, str]) -> Sources:
        """For a graph that has these names for the tensors of the trace."""

    def path(self) -> object:
        """Stands for the way by which the evaluator got here."""

    def is_on(self, path: object) -> bool:
        """Whether it has since neither turned back nor joined another way."""

    def place(self) -> Any: ...

    def is_in_model(self) -> bool:
        """Whether a model is being built or called, so that a new tensor is no data."""

    def spend(self, steps: int = 1) -> None: ...
