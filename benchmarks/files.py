"""Writes every file that is timed into a folder: `python -m benchmarks.files FOLDER`."""

import json
import sys
from pathlib import Path

from .models import RESNET_STAGES, deep_classifier, resnet50, transformer


def write_all(folder: Path):
    resnet50(folder / "resnet50.onnx")
    transformer(folder / "minilm.onnx", 6)
    transformer(folder / "deep.onnx", 74, width=64, vocabulary=1000)
    for name, layers, storage in [("embedded", 18, "embedded"), ("external", 48, "external")]:
        transformer(folder / f"{name}.onnx", layers, 1024, storage=storage)
        transformer(folder / f"{name}-bare.onnx", layers, 1024, storage="absent")
    deep_classifier(folder / "sound.onnx", is_broken=False)
    deep_classifier(folder / "broken.onnx", is_broken=True)
    (folder / "resnet50.json").write_text(json.dumps(keras_resnet50()))
    write_unrelated(folder / "unrelated")
    write_plain_python(folder / "plain")


def write_unrelated(folder: Path):
    """500 files of the kinds that a commit holds, about 3 kB each."""
    folder.mkdir()
    for index in range(250):
        packages = {f"package-{index}-{each}": {"version": f"1.{each}.0"} for each in range(70)}
        (folder / f"{index}.json").write_text(json.dumps({"dependencies": packages}))
        steps = "".join(
            f"  - name: step {each}\n    run: make target-{each}\n" for each in range(70)
        )
        (folder / f"{index}.yaml").write_text(f"name: workflow {index}\nsteps:\n{steps}")


def write_plain_python(folder: Path):
    """A project of 1,000 files, about 3 kB each, that import each other and no framework."""
    (folder / ".git").mkdir(parents=True)
    body = "".join(
        f"\n\ndef step_{each}(path):\n    return json.loads(Path(path).read_text())[{each}]\n"
        for each in range(40)
    )
    for package in range(20):
        (home := folder / f"package{package}").mkdir()
        (home / "__init__.py").touch()
        for module in range(49):
            imports = (
                "import json\nimport os\nfrom pathlib import Path\n\n"
                f"from package{package // 2}.module{module} import step_0\n"
                f"from . import module{module // 2}\n"
            )
            (home / f"module{module}.py").write_text(imports + body)


def keras_resnet50():
    layers = []

    def add(kind, *sources, **config):
        name = f"{kind.lower()}_{len(layers)}"
        calls = [[[source, 0, 0, {}] for source in sources]] if sources else []
        entry = {"class_name": kind, "name": name, "config": {"name": name, **config}}
        layers.append({"module": "keras.layers", **entry, "inbound_nodes": calls})
        return name

    def conv(x, filters, kernel, stride=1):
        window = {"kernel_size": [kernel] * 2, "strides": [stride] * 2, "padding": "same"}
        return add("BatchNormalization", add("Conv2D", x, filters=filters, **window))

    image = add("InputLayer", batch_shape=[None, 224, 224, 3])
    x = add("ReLU", conv(image, 64, 7, 2))
    x = add("MaxPooling2D", x, pool_size=[3, 3], strides=[2, 2], padding="same")
    for width, blocks in RESNET_STAGES:
        for block in range(blocks):
            stride = 2 if block == 0 and width > 64 else 1
            y = add("ReLU", conv(add("ReLU", conv(x, width, 1, stride)), width, 3))
            skip = conv(x, 4 * width, 1, stride) if block == 0 else x
            x = add("ReLU", add("Add", conv(y, 4 * width, 1), skip))
    x = add("Dense", add("GlobalAveragePooling2D", x), units=1000)
    config = {"layers": layers, "input_layers": [[image, 0, 0]], "output_layers": [[x, 0, 0]]}
    return {
        "module": "keras.src.models.functional",
        "class_name": "Functional",
        "config": {"name": "resnet50", **config},
    }


if __name__ == "__main__":
    write_all(Path(sys.argv[1]))
