"""A plugin written for the first release: a lint rule and a shape rule."""

from shapelint.plugin import Fault, Problem, Severity, Slides, divisible, rule, shape_rule


@rule("large-kernel", Severity.WARNING)
def large_kernel(model):
    """A kernel is larger than the accelerator takes."""
    for step, slides in model.each(Slides):
        if (kernel := max(slides.window.kernel)) > 7:
            yield Problem(step, f"{step.name} has a kernel of {kernel}", "stack smaller ones")


@shape_rule("Fold", domain="keras")
def fold(op):
    batch, length, features = op.shape(0, rank=3)
    factor = op.integer("factor", 2)
    if not op.require(divisible(length, factor), Fault.SHAPE, f"needs a multiple of {factor}"):
        return batch, op.doubt(), features * factor
    return batch, length // factor, features * factor
