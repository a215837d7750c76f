from __future__ import annotations

from collections.abc import Iterator

from shapelint.plugin import Fault, Model, Problem, Severity, rule


@rule("index-out-of-range", Severity.ERROR)
def index_out_of_range(model: Model) -> Iterator[Problem]:
    """An index passes the end of its axis: a token beyond an embedding, a position beyond a table.

    The index has to be one that a run meets: a number, or the greatest value of `arange`, of
    `randint` or of a standard data set. Indices that were masked, sliced, clamped or written to
    are not held to anything. This rule is for Python source; in a saved model the same mistake is
    `invalid-shape`.

    Fails: there are 128 positions, and a table for 64.

    ```py
    import torch

    positions = torch.nn.Embedding(64, 32)
    torch.randn(8, 128, 32) + positions(torch.arange(128))
    ```

    Repaired:

    ```py
    import torch

    positions = torch.nn.Embedding(128, 32)
    torch.randn(8, 128, 32) + positions(torch.arange(128))
    ```
    """
    for failure in model.failures(Fault.INDEX):
        yield failure.problem(advice="make the axis longer, or keep the indices inside it")
