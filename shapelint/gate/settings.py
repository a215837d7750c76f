"""What the configuration and the flags decide."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from shapelint.errors import UsageError
from shapelint.lint.finding import Finding, Severity

from .paths import Patterns
from .wishes import Wishes


class Ignore(NamedTuple):
    """A rule to silence: everywhere, or at the nodes that match a pattern."""

    rule: str
    nodes: str = "*"

    @classmethod
    def parse(cls, text: str) -> Ignore:
        rule, _, nodes = text.partition(":")
        return cls(rule.strip(), nodes or "*")

    def covers(self, finding: Finding) -> bool:
        # A name such as `blocks[0]` is taken literally before it is taken for a pattern.
        return finding.rule == self.rule and (
            finding.node == self.nodes or fnmatchcase(finding.node, self.nodes)
        )


class ModelSettings(NamedTuple):
    """One `[[models]]` table."""

    paths: Patterns
    wishes: Wishes = Wishes()
    ignore: tuple[Ignore, ...] = ()


class Settings(NamedTuple):
    fail_on: Severity = Severity.ERROR
    min_coverage: float = 0
    select: tuple[str, ...] | None = None  # None selects every rule
    ignore: tuple[Ignore, ...] = ()
    severity: Mapping[str, Severity] = {}
    exclude: Patterns = Patterns(Path(), ())
    baseline: Path | None = None
    models: tuple[ModelSettings, ...] = ()

    def wishes_for(self, path: str) -> Wishes:
        """The sizes of every table that matches; a later table wins."""
        wishes = [model.wishes for model in self._models_matching(path)]
        return Wishes(
            {name: shape for each in wishes for name, shape in each.inputs.items()},
            {name: sizes for each in wishes for name, sizes in each.dims.items()},
        )

    def ignores_for(self, path: str) -> list[Ignore]:
        return [*self.ignore, *(i for model in self._models_matching(path) for i in model.ignore)]

    def selecting(self, rules: tuple[str, ...]) -> Settings:
        """Only these rules, even where the configuration turns one of them off altogether."""

        def spared(ignores: tuple[Ignore, ...]) -> tuple[Ignore, ...]:
            return tuple(each for each in ignores if each.nodes != "*" or each.rule not in rules)

        models = tuple(model._replace(ignore=spared(model.ignore)) for model in self.models)
        return self._replace(select=rules, ignore=spared(self.ignore), models=models)

    def check_rule_names(self, known: Collection[str]) -> None:
        """Raises `UsageError` for the first name that is no rule's."""
        ignores = [*self.ignore, *(each for model in self.models for each in model.ignore)]
        for name in [*(self.select or ()), *self.severity, *(each.rule for each in ignores)]:
            if name not in known:
                raise unknown_rule(name, known)

    def _models_matching(self, path: str) -> Iterator[ModelSettings]:
        return (model for model in self.models if model.paths.verdict(Path(path)))


def unknown_rule(name: str, known: Collection[str]) -> UsageError:
    hint = suggestion(name, known) or "`shapelint rules` lists them"
    return UsageError(f"there is no rule {name!r}; {hint}")


def suggestion(word: str, known: Collection[str]) -> str | None:
    from difflib import get_close_matches

    closest = get_close_matches(word.lower(), known, n=1)
    return f"did you mean {closest[0]!r}?" if closest else None
