"""`tf.data`. A dataset is its first element, and a count where that is known."""

from typing import Any

from ...intrinsics import native, tf
from .structures import flattened, mapped

AUTOTUNE = -1


def _leaves(function: Any, value: Any) -> Any:
    """To `tf.data` a list is a tensor, and no structure."""
    if native.is_unknown(value):
        return value
    if isinstance(value, dict):
        return {key: _leaves(function, each) for key, each in value.items()}
    if isinstance(value, tuple):
        return tuple(_leaves(function, each) for each in value)
    if isinstance(value, str) or (isinstance(value, list) and value and isinstance(value[0], str)):
        return native.unknown("text is not followed")
    tensor = tf.convert_to_tensor(value)
    return function(tensor) if native.has_rank(tensor) else native.unknown("the data are not known")


def _uncounted() -> Any:
    return native.unknown("the elements of a dataset are not counted", int)


class Dataset:
    def __init__(self, element: Any, count: Any = None) -> None:
        self._element, self._count = element, _uncounted() if count is None else count

    @staticmethod
    def from_tensor_slices(tensors: Any, name: Any = None) -> Any:
        whole = _leaves(lambda each: each, tensors)
        arrays = [each for each in flattened(whole) if native.has_rank(each)]
        for each in arrays[1:]:
            native.labelled("from_tensor_slices", "same_count", arrays[0], each, "shape")
        first = _leaves(lambda x: native.labelled("slice", "shaped", x, native.sizes(x)[1:]), whole)
        if native.is_unknown(first) and not native.is_unknown(tensors):
            first = (first,)  # `map` knows then that it is one argument
        return Dataset(first, native.sizes(arrays[0])[0] if arrays else None)

    @staticmethod
    def from_tensors(tensors: Any, name: Any = None) -> Any:
        return Dataset(_leaves(lambda each: each, tensors), 1)

    @staticmethod
    def range(*args: Any, **kwargs: Any) -> Any:
        return Dataset.from_tensor_slices(tf.range(*args))

    @staticmethod
    def zip(*datasets: Any, name: Any = None) -> Any:
        given = datasets[0] if len(datasets) == 1 else datasets
        count = min(each._count for each in flattened(given))
        return Dataset(mapped(lambda each: each._element, given), count)

    @staticmethod
    def _unread(*args: Any, **kwargs: Any) -> Any:
        return Dataset(native.unknown("the elements of a dataset are not known"))

    @staticmethod
    def list_files(*args: Any, **kwargs: Any) -> Any:
        return Dataset((native.unknown("text is not followed"),))

    from_generator = load = sample_from_datasets = _unread

    def batch(self, batch_size: Any, drop_remainder: Any = False, *args: Any, **kwargs: Any) -> Any:
        if drop_remainder is True:
            size, count = batch_size, self._count // batch_size
        elif native.is_unknown(self._count):
            size, count = native.sizes(native.data("batch", ("N",), "int64"))[0], None
        else:
            size, count = min(batch_size, self._count), -(-self._count // batch_size)

        def stacked(x: Any) -> Any:
            return native.labelled("batch", "shaped", x, (size, *native.sizes(x)))

        return Dataset(_leaves(stacked, self._element), count)

    def unbatch(self, name: Any = None) -> Any:
        return Dataset(Dataset.from_tensor_slices(self._element)._element)

    def map(self, map_func: Any, *args: Any, **kwargs: Any) -> Any:
        element = self._element
        if native.is_unknown(element):
            return self
        result = map_func(*element) if isinstance(element, tuple) else map_func(element)
        is_list = not native.is_unknown(result) and isinstance(result, list)
        return Dataset(tuple(result) if is_list else result, self._count)

    def take(self, count: Any, name: Any = None) -> Any:
        return Dataset(self._element, self._count if count == -1 else min(count, self._count))

    def repeat(self, count: Any = None, name: Any = None) -> Any:
        is_endless = count is None or count == -1
        return Dataset(self._element, 1 << 40 if is_endless else self._count * count)

    def _same(self, *args: Any, **kwargs: Any) -> Any:
        return self

    shuffle = cache = prefetch = with_options = _same

    def _fewer(self, *args: Any, **kwargs: Any) -> Any:
        return Dataset(self._element)

    skip = filter = shard = concatenate = _fewer

    def as_numpy_iterator(self) -> Any:
        element = mapped(lambda each: native.as_kind(each, True), self._element)
        return iter(Dataset(element, self._count))

    def __iter__(self) -> Any:
        later = native.any_number_of(self._element, "a dataset is followed for its first element")
        return iter([self._element, *later])

    def __next__(self) -> Any:
        return self._element

    def __len__(self) -> Any:
        return self._count

    def make_one_shot_iterator(self) -> Any:
        return native.unknown("the iterators of TensorFlow 1 are not modelled", object)

    def __getattr__(self, name: str) -> Any:
        return native.unknown(f"a dataset's {name} is not modelled")
