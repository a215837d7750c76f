"""Writes scripts that open large files, each with a twin that opens none."""

import io
import json
import sys
import zipfile
from pathlib import Path

from PIL import Image

_LAYERS, _WIDTH = 300, 2048  # 5 GB of float32
_MODEL = f"""import torch
from safetensors.torch import load_file
from torch import nn
model = nn.Sequential(*(nn.Linear({_WIDTH}, {_WIDTH}, bias=False) for _ in range({_LAYERS})))
model(torch.ones(1, {_WIDTH}))
"""
_PICTURES = """from torch import nn
from torch.utils.data import DataLoader
from torchvision import datasets, transforms
for images, labels in DataLoader(datasets.{}transform=transforms.ToTensor()), 32):
    nn.Conv2d(3, 8, 3)(images)
"""
WORK = {
    "a 5 GB torch checkpoint": (f"{_MODEL}model.load_state_dict(torch.load('large.pt'))", _MODEL),
    "5 GB of safetensors": (
        f"{_MODEL}model.load_state_dict(load_file('large.safetensors'))",
        _MODEL,
    ),
    "a folder of 100,000 pictures": (
        _PICTURES.format("ImageFolder('pictures', "),
        _PICTURES.format("FakeData("),
    ),
}


class _Sparse(io.FileIO):
    """Leaves holes for long runs of zeros, so that the file takes no room."""

    def write(self, data):
        if len(data) < 1 << 20:
            return super().write(data)
        self.seek(len(data), io.SEEK_CUR)
        return len(data)


def write_checkpoints(folder: Path):
    size = 4 * _WIDTH**2
    entries = "".join(
        f"V{at}.weight\nctorch._utils\n_rebuild_tensor\n"
        f"((Vstorage\nctorch\nFloatStorage\nV{at}\nVcpu\nI{_WIDTH**2}\ntQ"
        f"I0\n(I{_WIDTH}\nI{_WIDTH}\nt(I{_WIDTH}\nI1\nttRs"
        for at in range(_LAYERS)
    )
    with _Sparse(folder / "large.pt", "w") as file, zipfile.ZipFile(file, "w") as archive:
        archive.writestr("large/data.pkl", f"}}{entries}.")
        for at in range(_LAYERS):
            archive.writestr(f"large/data/{at}", bytes(size))
    tensor = {"dtype": "F32", "shape": [_WIDTH, _WIDTH]}
    header = json.dumps(
        {
            f"{at}.weight": {**tensor, "data_offsets": [at * size, (at + 1) * size]}
            for at in range(_LAYERS)
        }
    ).encode()
    with (folder / "large.safetensors").open("wb") as file:
        file.write(len(header).to_bytes(8, "little") + header)
        file.truncate(file.tell() + _LAYERS * size)


def write_pictures(folder: Path):
    for label in range(100):
        (home := folder / str(label)).mkdir(parents=True)
        Image.new("RGB", (32, 32)).save(home / "0.png")
        for at in range(1, 1000):
            (home / f"{at}.png").hardlink_to(home / "0.png")


def scripts(title: str) -> list[str]:
    return [f"stored-{list(WORK).index(title)}-{twin}.py" for twin in range(2)]


if __name__ == "__main__":
    write_checkpoints(root := Path(sys.argv[1]))
    write_pictures(root / "pictures")
    for title, texts in WORK.items():
        for name, text in zip(scripts(title), texts, strict=True):
            (root / name).write_text(text)
