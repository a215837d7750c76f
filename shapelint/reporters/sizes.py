"""The input sizes that a model accepts, for a person and as data."""

from __future__ import annotations

from collections.abc import Iterator

from shapelint.inference import Step, write_shape
from shapelint.lint.phrases import listed
from shapelint.sizes.answer import requirements, statements
from shapelint.sizes.summary import Attempt, Inputs, Promise, SizeSummary

from .data import dump_versioned
from .shapes_json import plain_inputs, plain_shape
from .style import Styler, columns, plural

_MOST_STATEMENTS = 9
_MOST_INPUTS = 4
_LONGEST_STATEMENT = 110


def render_json(summary: SizeSummary) -> str:
    fields: dict[str, object] = {
        "inputs": plain_inputs(summary.analysis),
        "requires": ["0 == 1"] if summary.obstacle else requirements(summary.solution),
        "complete": summary.obstacle is not None or summary.solution.is_complete,
    }
    if attempt := summary.attempt:
        fields["works"] = attempt.fails_at is None
        fields["nearest"] = [
            {name: plain_shape(shape) for name, shape in inputs.items()}
            for inputs in attempt.nearest
        ]
    if promise := summary.promise:
        is_broken = promise.fails_at is not None
        fields["promise"] = "broken" if is_broken else "undecided" if promise.undecided else "kept"
    return dump_versioned(**fields)


def render_text(summary: SizeSummary, style: Styler) -> str:
    lines = [style(_write_inputs(summary.analysis.inputs), "bold"), *_accepted(summary, style)]
    if summary.attempt:
        lines += [style(line) for line in _attempted(summary.attempt)]
    if summary.promise:
        lines.append(style(_promised(summary.promise)))
    return "\n".join(lines)


def _promised(promise: Promise) -> str:
    lead = f"the promise about {listed(promise.symbols)} is"
    if promise.fails_at is not None:
        return f"{lead} broken, at {', '.join(f'{s}={n}' for s, n in promise.fails_at.items())}"
    if promise.undecided:
        step, why = promise.undecided
        return f"{lead} undecided at {step.name}: {why}"
    return f"{lead} kept"


def _accepted(summary: SizeSummary, style: Styler) -> Iterator[str]:
    solution = summary.solution
    if summary.obstacle:
        yield style(
            f"  no size works: {summary.obstacle.name} fails, and `shapelint check` says why", "red"
        )
        return
    found = statements(solution)
    rows = [(_shortened(text), _demanded_by(steps)) for text, steps in found[:_MOST_STATEMENTS]]
    yield from (f"  {line}" for line in columns(rows, widest=_LONGEST_STATEMENT))
    if len(found) > len(rows):
        yield f"  and {plural(len(found) - len(rows), 'more condition')}; --format json lists all"
    if None in summary.analysis.inputs.values():
        yield "  the file gives no input shape; pass one, as in --input N,H,W,3"
    elif solution.unchecked:
        where = solution.unchecked[0].name
        yield style(f"  these may not be enough: what {where} needs is not known", "yellow")
    if summary.could_free:
        yield "  its spatial sizes are fixed; --free says what else the same weights would take"


def _attempted(attempt: Attempt) -> Iterator[str]:
    asked = _write_shapes(attempt.inputs)
    if attempt.fails_at is None:
        unchecked = attempt.unchecked
        yield f"{asked} works" + (
            f" up to {unchecked.name}, and is undecided there" if unchecked else ""
        )
        return
    yield f"{asked} fails at {attempt.fails_at.name}"
    for inputs in sorted(attempt.nearest, key=_fixed_sizes):
        pairs = list(zip(_fixed_sizes(inputs), _fixed_sizes(attempt.inputs), strict=True))
        grows, shrinks = any(new > old for new, old in pairs), any(new < old for new, old in pairs)
        side = "" if grows and shrinks else " above" if grows else " below"
        yield f"  nearest{side}: {_write_shapes(inputs)}"


def _fixed_sizes(inputs: Inputs) -> list[int]:
    return [size for shape in inputs.values() for size in shape or () if isinstance(size, int)]


def _write_inputs(inputs: Inputs) -> str:
    return listed([f"{name} {write_shape(shape)}" for name, shape in inputs.items()], _MOST_INPUTS)


def _write_shapes(inputs: Inputs) -> str:
    return write_shape(*inputs.values()) if len(inputs) == 1 else _write_inputs(inputs)


def _demanded_by(steps: list[Step]) -> str:
    return f"← {listed(list(dict.fromkeys(step.name for step in steps)))}" if steps else ""


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_STATEMENT else f"{text[: _LONGEST_STATEMENT - 2]} …"
