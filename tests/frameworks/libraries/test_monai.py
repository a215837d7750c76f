"""Images that are not here, through the data and the windows of a small package named monai."""

import pytest

FILES = {
    "monai/__init__.py": "",
    "monai/transforms/__init__.py": """
        from .all import AddChanneld, Compose, EnsureChannelFirstd, LoadImaged, MapTransform
        from .all import RandCropByPosNegLabeld, RandSpatialCropd, Resized, Unheard
        """,
    "monai/data/__init__.py": "from .all import DataLoader, Dataset, load_decathlon_datalist",
    "monai/inferers/__init__.py": "",
    "monai/inferers/utils.py": """
        def sliding_window_inference(inputs, roi_size, sw_batch_size, predictor): pass
        """,
}
START = """
from monai import data, transforms as T
from monai.inferers.utils import sliding_window_inference
class Halve(T.MapTransform):
    def __call__(self, given):
        return {key: given[key][..., ::2] for key in self.key_iterator(given)}
def images(*steps):
    steps = T.Compose([T.LoadImaged("x"), *steps])
    samples = data.Dataset(data.load_decathlon_datalist("a.json"), steps)
    return next(iter(data.DataLoader(samples, batch_size=2, drop_last=True)))["x"]
"""


@pytest.fixture(autouse=True)
def _library(install):
    install(FILES)


@pytest.mark.parametrize(
    ("tensor", "expected"),
    [
        ("images(T.EnsureChannelFirstd('x'), T.Resized('x', (4, 5, 6)))", 6),
        ("images(T.Resized('x', (4, 6)), Halve('x'))", 3),
        ("images(T.RandCropByPosNegLabeld('x', 'y', (4, 4), num_samples=3)).movedim(0, -1)", 6),
        (
            "nn.Conv2d(1, 7, 1)(images(T.AddChanneld('x'), T.Resized('x', (4, 6)))).movedim(1, -1)",
            7,
        ),
        ("images(T.Resized('x', (4, 6)), T.RandSpatialCropd('x', (2, 3), random_size=False))", 3),
        ("images(T.Resized('x', (4, 6)), T.RandSpatialCropd('x', (2, 3)))", None),  # as before 1.3
        ("images(T.Resized('x', (4, 6)), T.Unheard())", None),
        ("images(T.Resized('x', 6))", None),
        ("data.Dataset([torch.ones(3)], T.Unheard())[0]", None),
        ("sliding_window_inference(torch.ones(1, 1, 9, 8), (4, 4), 2, nn.Conv2d(1, 3, 1))", 8),
        ("sliding_window_inference(torch.ones(1, 1, 9, 8), (4, 4), 2, nn.MaxPool2d(2))", None),
    ],
)
def test_sizes(width, tensor, expected):
    assert width(f"{START}y = {tensor}") == expected


def test_a_model_gets_the_channels_of_a_window(check):
    windows = "sliding_window_inference(images(T.AddChanneld('x')), (4, 4), 2, nn.Conv2d(3, 3, 1))"
    (error,) = check(START + windows)
    assert "expects 3 channels, but gets 1" in error["message"]


def test_a_crop_needs_a_size_for_each_axis(check):
    (error,) = check(START + "T.RandSpatialCropd('x', (2, 2))({'x': torch.ones(1, 4, 4, 4)})")
    assert "gets 2 sizes, but the image has 3 axes" in error["message"]
