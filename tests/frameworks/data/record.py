"""Writes `recorded.jsonl` and `signatures.json` for the libraries for pictures and tables.

Run `python -m tests.frameworks.data.record` where they are installed.
"""

import re
from pathlib import Path

import cv2

from tests.frameworks.data import calls
from tests.frameworks.numpy.record import write
from tests.support.real_library import record

PLACES = """PIL.Image pandas.DataFrame pandas.Series pandas.read_csv sklearn.datasets
sklearn.model_selection sklearn.preprocessing PIL.ImageEnhance PIL.ImageOps scipy.ndimage.zoom
scipy.ndimage.rotate scipy.linalg.lu scipy.linalg.qr skimage.transform.resize"""


def overloads(name):
    """OpenCV's docstrings state them, as in `flip(src, flipCode[, dst]) -> dst`."""
    word = name.removeprefix("cv2.")
    text = getattr(cv2, word).__doc__ if word != name else ""
    forms = re.findall(rf"^{word}\((.*)\) ->", text or "", re.MULTILINE)
    return [" ".join(re.findall(r"\w+", each)) for each in forms]


if __name__ == "__main__":
    write(Path(__file__).with_name("recorded.jsonl"), calls)
    functions = [f"cv2.{name}" for name in dir(cv2) if type(getattr(cv2, name)) is type(len)]
    record(Path(__file__).with_name("signatures.json"), PLACES.split() + functions, overloads)
