from __future__ import annotations

from collections.abc import Iterator

from shapelint.plugin import Model, Problem, Severity, listed, rule


@rule("restricted-size", Severity.WARNING)
def restricted_size(model: Model) -> Iterator[Problem]:
    """A dynamic dimension works only at some sizes.

    A model that downsamples and joins its way back up takes only multiples of its total stride,
    or bands of sizes around them; one that flattens takes a narrow band. A plain minimum or
    maximum is no finding. Sizes may also work only together, as where `N * S` must be even, which
    often means that two axes are mixed up. Promising the sizes to be served, as in
    `--dim H=320..1280:32`, replaces the warning with a check; if that promise cannot be decided,
    this rule says so.

    Fails: an odd size comes back one short.

    ```yaml
    framework: keras
    input: [N, H, W, 8]
    layers:
      - {name: pool, type: MaxPooling2D}
      - {name: up, type: UpSampling2D}
      - {name: join, type: Concatenate, from: [up, input]}
    ```

    Repaired, by declaring a size that works:

    ```yaml
    framework: keras
    input: [N, 256, 256, 8]
    layers:
      - {name: pool, type: MaxPooling2D}
      - {name: up, type: UpSampling2D}
      - {name: join, type: Concatenate, from: [up, input]}
    ```
    """
    for restriction in model.restrictions():
        step, symbols, text = restriction.step, restriction.symbols, restriction.text
        names = listed(symbols)
        if restriction.is_undecided:
            message = f"the promise about {names} is undecided at {step.name}: {text}"
            yield Problem(step, message, "check single sizes, with one value for each --dim")
        elif restriction.only is None:
            yield Problem(
                step,
                f"{step.name} limits {names} to some sizes: {text}",
                "`shapelint sizes` has the details; promise the sizes that you serve with --dim",
                brief=f"{', '.join(symbols)}: {text}",
            )
