"""`shapelint init`."""

from __future__ import annotations

import json
import re
import shlex
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import click

from shapelint.checking.commands import parse_command, written_command
from shapelint.checking.config import find_settings
from shapelint.checking.documented_commands import Command, commands_in
from shapelint.checking.paths import absolute, relative_path
from shapelint.checking.results import FileResult, Run, Status
from shapelint.checking.search import find_targets, is_script
from shapelint.checking.settings import Settings
from shapelint.checking.targets import Target
from shapelint.errors import UsageError, explain_os_error
from shapelint.input_spec import InputSpec
from shapelint.limits import SETTINGS_SUFFIXES, STORED_SUFFIXES
from shapelint.loaders import suffixes
from shapelint.loaders.detection import is_source
from shapelint.source import SourceFile

from .terminal import echo, styler, warn, with_progress

_FILE = "shapelint.toml"
_ARGUMENT = re.compile(r"add `-- (.*)`")
_BLANK = re.compile(r"[A-Z_]+$")  # what the advice has in place of a value
_MOST_RETRIES = 4
_MOST_PER_SCRIPT, _MOST_RUNS = 3, 30
_NEXT_STEPS = """\
To check each commit, add this to .pre-commit-config.yaml, with shapelint installed:

  repos:
    - repo: local
      hooks:
        - id: shapelint
          name: shapelint
          entry: shapelint check --skip-non-models
          language: system
          files: (?i)\\.({suffixes})$
          require_serial: true

In CI, install shapelint and run:

  shapelint ."""


@click.command("init")
def command() -> int:
    """Find this project's scripts and their commands, and write them to shapelint.toml.

    It looks in README files, shell scripts and Makefiles, and overwrites nothing.
    """
    from shapelint.reporters import text

    root, settings, style = Path.cwd().resolve(), find_settings(warn), styler()
    run, kept = _tried([*_candidates(root, settings)], root, settings)
    if not kept:
        echo(
            style("no script that trains or runs a model was found; `shapelint .` checks the rest")
        )
        return Status.PASSED
    echo(text.render(run, style) + "\n")
    tables = "\n".join(_table(each, root) for each in kept)
    if settings != Settings() or Path(_FILE).exists():
        echo(style("there is a configuration already, so nothing was written; these can be added:"))
        echo("\n" + "\n".join(style(line) for line in tables.split("\n")))
    else:
        try:
            with Path(_FILE).open("x", encoding="utf-8") as stream:
                stream.write(tables)
        except OSError as error:
            raise UsageError(f"{_FILE}: {explain_os_error(error)}") from error
        echo(style(f"wrote {len(kept)} run{'s' * (len(kept) > 1)} to {_FILE}") + "\n")
    watched = dict.fromkeys([*suffixes(), *SETTINGS_SUFFIXES, *STORED_SUFFIXES])
    echo(_NEXT_STEPS.format(suffixes="|".join(each[1:] for each in watched)))
    return Status.PASSED


def _tried(commands: list[Command], root: Path, settings: Settings) -> tuple[Run, list[Command]]:
    """The commands that launch a model, and their check. One that cannot start is amended."""
    from shapelint.checking.run import check_targets

    settings = settings._replace(runs=(), baseline=None)
    files: list[FileResult] = []
    kept: dict[Command, None] = {}
    seen = set(commands)
    for retries in reversed(range(_MOST_RETRIES + 1)):
        targets = {_target(each, root): each for each in commands}
        run = check_targets([*targets], settings, InputSpec(), with_progress)
        by_name = {target.run: each for target, each in targets.items()}
        results = [(by_name[file.run], file) for file in run.files if file.run in by_name]
        files += (file for _, file in results if _is_launch(file))
        kept |= {each: None for each, file in results if _is_launch(file)}
        commands = []
        for each, file in results:
            if not (obstacle := _obstacle(file)):
                continue
            completed = _completed(each, obstacle) if retries else None
            if completed is None:
                warn(f"`{file.run}` is left out: {obstacle}")
            is_covered = any(other.script == each.script for other in kept)
            amended = completed or _at_defaults(each.script, root)
            if amended not in seen and (completed or not is_covered):
                seen.add(amended)
                commands.append(amended)
        if not commands:
            break
    return run._replace(files=files), [*kept]


def _completed(command: Command, obstacle: str) -> Command | None:
    """With the argument that it lacks, if the script lists the values for that."""
    if (wanted := _ARGUMENT.fullmatch(obstacle)) and not _BLANK.search(wanted[1]):
        return command._replace(text=f"{command.text} {wanted[1]}")
    return None


def _at_defaults(script: Path, root: Path) -> Command:
    path = shlex.quote(relative_path(script, root))
    return Command(f"python {path}" if script.suffix else f"./{path}", root, script)


def _is_launch(file: FileResult) -> bool:
    """Whether the script itself works on tensors, and lacks none of its arguments."""
    names = [name for name, _, _ in file.models]
    return not _obstacle(file) and ("__main__" in names or not names)


def _obstacle(file: FileResult) -> str | None:
    advice = (gap.advice for gap in (file.account.gaps if file.account else ()))
    return file.error or next((each for each in advice if each.startswith("add `--")), None)


def _candidates(root: Path, settings: Settings) -> Iterator[Command]:
    """The documented commands, and then each other script at its defaults."""
    found, _ = find_targets(["."], settings._replace(runs=()))
    sources = [absolute(Path(each.path)) for each in found if each.is_source]
    sources += sorted(filter(_is_program, root.iterdir()))
    documented = [each for each in dict.fromkeys(commands_in(root)) if each.script in sources]
    named = {each.script for each in documented}
    others = (each for each in sources if each not in named and is_script(each))
    plain = [_at_defaults(each, root) for each in others]
    counts: Counter[Path] = Counter()
    for each in (*documented, *plain):
        if counts[each.script] < _MOST_PER_SCRIPT and counts.total() < _MOST_RUNS:
            counts[each.script] += 1
            yield each


def _is_program(file: Path) -> bool:
    """A script without a suffix, which a search passes over."""
    is_plain = not file.suffix and file.is_file() and not file.is_symlink()
    return is_plain and is_source(str(file))


def _target(command: Command, root: Path) -> Target:
    name = written_command(command.text, relative_path(command.folder, root), {})
    launch = parse_command(command.text, command.folder, {})[1]
    file = SourceFile(relative_path(command.script, root))
    return Target(file, is_optional=True, launch=launch, run=name)


def _table(command: Command, root: Path) -> str:
    keys = {"command": command.text}
    keys |= {} if command.folder == root else {"cwd": relative_path(command.folder, root)}
    # JSON's strings are TOML's.
    lines = (f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in keys.items())
    return "[[runs]]\n" + "".join(lines)
