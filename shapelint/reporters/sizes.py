"""The input sizes that a model accepts, for a person and as data."""

from __future__ import annotations

from collections.abc import Iterator

from shapelint.inference import Step, write_shape
from shapelint.lint.phrases import listed
from shapelint.sizes.answer import requirements, statements
from shapelint.sizes.summary import Attempt, Inputs, Survey

from .data import dump_versioned
from .shapes_json import plain_inputs, plain_shape
from .style import Styler, columns, plural

_MOST_STATEMENTS = 9
_MOST_INPUTS = 4
_LONGEST_STATEMENT = 110


def render_json(survey: Survey) -> str:
    fields: dict[str, object] = {
        "inputs": plain_inputs(survey.analysis),
        "requires": ["0 == 1"] if survey.obstacle else requirements(survey.solution),
        "complete": survey.obstacle is not None or survey.solution.is_complete,
    }
    if attempt := survey.attempt:
        fields["works"] = attempt.fails_at is None
        fields["nearest"] = [
            {name: plain_shape(shape) for name, shape in inputs.items()}
            for inputs in attempt.nearest
        ]
    return dump_versioned(**fields)


def render_text(survey: Survey, style: Styler) -> str:
    lines = [style(_write_inputs(survey.analysis.inputs), "bold"), *_accepted(survey, style)]
    if survey.attempt:
        lines += [style(line) for line in _attempted(survey.attempt)]
    return "\n".join(lines)


def _accepted(survey: Survey, style: Styler) -> Iterator[str]:
    solution = survey.solution
    if survey.obstacle:
        yield style(
            f"  no size works: {survey.obstacle.name} fails, and `shapelint check` says why", "red"
        )
        return
    found = statements(solution)
    rows = [(_shortened(text), _demanded_by(steps)) for text, steps in found[:_MOST_STATEMENTS]]
    yield from (f"  {line}" for line in columns(rows, widest=_LONGEST_STATEMENT))
    if len(found) > len(rows):
        yield f"  and {plural(len(found) - len(rows), 'more condition')}; --format json lists all"
    if None in survey.analysis.inputs.values():
        yield "  the file gives no input shape; pass one, as in --input N,H,W,3"
    elif solution.unchecked:
        where = solution.unchecked[0].name
        yield style(f"  these may not be enough: what {where} needs is not known", "yellow")
    if survey.could_free:
        yield "  its spatial sizes are fixed; --free says what else the same weights would take"


def _attempted(attempt: Attempt) -> Iterator[str]:
    asked = _write_shapes(attempt.inputs)
    if attempt.fails_at is None:
        yield f"{asked} works"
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
