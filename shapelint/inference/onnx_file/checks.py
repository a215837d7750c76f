"""All that an ONNX file asks of one operator, besides its shape rule."""

from __future__ import annotations

from contextlib import suppress
from functools import lru_cache

from shapelint.graph.dtype import UNDEFINED, numbered

from ..analysis import Fault, Violation
from ..op import Op, Undetermined
from ..registry import Result, ShapeRule
from ..tensor import Tensor
from .attributes import ALLOWED, check_values
from .kernel_limits import limits_of
from .parameters import check_forms, forms_of
from .schemas import parameter_at, versions
from .signature import Signature, Verdict, write_types


class FileChecks:
    def __init__(self, domain: str, name: str, signature: Signature) -> None:
        self.signature = signature
        schema = signature.schema if signature.is_binding else None
        self._forms = forms_of(name, schema.inputs) if schema else []
        allowed = ALLOWED.get(name, {})
        self._allowed = {k: v for k, v in allowed.items() if schema and k in schema.attributes}
        self._limits = limits_of(domain, name)
        self._made: set[tuple[int, int]] = set()  # outputs and types that have passed
        self.surround_rule = bool(self._forms or self._allowed or self._limits)  # else skip `run`

    @staticmethod
    @lru_cache(1024)
    def of(domain: str, name: str, opset: int) -> FileChecks | None:
        """None for an operator that neither onnx nor onnxruntime knows."""
        lines = versions(domain, name)
        return FileChecks(domain, name, Signature(domain, name, opset, lines)) if lines else None

    def run(self, op: Op, rule: ShapeRule) -> Result:
        """Run a shape rule between the checks that it rests on and those that need its result."""
        if self._allowed:
            check_values(op, self._allowed)
        if self._forms:
            check_forms(op, self._forms)
        result = rule(op)
        for check in self._limits:
            first = result[0] if isinstance(result, list) else result
            if not op.step.violations:
                with suppress(Undetermined):  # the shape rule's result stands
                    check(op, first.shape if isinstance(first, Tensor) else first)
                if op.step.violations:
                    return None
        return result

    def settle_types(self, op: Op, verdict: Verdict) -> None:
        """Give the outputs the element types that the schema implies, and hold the file to them."""
        (violation, dtypes), step = verdict, op.step
        recorded, outputs = op.propagator.graph.recorded_types, step.outputs
        for index, dtype in enumerate(dtypes):
            if dtype is None:
                dtype = outputs[index].dtype
                if (index, dtype) not in self._made:
                    violation = violation or self._refused_output(op, index, dtype)
            elif outputs[index].dtype != dtype:
                outputs[index] = outputs[index]._replace(dtype=dtype)
            stated = recorded.get(op.node.outputs[index], dtype)
            if stated != dtype and not violation and numbered(dtype) and numbered(stated):
                message = f"gives {numbered(dtype).label}, but the file declares "
                violation = Violation(Fault.TYPE, message + numbered(stated).label)
        if violation:
            step.violations = (violation,)
            step.outputs = [each._replace(dtype=UNDEFINED, values=None) for each in outputs]

    def _refused_output(self, op: Op, index: int, dtype: int) -> Violation | None:
        """An attribute, such as Cast's `to`, may ask for a type that the operator cannot give."""
        schema = self.signature.schema
        formal = schema and parameter_at(schema.outputs, index)
        if not formal or not numbered(dtype) or self.signature.allows(formal, dtype):
            self._made.add((index, dtype))
            return None
        asked = numbered(dtype).label
        return Violation(Fault.TYPE, f"gives {asked}, but {op.node.op} makes {write_types(formal)}")
