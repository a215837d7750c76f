"""The account of one evaluation: which lines were checked, which were not and why."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from shapelint.account import Account, Gap, Line, ModelCall, Sight, combined
from shapelint.frameworks.models import Models
from shapelint.python.boundary import is_private
from shapelint.python.history import Visits
from shapelint.tracing.operation import Record
from shapelint.tracing.unknown import Cause, Kind

from .advice import advice_for
from .doubts import Doubts, is_tally, span_of, stands_in
from .session import Session
from .tensor_code import ENTRIES, Definition, Unit, lines_of, units_of


class Part(NamedTuple):
    """Of an evaluation: the script's own run, or the models that were checked alone."""

    visits: Visits
    records: Sequence[Record]
    is_alone: bool = False


def account_of(vm: Session, parts: Sequence[Part]) -> Account:
    """Classes that a working script leaves out are unreached, unless they are checked alone."""
    launch, *others = (_Accountant(vm, each) for each in parts)
    own = launch.account()
    is_script = parts[0].is_alone or any(each is not Sight.UNREACHED for each in own.lines.values())
    untried = Cause(
        "no script calls this model",
        "name it and its input, with --model and --input",
        None,
        Kind.LAUNCH,
    )
    accounts = [each.account(untried) for each in others]
    if is_script:
        accounts = [
            Account({k: v for k, v in each.lines.items() if v is Sight.CHECKED})
            for each in accounts
        ]
    return combined([own, *accounts])._replace(steps=vm.steps)


