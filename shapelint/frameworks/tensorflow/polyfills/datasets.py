"""The standard pictures, as TensorFlow 1's `input_data` and as `tensorflow_datasets` give them."""

from typing import Any

from ...intrinsics import native
from .pipelines import Dataset
from .structures import mapped, with_rows

# The samples to train and to test on, a picture, and the classes.
_DIGITS = (60000, 10000, (28, 28, 1), 10)
_KNOWN = {
    "mnist": _DIGITS,
    "fashion_mnist": _DIGITS,
    "kmnist": _DIGITS,
    "cifar10": (50000, 10000, (32, 32, 3), 10),
}


class _Digits:
    def __init__(self, name: str, count: Any, picture: Any, label: Any) -> None:
        self.images = native.data(f"{name}_images", (count, *picture), "float32", True)
        digits = None if label else range(_DIGITS[3])
        self.labels = native.data(f"{name}_labels", (count, *label), "uint8", True, digits)
        self.num_examples = count

    def next_batch(self, batch_size: Any, fake_data: Any = False, shuffle: Any = True) -> Any:
        batch = (with_rows(each, batch_size) for each in (self.images, self.labels))
        return tuple(native.as_kind(each, True) for each in batch)

    def __getattr__(self, name: str) -> Any:
        return native.unknown(f"a dataset's {name} is not modelled")


class _Splits:
    def __init__(self, held_out: Any, picture: Any, label: Any) -> None:
        self.train = _Digits("train", _DIGITS[0] - held_out, picture, label)
        self.validation = _Digits("validation", held_out, picture, label)
        self.test = _Digits("test", _DIGITS[1], picture, label)


def read_data_sets(
    train_dir: Any,
    fake_data: Any = False,
    one_hot: Any = False,
    dtype: Any = None,
    reshape: Any = True,
    validation_size: Any = 5000,
    seed: Any = None,
    source_url: Any = None,
) -> Any:
    if not native.is_sure(not fake_data):
        return native.unknown("fake data are not modelled", object)
    return _Splits(validation_size, (784,) if reshape else _DIGITS[2], (10,) if one_hot else ())


def load(
    name: Any,
    *,
    split: Any = None,
    batch_size: Any = None,
    as_supervised: Any = False,
    with_info: Any = False,
    **kwargs: Any,
) -> Any:
    key = name.partition(":")[0]
    is_known = native.is_sure(key in _KNOWN and "decoders" not in kwargs)
    if not is_known and (split is None or batch_size is not None):
        return native.in_file("this dataset is not known", object)

    def part(which: Any) -> Any:
        if not is_known:
            return Dataset(native.in_file("this dataset is not known", object))
        train, test, picture, classes = _KNOWN[key]
        count = {"train": train, "test": test}.get(which) if native.is_known(which) else None
        image = native.data("image", picture, "uint8")
        # A part of a split may lack some of the classes.
        label = native.data("label", (), "int64", False, count and range(classes))
        others = {"id": native.unknown("text is not followed")} if key == "cifar10" else {}
        element = (image, label) if as_supervised else {**others, "image": image, "label": label}
        if batch_size == -1:
            return mapped(lambda x: _stacked(x, count), element)
        made = Dataset(element, count)
        return made if batch_size is None else made.batch(batch_size)

    found = mapped(part, {"train": "train", "test": "test"} if split is None else split)
    return (found, native.in_file("a dataset's card is not read", object)) if with_info else found


def _stacked(sample: Any, count: Any) -> Any:
    rows = native.unknown("the samples are not counted", int) if count is None else count
    return native.labelled("batch", "shaped", sample, (rows, *native.sizes(sample)), sample)


def as_numpy(dataset: Any) -> Any:
    def converted(each: Any) -> Any:
        is_whole = isinstance(each, Dataset)
        return each._as_numpy() if is_whole else native.as_kind(each, True)

    return mapped(converted, dataset)
