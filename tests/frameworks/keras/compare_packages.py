"""Holds each model of keras.applications and keras-unet-collection against real Keras.

Run it from the project's root as `python -m tests.frameworks.keras.compare_packages PYTHON
DIR...`. PYTHON has TensorFlow and Pillow, and the folders hold the two packages.
Every layer's shape counts.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

IMPORTS = "import keras\nfrom keras_unet_collection import models\n"
_UNET = "(64, 64, 3), [8, 16, 32], 2"
UNETS = [
    f"unet_2d({_UNET}, batch_norm=True, pool='ave', unpool='nearest', activation='GELU')",
    f"vnet_2d({_UNET}, activation='PReLU')",
    f"att_unet_2d({_UNET}, attention='multiply', unpool=False, activation='Snake')",
    f"unet_plus_2d({_UNET}, deep_supervision=True)",
    f"r2_unet_2d({_UNET})",
    "resunet_a_2d((64, 64, 3), [8, 16, 32], [1, 3], 2, aspp_num_down=8, aspp_num_up=8)",
    "u2net_2d((128, 128, 3), 2, [8, 16], deep_supervision=True)",
    "unet_3plus_2d((64, 64, 3), 2, [8, 16, 32], deep_supervision=True)",
    f"transunet_2d({_UNET}, embed_dim=16, num_mlp=16, num_heads=2, num_transformer=2)",
    "swin_unet_2d((64, 64, 3), 16, 2, 3, 2, 2, (2, 2), [2, 4, 4], [4, 2, 2], 32)",
]


def record():
    import keras

    names = [name for name in dir(keras.applications) if name[0].isupper()]
    calls = [f"keras.applications.{name}(weights=None)" for name in names]
    for call in calls + [f"models.{each}" for each in UNETS]:
        keras.backend.clear_session()
        scope = {}
        try:
            with keras.StatelessScope(initialize_variables=False):
                exec(f"{IMPORTS}model = {call}", scope)
        except Exception as error:
            print(f"{call} does not build: {error!r:.200}", file=sys.stderr)
            continue
        outputs = {each.name: keras.tree.flatten(each.output)[0] for each in scope["model"].layers}
        print(json.dumps([call, {name: each.shape[1:] for name, each in outputs.items()}]))


def agrees(found, real):
    """Keras leaves some sizes open that we know."""
    sizes = zip((found or [])[1:], real, strict=False)
    return len(found or []) == len(real) + 1 and all(b in (a, None) for a, b in sizes)


def compare(recorded, folders):
    from tests.support.cli import run

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model.py")
        path.write_text(IMPORTS)
        for call, real in map(json.loads, recorded):
            flags = [path, f"--model={call}", *(f"--python-path={each}" for each in folders)]
            found = run("shapes", *flags, "--format=json").json["modules"]
            misses = [name for name, shape in real.items() if not agrees(found.get(name), shape)]
            print(call[:44], f"{len(real) - len(misses)} of {len(real)}", *misses[:2], flush=True)


if __name__ == "__main__":
    if sys.argv[1] == "--record":
        sys.path += sys.argv[2:]
        record()
    else:
        command = [sys.argv[1], __file__, "--record", *sys.argv[2:]]
        lines = subprocess.check_output(command, text=True).splitlines()
        compare([each for each in lines if each.startswith('["')], sys.argv[2:])  # models print too
