"""Time shapelint against building and running the same model on the meta device.

`python -m benchmarks.libraries.speed PYTHON`, where PYTHON has torchvision, timm and transformers.
"""

import argparse
import subprocess
import tempfile
from pathlib import Path

from ..contenders import IMPORT_TORCH, SHAPELINT
from ..timing import race

# The imports, the model, and the name, shape and type of its input.
MODELS = {
    "torchvision's ResNet-50": (
        "torchvision",
        "torchvision.models.resnet50()",
        "x",
        (1, 3, 224, 224),
        "float",
    ),
    "timm's ConvNeXt-T": (
        "timm",
        "timm.create_model('convnext_tiny')",
        "x",
        (1, 3, 224, 224),
        "float",
    ),
    "transformers' BERT-base": (
        "transformers as t",
        "t.BertModel(t.BertConfig())",
        "input_ids",
        (1, 128),
        "long",
    ),
}
_ON_META = """import {imports}
with torch.device("meta"), torch.no_grad():
    {model}.eval()(torch.zeros({shape}, dtype=torch.{dtype}))
print(0)
"""


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python")
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    where = "import sysconfig; print(sysconfig.get_path('purelib'))"
    packages = subprocess.check_output([options.python, "-c", where], text=True).strip()
    print("| model | shapelint | memory | meta device | memory | shapelint is faster by |")
    print("| --- | --- | --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for title, (imports, model, key, shape, dtype) in MODELS.items():
            (folder / "model.py").write_text(f"import {imports}\n\nmodel = {model}.eval()\n")
            given = f"--input={key}={','.join(map(str, shape))}"
            check = [SHAPELINT, "model.py", "--model=model", given, f"--python-path={packages}"]
            # A run that lost sight would be quick for the wrong reason.
            subprocess.run(
                [*check, "--min-coverage=100"], cwd=folder, check=True, capture_output=True
            )
            script = _ON_META.format(imports=imports, model=model, shape=shape, dtype=dtype)
            commands = {"ours": check, "theirs": [options.python, "-c", IMPORT_TORCH + script]}
            ours, theirs = race(commands, options.rounds, folder).values()
            cells = " | ".join(f"{t.seconds:.2f} s | {t.megabytes:.0f} MB" for t in (ours, theirs))
            print(f"| {title} | {cells} | {theirs.seconds / ours.seconds:.1f}× |", flush=True)


if __name__ == "__main__":
    main()
