"""Settings that bear on no shape, as the model's file states them."""

from __future__ import annotations

from collections.abc import Mapping

from shapelint.inference import Step


def argument(step: Step, *names: str) -> str | float | None:
    """The first of these that is stated as a plain value, by a layer or by a node's attribute."""
    attributes = step.node.attributes
    written = attributes.get("arguments")
    stated = {**(written if isinstance(written, Mapping) else {}), **attributes}
    return next((v for name in names if isinstance(v := stated.get(name), str | int | float)), None)
