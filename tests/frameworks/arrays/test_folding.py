import json
import subprocess
import sys

import pytest

from shapelint.tracing.recorder import Dim
from shapelint.tracing.unknown import Unknown
from tests.frameworks.arrays.constants import HARD, KNOWN, PRELUDE, RECORDING, program
from tests.support.programs import evaluated

REAL = json.loads(RECORDING.read_text())


def result_of(text):
    def plain(value):
        if isinstance(value, list):
            return [plain(each) for each in value]
        return "?" if type(value) is Unknown else value.value if type(value) is Dim else value

    return plain(evaluated(text).module.variables["result"])


@pytest.mark.parametrize("call", KNOWN)
def test_the_values_are_the_librarys(call):
    assert repr(result_of(program(call))) == repr(REAL[call])


@pytest.mark.parametrize("call", HARD)
def test_a_hard_case_is_right_or_unknown(call):
    assert result_of(program(call)) in ("?", REAL[call])


@pytest.mark.parametrize(
    "code",
    [
        "x = t.flip(0); x[0] = 1",
        "x = t.flip(0); x.view(2, 2).mul_(2)",
        "x = np.sort(a); np.random.shuffle(x)",
        "x = t.flip(0) if torch.rand(1) > 0.5 else t.roll(1)",
        "x = np.random.permutation(a)",
        "x = np.bincount([10**12])",
        "x = np.diff(a, 10**12)",
        "x = torch.nn.Parameter(f.flip(0))",
    ],
)
def test_values_that_may_be_others_or_cost_too_much_are_unknown(code):
    assert result_of(f"{PRELUDE}\n{code}\nresult = x.tolist()") == "?"


@pytest.mark.parametrize(("ending", "is_imported"), [("", False), (".tolist()", True)])
def test_numpy_is_imported_only_when_values_are_asked_for(ending, is_imported):
    source = f"import torch; (torch.arange(8).sin().flip(0) * 2){ending}"
    code = f"from tests.support.programs import evaluated; evaluated({source!r})"
    command = [sys.executable, "-c", f"{code}; import sys; print('numpy' in sys.modules)"]
    root = RECORDING.parents[3]
    assert subprocess.check_output(command, text=True, cwd=root).strip() == str(is_imported)
