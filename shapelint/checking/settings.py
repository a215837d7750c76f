"""What the configuration and the flags decide."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from shapelint.errors import UsageError, did_you_mean
from shapelint.input_spec import InputSpec
from shapelint.lint.finding import Finding, Severity, names_of_rule

from .paths import Patterns
from .targets import Target, is_source


class Ignore(NamedTuple):
    """A rule to silence: everywhere, or at the nodes that match a pattern."""

    rule: str
    nodes: str = "*"

    @classmethod
    def parse(cls, text: str) -> Ignore:
        rule, _, nodes = text.partition(":")
        return cls(rule.strip(), nodes or "*")

    def covers(self, finding: Finding, former_names: Mapping[str, str]) -> bool:
        names = finding.node, former_names.get(finding.node, finding.node)
        is_its_rule = self.rule in names_of_rule(finding.rule)
        return is_its_rule and any(matches(name, self.nodes) for name in names)


class ModelSettings(NamedTuple):
    """One `[[models]]` table, or all those that apply to one model."""

    paths: Patterns | None = None  # None applies to every file
    model: str | None = None  # None applies to every model of a file
    input_spec: InputSpec = InputSpec()
    ignore: tuple[Ignore, ...] = ()
    min_coverage: float | None = None
    same_shape: tuple[str, ...] = ()
    weights: Path | None = None


class RunSettings(NamedTuple):
    """One `[[runs]]` table."""

    target: Target
    own: ModelSettings


class Settings(NamedTuple):
    fail_on: Severity = Severity.ERROR
    min_coverage: float = 0
    select: tuple[str, ...] | None = None  # None selects every rule
    ignore: tuple[Ignore, ...] = ()
    severity: Mapping[str, Severity] = {}
    exclude: Patterns = Patterns(Path(), ())
    baseline: Path | None = None
    python_path: tuple[str, ...] = ()
    models: tuple[ModelSettings, ...] = ()
    runs: tuple[RunSettings, ...] = ()

    def tables_for(self, target: Target) -> list[ModelSettings]:
        path = Path(target.path)
        tables = [table for table in self.models if not table.paths or table.paths.verdict(path)]
        return tables + [run.own for run in self.runs if run.target.run == target.run]

    def models_named_for(self, target: Target) -> list[str | None]:
        return list(dict.fromkeys(table.model for table in self.tables_for(target) if table.model))

    def for_model(self, target: Target, model: str | None) -> ModelSettings:
        """Every table that matches, as one. A later table wins."""
        own = ModelSettings()
        for table in self.tables_for(target):
            if table.model in (None, model):
                own = ModelSettings(
                    input_spec=own.input_spec.overlaid(table.input_spec),
                    ignore=own.ignore + table.ignore,
                    min_coverage=(own if table.min_coverage is None else table).min_coverage,
                    same_shape=own.same_shape + table.same_shape,
                    weights=table.weights or own.weights,
                )
        return own

    def is_incidental(self, target: Target) -> bool:
        """Whether only a search led to it: no argument names it, nor a table meant for source."""
        return target.is_optional and not any(
            table.model or (table.paths and any(map(is_source, table.paths.lines)))
            for table in (self.tables_for(target) if target.is_source else ())
        )

    def overridden(
        self,
        select: Iterable[str] | None = None,
        ignore: Iterable[str] = (),
        fail_on: str | None = None,
        min_coverage: float | None = None,
        baseline: Path | None = None,
        python_path: Iterable[str] = (),
    ) -> Settings:
        """With the flags laid over. Each replaces its setting, but `ignore` adds to it."""
        settings = self if select is None else self._selecting(parse_selection(select))
        return settings._replace(
            ignore=(*settings.ignore, *map(Ignore.parse, _split(ignore))),
            fail_on=parse_severity(fail_on or self.fail_on),
            min_coverage=self.min_coverage if min_coverage is None else parse_share(min_coverage),
            baseline=baseline or self.baseline,
            python_path=tuple(python_path) or self.python_path,
        )

    def check_rule_names(self, known: Collection[str]) -> None:
        """Raises `UsageError` for the first name that is no rule's."""
        tables = [*self.models, *(run.own for run in self.runs)]
        ignores = [*self.ignore, *(each for table in tables for each in table.ignore)]
        for name in [*(self.select or ()), *self.severity, *(each.rule for each in ignores)]:
            if name not in known:
                raise unknown_rule(name, known)

    def _selecting(self, rules: tuple[str, ...]) -> Settings:
        """Only these rules, even where the configuration turns one of them off altogether."""

        def spared(ignores: tuple[Ignore, ...]) -> tuple[Ignore, ...]:
            return tuple(each for each in ignores if each.nodes != "*" or each.rule not in rules)

        models = tuple(model._replace(ignore=spared(model.ignore)) for model in self.models)
        return self._replace(select=rules, ignore=spared(self.ignore), models=models)


def matches(name: str, pattern: str) -> bool:
    """A name such as `blocks[0]` is taken literally before it is taken for a pattern."""
    return name == pattern or fnmatchcase(name, pattern)


def parse_selection(lists: Iterable[str]) -> tuple[str, ...]:
    if not (names := _split(lists)):
        raise UsageError("no rule is selected, so nothing would be checked")
    return names


def parse_severity(value: object) -> Severity:
    names = [each.value for each in Severity]
    if value not in names:
        hint = did_you_mean(str(value), names, f"choose from {', '.join(names)}")
        raise UsageError(f"{value!r} is no severity; {hint}")
    return Severity(str(value))


def parse_share(value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value <= 100:
        raise UsageError(f"a coverage is a percentage from 0 to 100, not {value!r}")
    return value


def _split(lists: Iterable[str]) -> tuple[str, ...]:
    """The names in one or more comma-separated lists."""
    text = lists if isinstance(lists, str) else ",".join(lists)
    return tuple(filter(None, map(str.strip, text.split(","))))


def unknown_rule(name: str, known: Collection[str]) -> UsageError:
    hint = did_you_mean(name, known, "`shapelint rules` lists them")
    return UsageError(f"there is no rule {name!r}; {hint}")
