"""Sizes that the source fixes are kept, though the rank of the data is not known."""

import pytest

HEAD = """
import cv2, elsewhere
from PIL import Image
from torch.utils.data import DataLoader
class Samples:
    def __len__(self): return 64
    def __getitem__(self, at): return {}
x = next(iter(DataLoader(Samples(), 8)))
"""
MASK = "np.array(Image.open('absent.png').resize((6, 6)))"
CHANNELS = "nn.Conv2d({}, 2, 1)(x.float())"
WIDTH = "nn.Linear({}, 2)(x.float())"
SCORES = "F.cross_entropy(torch.ones(8, 3, {}, 6), x)"
# The sample, its use, and the size that fits there.
CASES = {
    "an axis of NumPy's": ("np.expand_dims(elsewhere.load() / 255, 0)", CHANNELS, 1),
    "an axis by subscript": ("np.array(elsewhere.load())[None] * 2", CHANNELS, 1),
    "a picture of any mode": (f"torch.from_numpy({MASK} / 255).permute(2, 0, 1)", WIDTH, 6),
    "a resized array": ("np.transpose(cv2.resize(elsewhere.load(), (6, 6)), (2, 0, 1))", WIDTH, 6),
    "a scaled table": ("(elsewhere.load().reshape(4, 6) / 255).astype('f4')", WIDTH, 6),
    "a scaled tensor": ("torch.tensor(elsewhere.load()).unsqueeze(0).div(255)", CHANNELS, 1),
    "a mask as the target": (f"torch.from_numpy({MASK}).long()", SCORES, 6),
}  # fmt: skip


@pytest.mark.parametrize("name", CASES)
def test_only_the_size_that_fits_passes(name, check):
    sample, use, size = CASES[name]
    assert check(HEAD.format(sample) + use.format(size)) == []
    assert len(check(HEAD.format(sample) + use.format(size + 1))) == 1


def test_a_size_that_only_one_way_gives_is_not_kept(check):
    sample = "np.ones((4, 6), 'f4') if elsewhere.flag else np.ones((5, 6, 1), 'f4')"
    for size in (4, 5):
        assert check(HEAD.format(sample) + CHANNELS.format(size)) == []
