"""Cutting a message about source into a headline and the notes that go below it."""

from __future__ import annotations

from shapelint.lint.finding import Finding, Severity

_LONGEST = 100
_RESTS_ON = "this rests on the default"
_FEW_DEFAULTS = 2


def split_message(finding: Finding, is_verbose: bool) -> tuple[str, list[str]]:
    if finding.severity is not Severity.ERROR:
        return finding.message, []
    headline, *notes = finding.message.split("; ")
    for joint in (", where ", ", with ", ": "):
        start, _, rest = headline.rpartition(joint)
        if len(headline) > _LONGEST and len(start) > _LONGEST // 4:
            headline, notes = start, [rest, *notes]
    if notes and notes[-1].startswith(_RESTS_ON) and not is_verbose:
        notes[-1:] = _bearing_defaults(notes[-1], finding)
    return headline, notes


def _bearing_defaults(note: str, finding: Finding) -> list[str]:
    """A script reads many options, of which few lead to the size at fault."""
    defaults = [f"--{each}" for each in note.replace(", --", " --").split(" --")[1:]]
    if len(defaults) <= _FEW_DEFAULTS:
        return [note]
    names = {each.label.split()[0] for each in finding.related}
    kept = [each for each in defaults if each.split()[0][2:].replace("-", "_") in names]
    return [f"{_RESTS_ON}{'s' * (len(kept) > 1)} {', '.join(kept)}"] if kept else []