class _Accountant:
    def __init__(self, vm: Session, part: Part) -> None:
        visits, records, _ = part
        self._vm, self._visits, self._doubts = vm, visits, Doubts(vm)
        self._records = records
        self._shown = vm.discretion.shown if vm.discretion.is_needed else str
        codes = [c for c in visits.codes if not is_private(c.path, vm.project.root)]
        self._units = [unit for code in codes for unit in units_of(code)]
        self._entered = {
            each.function for each in self._units if each.statement in visits.statements
        }
        self._traced: dict[Line, list[Cause]] = defaultdict(list)  # empty where all is well
        self._judge_records()
        self._blind: dict[Line, Cause] = {}
        for (node, code), cause in visits.blind.items():
            self._blind.setdefault(lines_of(code, node)[0], cause)
        for (node, code), doubt in visits.layer_calls.items():
            self._traced[lines_of(code, node)[0]] += filter(None, [doubt])

    def account(self, otherwise: Cause | None = None) -> Account:
        """With `otherwise`, that is why no model class counts as unreached."""
        lines: dict[Line, Sight] = {}
        lost: dict[Line, tuple[Cause, Unit]] = {}
        hidden = self._behind_calls()
        for unit in self._units:
            is_traced = any(line in self._traced for line in unit.lines)
            if not (is_traced or unit.has_tensors):
                continue
            if is_traced or unit.statement in self._visits.statements:
                why, sight = self._doubt_about(unit, is_traced, otherwise), Sight.CHECKED
            else:
                why = hidden.get(unit.function) or self._visits.stops.get(unit.function)
                why, sight = why or (otherwise if self._is_untried(unit) else None), Sight.UNREACHED
            for line in unit.lines:
                if why:
                    lost.setdefault(line, (why, unit))
                elif is_traced or sight is Sight.UNREACHED:  # statements may share a line
                    lines[line] = max(sight, lines.get(line, sight))
        lines |= dict.fromkeys(lost, Sight.UNCHECKED)
        return Account(lines, tuple(self._gaps(lost)), tuple(self._models(lines)))

    def _doubt_about(self, unit: Unit, is_traced: bool, otherwise: Cause | None) -> Cause | None:
        """Of a statement that has run."""
        if unit.has_tensors and unit.cls in self._visits.given_up:
            return self._visits.given_up[unit.cls]
        if is_traced:
            return next((each for line in unit.lines for each in self._traced.get(line, ())), None)
        blind = (self._blind[line] for line in unit.lines if line in self._blind)
        return next(blind, otherwise if unit.cls and not self._records else None)

    def _is_untried(self, unit: Unit) -> bool:
        """Whether it is in the `forward` of a class of the checked file, which never ran."""
        is_entry = (
            unit.cls is not None and unit.function is not None and unit.function.name in ENTRIES
        )
        is_own = unit.lines[0].file == next(iter(self._visits.codes)).path
        return is_entry and is_own and unit.function not in self._entered

    def _judge_records(self) -> None:
        """A layer is checked if one of its calls is, since a mistake would show there."""
        calls: dict[object, list[Record]] = defaultdict(list)
        for record in self._records:
            if not (stands_in(record) or is_tally(record)):
                calls[record.operation].append(record)
        layers: dict[tuple[Line, object], Cause | None] = {}
        names: dict[int, object] = {}
        for records in calls.values():
            site = records[0].operation.site
            if site is None or (span := site.origin.call) is None:
                continue
            # A layer has several names if several models reach it, and one if it is made anew.
            name = site[:2], site.origin.definition
            layer = names.setdefault(id(site.origin.settings), name) if name[1] else name
            key = Line(span.file, span.cell, span.line), (span, layer)
            if key in layers and (layers[key] is None or self._doubts.is_assumed(records[0])):
                continue
            doubts = [self._doubts.of(each) for each in records]
            doubt = next(filter(None, doubts), None)
            layers[key] = doubt and layers.get(key, doubt)
        for (line, _), doubt in layers.items():
            self._traced[line] += filter(None, [doubt])

    def _behind_calls(self) -> dict[Definition | None, Cause]:
        """The functions that never ran here, but that code which was not followed may call."""
        entered, visits = self._entered, self._visits
        waiting: dict[str, list[Unit]] = defaultdict(list)
        for unit in self._units:
            if unit.function is not None and unit.function not in entered:
                name = unit.function.name
                is_implied = unit.cls is not None and (name in ENTRIES or name.startswith("__"))
                waiting[unit.cls.name if unit.cls and is_implied else name].append(unit)
        pending: list[tuple[Iterable[str], Cause]] = [
            ((name,), cause) for name, cause in visits.handed.items()
        ]
        for unit in self._units:
            if unit.statement not in visits.statements:
                if unit.function in entered and (stop := visits.stops.get(unit.function)):
                    pending.append((self._callees(unit), stop))
            elif unit.has_tensors and not any(line in self._traced for line in unit.lines):
                # What it calls may be any model that was made.
                causes = (self._blind[line] for line in unit.lines if line in self._blind)
                pending += ((visits.made, each) for each in causes)
        found: dict[Definition | None, Cause] = {}
        while pending:
            names, cause = pending.pop()
            for unit in (unit for name in names for unit in waiting.pop(name, ())):
                found.setdefault(unit.function, cause)
                pending.append((self._callees(unit), cause))
        return found

    def _callees(self, unit: Unit) -> Iterable[str]:
        """Of a statement that was not followed. A model may go by any variable's name."""
        return unit.names | self._visits.made if unit.has_tensors else unit.names

    def _gaps(self, lost: dict[Line, tuple[Cause, Unit]]) -> Iterator[Gap]:
        by_place: dict[object, list[Line]] = defaultdict(list)
        for line, (cause, _) in lost.items():
            if cause is not self._vm.tracer.after_error:
                by_place[cause.reason, span_of(cause)].append(line)
        for lines in by_place.values():
            cause, units = lost[lines[0]][0], [lost[each][1] for each in lines]
            span = span_of(cause)
            span = None if span and is_private(span.file, self._vm.project.root) else span
            advice = advice_for(self._vm, self._doubts, cause, units)
            reason = cause.reason.replace(f"{self._vm.project.root}{os.sep}", "")
            yield Gap(self._shown(reason), self._shown(advice), span, frozenset(lines))

    def _models(self, lines: dict[Line, Sight]) -> Iterator[ModelCall]:
        own, best = {id(each) for each in self._records}, dict[str, ModelCall]()
        for call in self._vm.state(Models).calls:
            records = [each for each in self._vm.tracer.records[call.records] if id(each) in own]
            spans = (each.node.origin.call for each in records)
            met = frozenset(Line(s.file, s.cell, s.line) for s in spans if s) & lines.keys()
            if met and (
                call.name not in best or ("?" in best[call.name].inputs and "?" not in call.inputs)
            ):
                best[call.name] = ModelCall(
                    self._shown(call.name), call.inputs, call.result, frozenset(met)
                )
        yield from best.values()
