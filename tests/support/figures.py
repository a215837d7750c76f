"""The page that holds every measured figure."""

import re

from tests.support.cli import ROOT

FIGURES = ROOT / "docs" / "figures.md"


def write_table(table):
    """In the place of the table whose heading starts with the same word."""
    start = re.escape(re.match(r"\| \w+ ", table)[0])
    page, count = re.subn(rf"(?m)^{start}.*\n(\|.*\n)+", table, FIGURES.read_text("utf-8"))
    assert count == 1
    FIGURES.write_text(page, "utf-8")
