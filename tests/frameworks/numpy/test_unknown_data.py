"""NumPy on values that only a run would know, which the recorded calls cannot show."""

import pytest

from tests.support.programs import evaluated

PRELUDE = """
import cv2, mystery, torch
import numpy as np
from PIL import Image
from sklearn.preprocessing import StandardScaler
from torch.utils.data import DataLoader
x = np.zeros((8, 3), np.float32)
def batch(sample): return next(iter(DataLoader([sample] * 8, batch_size=4)))
def shuffled(items):
    np.random.shuffle(items)
    return items
def shrunk(image):
    image.thumbnail((4, 4))
    return image
"""
OPEN = None  # a size that is no fixed number


@pytest.mark.parametrize(
    ("call", "sizes", "dtype"),
    [
        ("batch(x[0, 0])", (4,), "float32"),
        ("batch(np.random.rand())", (4,), None),
        ("(x - x.mean()) / x.std()", (8, 3), "float32"),
        ("x.astype(float) * np.sqrt(np.random.rand())", (8, 3), "float64"),
        ("np.array([torch.zeros(1, dtype=mystery.kind).item()])", (1,), None),
        ("x * np.random.rand()", (8, 3), None),
        ("x[shuffled(list(range(8)))[:5]]", (5, 3), "float32"),
        ("x[shuffled(np.arange(8))[:5]]", (5, 3), "float32"),
        ("x[np.random.choice(mystery.items, 5).astype(int)]", (5, 3), "float32"),
        ("np.random.normal(mystery.mean, 1, (2, 3))", (2, 3), "float64"),
        ("np.reshape(mystery.data, (-1, 3))", (OPEN, 3), None),
        ("np.array([x[0] for _ in mystery.items])", (OPEN, 3), "float32"),
        ("np.vstack([x for _ in mystery.items])", (OPEN, 3), "float32"),
        ("np.stack([x[0] for _ in mystery.items], axis=1)", (3, OPEN), "float32"),
        ("np.rot90(x, np.random.randint(4))", (OPEN, OPEN), "float32"),
        ("np.rot90(x[:3], np.random.randint(4))", (3, 3), "float32"),
        ("np.float32(2) * torch.ones(3)", (3,), "float32"),
        ("np.array(Image.open('a.png').convert('RGB').resize((4, 5))) / 255", (5, 4, 3), "float64"),
        ("np.array(Image.fromarray(cv2.imread('a.png')).resize((4, 5)))", (5, 4, 3), "uint8"),
        ("np.array(Image.fromarray(mystery.data).convert('L').resize((4, 5)))", (5, 4), "uint8"),
        ("np.array(shrunk(Image.new('L', (8, 8))))", (OPEN, OPEN), "uint8"),
        ("cv2.resize(cv2.imread('a.png'), None, fx=2, fy=2)", (OPEN, OPEN, 3), "uint8"),
        ("StandardScaler().fit(mystery.data).transform(x)", (8, 3), "float32"),
    ],
)
def test_what_is_known_is_kept_and_no_more(call, sizes, dtype):
    program = evaluated(PRELUDE)
    (found,) = program.build(f"({call},)")
    assert not program.vm.tracer.has_error
    assert tuple(each if type(each) is int else OPEN for each in found.sizes) == sizes
    assert found.dtype == dtype
