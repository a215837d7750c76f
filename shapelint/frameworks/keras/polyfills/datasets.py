"""`keras.datasets`."""

from typing import Any

from ...intrinsics import native

_COMMON_WORDS = 30000  # either set of texts has more


class _Dataset:
    def __init__(self, counts: Any, sample: Any, label: Any, classes: Any, dtype: Any) -> None:
        self._counts, self._sample, self._label = counts, sample, label
        self._classes, self._dtype = classes, dtype

    def load_data(self, *args: Any, **kwargs: Any) -> Any:
        counts = self._counts
        if args or "test_split" in kwargs or "maxlen" in kwargs:
            counts = ("train", "test")
        return self._part("train", counts[0], kwargs), self._part("test", counts[1], kwargs)

    def _part(self, name: str, count: Any, options: Any) -> Any:
        x = native.data(f"x_{name}", (count, *self._sample), self._dtype, True)
        rows = native.sizes(x)[0]
        is_fine = self._classes and options.get("label_mode", "fine") == "fine"
        labels = range(self._classes) if is_fine else None
        if isinstance(count, int):
            y = native.data(f"y_{name}", (count, *self._label), "uint8", True, labels)
        else:
            y = native.as_kind(
                native.labelled(f"y_{name}", "shaped", x, (rows, *self._label)), True
            )
        if is_fine:
            y._classes = self._classes
        return x, y

    def get_word_index(self, *args: Any, **kwargs: Any) -> Any:
        return native.unknown("the words of a dataset are not known", object)


mnist = fashion_mnist = _Dataset((60000, 10000), (28, 28), (), 10, "uint8")
cifar10 = _Dataset((50000, 10000), (32, 32, 3), (1,), 10, "uint8")
cifar100 = _Dataset((50000, 10000), (32, 32, 3), (1,), 100, "uint8")
boston_housing = _Dataset((404, 102), (13,), (), None, "float64")


class _Texts(_Dataset):
    """Each sample is a list of its own length, so only `pad_sequences` makes an array of them."""

    def _part(self, name: str, count: Any, options: Any) -> Any:
        _, y = super()._part(name, count, options)
        words = options.get("num_words")
        is_met = name == "train" and native.is_sure(
            isinstance(words, int) and words <= _COMMON_WORDS
        )
        return _Ragged(y, range(words) if is_met else None), y


class _Ragged:
    def __init__(self, labels: Any, words: Any = None) -> None:
        self._labels, self._words = labels, words

    def __len__(self) -> Any:
        return len(self._labels)

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, slice):
            return _Ragged(self._labels[key])
        return native.unknown("the length of a text is not known", object)

    def __iter__(self) -> Any:
        return iter(native.any_number_of(self[0], "the texts of a dataset are not followed"))

    @property
    def shape(self) -> Any:
        return self._labels.shape


imdb = _Texts((25000, 25000), (), (), 2, "int64")
reuters = _Texts((8982, 2246), (), (), 46, "int64")
