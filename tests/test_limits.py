import pytest

from shapelint import limits
from tests.support.cli import ROOT


@pytest.mark.parametrize("name", [name for name in vars(limits) if name.startswith("MAX_")])
def test_each_limit_is_documented_with_its_value(name):
    value = getattr(limits, name)
    spellings = {f"{value:,}", f"{value / 2**20:g} MiB"}
    if value.bit_count() == 1:
        spellings.add(f"2^{value.bit_length() - 1}")
    lines = (ROOT / "docs/limits.md").read_text("utf-8").splitlines()
    (row,) = [line for line in lines if f"`{name}`" in line]
    assert row.split(" | ")[1] in spellings
