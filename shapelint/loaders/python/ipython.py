"""IPython's syntax as plain Python, with each remaining character at its line and column.

IPython's own transformer is slow to import, moves code, and leaves what is timed in a string.
"""

from __future__ import annotations

import ast
import re

from shapelint.python.code import parse

# The magics that work without their `%`: IPython's, the kernel's, and those of common extensions.
_AUTOMAGICS = """aimport alias alias_magic autoawait autocall automagic autoreload autosave bookmark
cat cd clear code_wrap colors conda config connect_info copy cp ddir debug dhist dirs doctest_mode
echo ed edit env gui hist history killbgscripts ldir less lf lk ll load load_ext loadpy logoff logon
logstart logstate logstop ls lsmagic lx macro magic mamba man matplotlib micromamba mkdir more mv
notebook page pastebin pdb pdef pdoc pfile pinfo pinfo2 pip popd pprint precision prun psearch
psource pushd pwd pycat pylab qtconsole quickref recall rehashx reload_ext ren rep rerun reset
reset_selective rm rmdir run save sc set_env store sx system tb tensorboard time timeit unalias
unload_ext uv who who_ls whos xdel xmode"""
_AUTOMAGIC = re.compile(rf"(?m)^({'|'.join(_AUTOMAGICS.split())})(?!\S)(?![ \t]*(?:[,(]|\W?\W?=))")
# A magic that runs the Python after it, with its options.
_RUNNER = re.compile(
    r"%{0,2}(?:time(?:[ \t]+--no-raise-error)?"
    r"|(?P<is_local>timeit)(?:[ \t]+-[tcqo]*(?:[nrpv][ \t]*\w+)?(?!\S))*"
    r"|prun(?:[ \t]+-[rq]*(?:[lsTD][ \t]*\S+)?(?!\S))*"
    r"|(?<=%%)capture(?![^ \t\n]).*)(?!\S)[ \t]*"
)
_COMMENTS = re.compile(r"(?:[ \t\f]*(?:#.*)?\n)*+")
_INDENT = re.compile(r"[ \t\f]*")
_PROMPT = re.compile(r"(?:>>>|\.\.\.)(?: |$)|(?:\[nav\] |\[ins\] )?In \[\d+\]: | *\.{3,}: ?")
_COMMAND = re.compile(r"(?:.*\\\n)*+.*")
_TOKEN = re.compile(
    r"""(?P<quotes>'''|\"\"\")(?s:\\.|[^\\])*?(?P=quotes)"""
    r"""|(?P<quote>['"])(?:\\(?s:.)|[^\\\n])*?(?P=quote)"""
    r"|\\\n|#.*|[][(){}\n]|\?[ \t]*$|(?<![=!<>])=[ \t]*(?=!(?!=)|%[ \t]*\w)",
    re.MULTILINE,
)


def python_of(cell: str, earlier: str) -> str:
    """`earlier` is the Python of the cells above, whose names hide the magics that are so named."""
    if not _AUTOMAGIC.search(cell) and _tree(cell):
        return cell
    done = ""
    while True:
        cell = _without_margin(cell)
        first = _end(_INDENT, cell, _end(_COMMENTS, cell))
        end = _end(_COMMAND, cell, first)
        if not cell.startswith("%%", first) or cell[first:end].endswith("?"):
            return done + _statements(cell, earlier)
        if not (runner := _RUNNER.match(cell, first)):
            return ""  # the body is in another language, or is not run here
        if runner["is_local"]:
            body = _statements(_blank(cell[: runner.end()]) + cell[runner.end() : end], earlier)
            body += _statements(_without_margin(cell[end:]), earlier)
            return "" if _rebinds(body, earlier) else done + body
        done, cell = done + _blank(cell[:end]), cell[end:]


def _end(pattern: re.Pattern[str], text: str, start: int = 0) -> int:
    return match.end() if (match := pattern.match(text, start)) else start


def _blank(text: str) -> str:
    """As long as `text`, and no indentation: Python counts that from the last form feed."""
    return re.sub(r".", "\f", text)


