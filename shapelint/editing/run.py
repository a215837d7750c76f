"""`--fix` and `--diff`: repairing all the errors of a run, and writing the result."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path

from shapelint.checking.checker import Checker
from shapelint.checking.replacing import replace_file
from shapelint.checking.results import FileResult, Repair, Run
from shapelint.checking.targets import Target
from shapelint.errors import ShapelintError, explain_os_error
from shapelint.lint.finding import Finding

from .draft import Draft
from .fixer import repair
from .patch import unified_diff
from .project_files import shown_path

MAX_FIXES = 50  # for one checked file
# The evaluator's steps for all the trials of one run.
STEPS_TO_OFFER = 200_000  # for a report, where nobody asked for edits
STEPS_TO_FIX = 100_000_000

_Key = tuple[str, str]  # an error's rule and node


class Repairs:
    """The edits for one run's errors."""

    def __init__(self, checker: Checker, targets: Sequence[Target], budget: int) -> None:
        self._targets, self._draft = targets, Draft(checker, targets, budget=budget)
        self.applied: list[Repair] = []
        self.refused: dict[str, dict[_Key, Repair]] = {}  # what `apply` had to leave, by file

    def _with_errors(self, run: Run) -> Iterator[tuple[Target, FileResult]]:
        for file in (each for each in run.files if each.editable_errors):
            yield from (
                (target, file)
                for target in self._targets
                if (target.path, target.run) == (file.path, file.run)
            )

    def offered(self, run: Run) -> Run:
        """`run` with each error's own repair of the text as it is, or why there is none."""
        found: dict[str, dict[_Key, Repair]] = {}
        for target, file in self._with_errors(run):
            own = found.setdefault(file.path, {})
            self._draft.costs[target] = file.account.steps if file.account else 0
            for error in file.editable_errors[:MAX_FIXES]:
                if not own.get(key := _key(error), Repair("")).edits:
                    own[key] = repair(self._draft, target, error)
        return with_repairs(run, found)

    def apply(self, run: Run) -> None:
        """To the draft. Each edit leaves fewer errors, so this ends."""
        for target, file in self._with_errors(run):
            try:
                self._apply_to(target, set(map(_key, file.accepted)))
            except ShapelintError:
                continue  # it changed meanwhile, and the next check says how

    def _apply_to(self, target: Target, accepted: set[_Key]) -> None:
        draft, refused = self._draft, self.refused.setdefault(target.path, {})
        start, restore = draft.checked(target), draft.saved()
        made: list[tuple[Finding, Repair]] = []

        def errors() -> list[Finding]:
            found = draft.checked(target).result.editable_errors
            return [each for each in found if _key(each) not in accepted]

        while len(made) < MAX_FIXES and (
            error := next((each for each in errors() if _key(each) not in refused), None)
        ):
            if (found := repair(draft, target, error)).edits:
                draft.apply(found.edits)
                made.append((error, found))
            else:
                refused[_key(error)] = found
        # One mistake may show in several places, and half of its repair is a new mistake.
        for left in errors() if len(made) < MAX_FIXES else ():
            if any(start.may_share_cause(left, error) for error, _ in made):
                reason = f"the error at {left.node} may have the same cause; mend that first"
                refused.update((_key(error), Repair(reason)) for error, _ in made)
                restore()
                return
        self.applied += (each for _, each in made)

    def _changes(self) -> list[tuple[Path, bytes, bytes]]:
        originals = self._draft.originals
        return [(path, originals[path], new) for path, new in sorted(self._draft.buffers.items())]

    def write(self) -> None:
        """All the files or none, since their edits were tried together. Raises `ShapelintError`."""
        written: list[tuple[Path, bytes]] = []
        for path, old, new in self._changes():
            try:
                replace_file(path, new, expected=old)
            except OSError as error:
                for done, original in written:
                    replace_file(done, original, expected=self._draft.buffers[done])
                cause = f"{shown_path(path)}: {explain_os_error(error)}; nothing was fixed"
                raise ShapelintError(cause) from error
            written.append((path, old))

    def diff(self) -> bytes:
        return b"".join(unified_diff(shown_path(p), old, new) for p, old, new in self._changes())


def with_repairs(run: Run, found: dict[str, dict[_Key, Repair]]) -> Run:
    return run._replace(files=[f._replace(repairs=found.get(f.path, {})) for f in run.files])


def _key(error: Finding) -> _Key:
    return error.rule, error.node
