"""Nothing in the folder that is being checked is imported."""

import sys
from pathlib import Path

import pytest

from tests.support.cli import run_process, write
from tests.support.samples import CLEAN

MARKS = "open('ran', 'a').write(__name__ + ' ')\n"
MODULES = ["acme", "click", "yaml", "typing", "json", "__future__", "pickle", "signal", "pygls"]
SPAWNING = """
import sys
del sys.path[0]  # as for the console script
import multiprocessing
from shapelint.checking import parallel
from shapelint.cli import main
multiprocessing.set_start_method(sys.argv[1])
parallel.WORTHWHILE_SECONDS, parallel._usable_cores = 0, lambda: 2
sys.exit(main(["."]))
"""


@pytest.fixture(autouse=True)
def planted(project):
    write({f"{name}.py": MARKS for name in MODULES})
    write({f"m{n}.yaml": CLEAN for n in range(5)})
    write({"acme-1.dist-info/entry_points.txt": "[shapelint.rules]\nacme = acme\n"})


@pytest.mark.parametrize("arguments", [["."], ["rules"], ["server", "--help"]])
def test_python_m_takes_no_plugin_or_module_from_it(arguments):
    assert (run_process(*arguments).status, Path("ran").exists()) == (0, False)


@pytest.mark.parametrize("method", ["spawn", "forkserver"])
def test_nor_do_the_workers(method):
    status, _, err = run_process(method, command=[sys.executable, "-c", SPAWNING])
    assert (status, err, Path("ran").exists()) == (0, "", False)