def _without_margin(cell: str) -> str:
    """Without the indentation of the whole cell, and the prompts of a pasted session."""
    start = _end(_COMMENTS, cell)
    margin, lines = cell[start : _end(_INDENT, cell, start)], cell.split("\n")
    cuts = [len(margin) * line.startswith(margin) for line in lines]
    first = cell.count("\n", 0, start)
    if any(_PROMPT.match(lines[n], cuts[n]) for n in range(len(lines))[first : first + 2]):
        cuts = [_end(_PROMPT, line, cut) for line, cut in zip(lines, cuts, strict=True)]
    return "\n".join("\f" * cut + line[cut:] for line, cut in zip(lines, cuts, strict=True))


def _statements(cell: str, earlier: str) -> str:
    parts, start = list[str](), 0
    while start <= len(cell):
        first = _end(_INDENT, cell, start)
        indent, (end, mark) = cell[start:first], _logical_line(cell, first)
        is_command = cell.startswith(tuple("!?%,;/"), first) or mark == "?"
        if not is_command and (bare := _AUTOMAGIC.match(cell[first:end])):
            is_command = not indent.rpartition("\f")[2] and not (
                _tree(cell[first:end]) and _mentions(earlier + cell[:start], bare[1])
            )
        if is_command:
            end = _end(_COMMAND, cell, first)
            line = _command(indent, cell[first:end], earlier + cell[:start])
        elif mark == "=":
            line, command = cell[start:end], cell[end : _end(_COMMAND, cell, end)]
            end += len(command)
            runner = _RUNNER.match(command)
            value = command[runner.end() :] if runner and runner[0].strip() == "%time" else ""
            is_expression = value and _tree(f"_ = {value}")
            line += value.rjust(len(command)) if is_expression else "input()"
        else:
            line = cell[start:end]
        parts.append(line + "\n" * (cell.count("\n", start, end) - line.count("\n")))
        start = end + 1
    return "\n".join(parts)


def _logical_line(cell: str, start: int) -> tuple[int, str]:
    """Where its Python ends, and at what: a `?`, an `=` that takes a command's result, or else."""
    depth = 0
    if cell.startswith(tuple("!?%,;/"), start):
        return start, ""
    for token in _TOKEN.finditer(cell, start):
        mark = token[0][0]
        depth += (mark in "([{") - (mark in ")]}")
        if depth <= 0 and mark in "\n?=":
            return token.end() - (mark == "\n"), mark
    return len(cell), ""


def _command(indent: str, command: str, earlier: str) -> str:
    """The Python that a line of IPython runs."""
    if call := re.fullmatch(r"/([\w.]+) +(.*)", command):
        arguments = re.sub(r"(?<=[^ ]) (?= *[^ ])", ",", call[2])
        line = f"\f{indent}{call[1]}{'('.ljust(call.start(2) - call.end(1))}{arguments})"
        return line if _tree(line.lstrip()) else f"{indent}pass"
    runner = _RUNNER.match(command)
    code = command[runner.end() :] if runner else ""
    if runner is None or not (tree := _tree(code)) or not tree.body:
        return f"{indent}pass"
    if runner["is_local"] and _rebinds(code, earlier):
        return f"{indent}pass"
    return _blank(runner[0]) + indent + code


def _tree(code: str) -> ast.Module | None:
    try:
        return parse(code, "")
    except SyntaxError:
        return None


def _mentions(text: str, name: str) -> bool:
    return re.search(rf"\b{name}\b", text) is not None


def _rebinds(code: str, earlier: str) -> bool:
    """`timeit` runs its code in a function, so the notebook's names must keep their values."""
    tree = _tree(code)
    names = (each for each in (ast.walk(tree) if tree else ()) if isinstance(each, ast.Name))
    stored = {each.id for each in names if not isinstance(each.ctx, ast.Load)} - {"_"}
    return any(_mentions(earlier, each) for each in stored)
