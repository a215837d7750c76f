"""Writes `recorded.jsonl`: what the real libraries give for each of `calls.py`.

Run `python -m tests.frameworks.libraries.record` where they are installed.
"""

from pathlib import Path

from tests.frameworks.libraries import calls
from tests.frameworks.numpy.record import write

if __name__ == "__main__":
    write(Path(__file__).with_name("recorded.jsonl"), calls)
