"""The programs of programs.txt. `<<a|b>>` makes two of one: a bug with `a`, and its repair.

One named `unread-…` does something that we do not follow, which must not make an error.
"""

import re
from pathlib import Path

FOLDER = Path(__file__).parent
IMPORTS = """\
import keras, numpy as np, tensorflow as tf, tensorflow.compat.v1 as v1
from keras import Input, Model, Sequential, layers as L, ops
"""


def programs():
    found = {}
    text = (FOLDER / "programs.txt").read_text()
    for name, body in re.findall(r"(?ms)^== (\S+)\n(.*?)(?=^== |\Z)", text):
        source = IMPORTS + "import tf_keras\n" * ("tf_keras" in body) + body
        if "<<" in body:
            found[f"{name}:bug"] = re.sub(r"<<(.*?)\|.*?>>", r"\1", source)
        found[name] = re.sub(r"<<.*?\|(.*?)>>", r"\1", source)
    return found
