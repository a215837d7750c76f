"""`tf.data`. A dataset is its first element, a count where that is known, and how others differ."""

from typing import Any

from ...intrinsics import native, tf
from .functions import TensorSpec, _Trace
from .structures import as_tuple, flattened, mapped

AUTOTUNE = -1
_ENDLESS = 1 << 40
_MOST_LISTED = 6  # batches that are followed one by one, where the last is shorter


def _leaves(function: Any, value: Any) -> Any:
    """To `tf.data` a list is a tensor, and no structure."""
    if native.is_unknown(value := native.ranked(value)):
        return native.not_none(value)
    if isinstance(value, dict):
        return {key: _leaves(function, each) for key, each in value.items()}
    if isinstance(value, tuple):
        return as_tuple(value, [_leaves(function, each) for each in value])
    if native.is_sure(isinstance(value, list) and len(value) == 0):
        return native.unknown("the data are not known")
    if not native.is_sure(not isinstance(value[0] if isinstance(value, list) else value, str)):
        return native.unknown("text is not followed")
    tensor = tf.convert_to_tensor(value)
    return function(tensor) if native.has_rank(tensor) else native.unknown("the data are not known")


def _uncounted() -> Any:
    return native.unknown("the elements of a dataset are not counted", int)


def _open_rows() -> Any:
    return native.sizes(native.data("batch", ("N",), "int64"))[0]


def _as_element(value: Any) -> Any:
    is_number = native.is_known(value) and isinstance(value, int | float)
    return tf.convert_to_tensor(value) if is_number else native.as_kind(value, False)


def _without_span(value: Any) -> Any:
    return native.labelled("some", "without_span", value) if native.is_array(value) else value


def _as_batch(x: Any) -> Any:
    """The graph does not know how many rows it has, though we may."""
    if native.is_array(x):
        x._has_open_rows = True
    return x


def _in_graph(x: Any) -> Any:
    """A tensor of an element, as a function that is traced sees it."""
    if not native.has_rank(x) or "_has_open_rows" not in native.noted(x):
        return x
    return native.placeholder((None, *native.sizes(x)[1:]), "batch", is_local=True)


def _called_on(function: Any, element: Any) -> Any:
    """An element that is not known has as many parts as the function requires."""
    if native.is_unknown(element):
        count = native.required_count(function)
        if count is None:
            return element
        return function(*[native.another(element) for _ in range(count)])
    is_spread = isinstance(element, tuple) and not hasattr(element, "_fields")
    return function(*element) if is_spread else function(element)


def _shapes(dataset: Any) -> Any:
    return mapped(lambda x: native.sizes(x) if native.has_rank(x) else x, dataset._element)


def _of_shape(shape: Any) -> Any:
    if not native.is_known(shape) or shape is None:
        return native.unknown("the elements of a dataset are not known")
    return native.data("element", list(shape), None)


def _of_shapes(types: Any, shapes: Any, make: Any = _of_shape) -> Any:
    """`types` tell the structure, since a shape looks like one."""
    if native.is_sure(isinstance(types, dict)):
        return {k: _of_shapes(each, shapes and shapes[k], make) for k, each in types.items()}
    if native.is_sure(isinstance(types, tuple | list)):
        return tuple(_of_shapes(each, shapes and shapes[at], make) for at, each in enumerate(types))
    is_shape = native.is_sure(isinstance(shapes, tuple | list)) and not any(
        native.is_sure(isinstance(each, tuple | list)) for each in shapes
    )
    return make(shapes) if is_shape else _of_shape(None)


class Dataset:
    """Where batches differ, `with_rows` makes the element that has so many rows.

    `last_rows` is given if the last batch alone differs.
    """

    def __init__(
        self, element: Any, count: Any = None, with_rows: Any = None, last_rows: Any = None
    ) -> None:
        self._element, self._count = element, _uncounted() if count is None else count
        self._with_rows, self._last_rows = with_rows, last_rows

    def _any_element(self) -> Any:
        return self._element if self._with_rows is None else self._with_rows(_open_rows())

    def _each(self, function: Any) -> Any:
        """Later elements are worked out when they are read, since they may never be."""
        with_rows = self._with_rows and (lambda rows: function(self._with_rows(rows)))
        return Dataset(function(self._element), self._count, with_rows, self._last_rows)

    @staticmethod
    def from_tensor_slices(tensors: Any, name: Any = None) -> Any:
        whole = _leaves(lambda each: each, tensors)
        arrays = [each for each in flattened(whole) if native.has_rank(each)]
        for each in arrays[1:]:
            native.labelled("from_tensor_slices", "same_count", arrays[0], each, "shape")
        first = _leaves(
            lambda x: native.labelled("slice", "shaped", x, native.sizes(x)[1:], x), whole
        )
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
        if not any(native.is_function(each._with_rows) for each in flattened(given)):
            return Dataset(mapped(lambda each: each._element, given), count)
        first = mapped(lambda each: each._element, given)
        return Dataset(first, count, lambda rows: mapped(lambda each: each._any_element(), given))

    @staticmethod
    def _unread(*args: Any, **kwargs: Any) -> Any:
        return Dataset(native.unknown("the elements of a dataset are not known"))

    @staticmethod
    def list_files(*args: Any, **kwargs: Any) -> Any:
        return Dataset((native.unknown("text is not followed"),))

    load = sample_from_datasets = _unread

    @staticmethod
    def from_generator(
        generator: Any,
        output_types: Any = None,
        output_shapes: Any = None,
        args: Any = None,
        output_signature: Any = None,
        name: Any = None,
    ) -> Any:
        def declared(spec: Any) -> Any:
            return _of_shape(spec.shape if isinstance(spec, TensorSpec) else None)

        if output_signature is not None:
            return Dataset(mapped(declared, output_signature))
        return Dataset(_of_shapes(output_types, output_shapes))

    @property
    def output_types(self) -> Any:
        return mapped(lambda _: native.unknown("types are not followed", object), self._element)

    @property
    def output_shapes(self) -> Any:
        return mapped(lambda x: x.shape, _Iterator(self).get_next())

    def batch(self, batch_size: Any, drop_remainder: Any = False, *args: Any, **kwargs: Any) -> Any:
        element = self._any_element()

        def with_rows(rows: Any) -> Any:
            batch = _leaves(
                lambda x: native.labelled("batch", "shaped", x, (rows, *native.sizes(x)), x),
                element,
            )
            return batch if drop_remainder is True else mapped(_as_batch, batch)

        if drop_remainder is True:
            return Dataset(with_rows(batch_size), self._count // batch_size)
        if native.is_unknown(self._count):
            return Dataset(with_rows(_open_rows()))
        first, count = with_rows(min(batch_size, self._count)), -(-self._count // batch_size)
        rest = 0 if native.is_sure(self._count == _ENDLESS) else self._count % batch_size
        if native.is_fixed(rest) and rest and native.is_sure(count > 1):
            return Dataset(first, count, with_rows, rest)
        return Dataset(first, count)

    def padded_batch(
        self,
        batch_size: Any,
        padded_shapes: Any = None,
        padding_values: Any = None,
        drop_remainder: Any = False,
        name: Any = None,
    ) -> Any:
        """A size that is not given is that of the longest sample."""

        def padded(sample: Any, shape: Any) -> Any:
            if native.is_sure(isinstance(sample, dict)):
                return {key: padded(each, shape and shape[key]) for key, each in sample.items()}
            if native.is_sure(isinstance(sample, tuple)):
                parts = [padded(each, shape and shape[at]) for at, each in enumerate(sample)]
                return as_tuple(sample, parts)
            if native.is_sure(shape is None):
                return sample
            if not native.has_rank(sample) or not native.is_sure(isinstance(shape, tuple | list)):
                return _of_shape(None)
            sizes = zip(shape, native.declared(sample), strict=False)
            return _of_shape([own if size in (None, -1) else size for size, own in sizes])

        element = padded(self._any_element(), padded_shapes)
        return Dataset(element, self._count).batch(batch_size, drop_remainder)

    def flat_map(self, map_func: Any, *args: Any, **kwargs: Any) -> Any:
        inner = _called_on(map_func, self._any_element())
        return inner._some() if native.is_sure(isinstance(inner, Dataset)) else Dataset._unread()

    interleave = flat_map

    def apply(self, transformation_func: Any) -> Any:
        return transformation_func(self)

    def unbatch(self, name: Any = None) -> Any:
        return Dataset(Dataset.from_tensor_slices(self._element)._element)

    def rebatch(self, batch_size: Any, drop_remainder: Any = False, name: Any = None) -> Any:
        if isinstance(batch_size, list | tuple):
            return Dataset._unread()
        return self.unbatch().batch(batch_size, drop_remainder)

    def map(self, map_func: Any, *args: Any, **kwargs: Any) -> Any:
        def applied(element: Any) -> Any:
            result = _called_on(map_func, element)
            is_list = not native.is_unknown(result) and isinstance(result, list)
            return mapped(_as_element, tuple(result) if is_list else result)

        opened = mapped(_in_graph, self._element)
        pairs = zip(flattened(opened), flattened(self._element), strict=True)
        if all(not native.has_rank(new) or new is old for new, old in pairs):
            return self._each(applied)
        trace = _Trace(applied, opened)

        def on_batch(element: Any) -> Any:
            results = trace(element)
            for traced, result in zip(flattened(trace.results), flattened(results), strict=True):
                if native.has_rank(traced) and native.declared(traced)[:1] == (None,):
                    _as_batch(result)
            return results

        return self._each(on_batch)

    def take(self, count: Any, name: Any = None) -> Any:
        if native.is_sure(count == -1) or native.is_sure(count >= self._count):
            return self
        some = self._thinned()
        if self._last_rows is not None and native.is_sure(count < self._count):
            return Dataset(some._element, count)
        return Dataset(some._element, min(count, self._count), some._with_rows)

    def skip(self, count: Any, name: Any = None) -> Any:
        if not native.is_fixed(count) or not native.is_fixed(self._count):
            return self._some()
        left = max(self._count - count, 0) if count >= 0 else 0
        some = self._thinned()
        if self._last_rows is None:
            return Dataset(some._any_element(), left)
        if left == 1:
            return Dataset(some._with_rows(self._last_rows), 1)
        return Dataset(some._element, left, some._with_rows, self._last_rows)

    def repeat(self, count: Any = None, name: Any = None) -> Any:
        is_endless = count is None or count == -1
        total = _ENDLESS if is_endless else self._count * count
        return Dataset(self._element, total, self._with_rows)

    def _same(self, *args: Any, **kwargs: Any) -> Any:
        return self

    # The order that a dataset has is one of those that shuffling gives.
    shuffle = cache = prefetch = with_options = _same

    def _some(self, *args: Any, **kwargs: Any) -> Any:
        return Dataset(self._thinned()._any_element())

    def _thinned(self) -> Any:
        """Some of the elements need not hold every label."""
        return self._each(lambda element: mapped(_without_span, element))

    filter = shard = _some

    def concatenate(self, dataset: Any, name: Any = None) -> Any:
        def any_element(rows: Any) -> Any:
            return mapped(lambda _: native.unknown("joined datasets may differ"), self._element)

        if native.is_known(dataset) and native.is_sure(_shapes(self) == _shapes(dataset)):
            return Dataset(
                self._element, self._count + dataset._count, self._with_rows or dataset._with_rows
            )
        return Dataset(self._element, None, any_element)

    def _as_numpy(self) -> Any:
        return self._each(lambda element: mapped(lambda x: native.as_kind(x, True), element))

    def as_numpy_iterator(self) -> Any:
        return iter(self._as_numpy())

    def __iter__(self) -> Any:
        if not native.is_sure(self._count == 0):
            yield self._element
        if self._last_rows is not None and native.is_sure(self._count <= _MOST_LISTED):
            yield from [self._element] * (self._count - 2)
            yield self._with_rows(self._last_rows)
        elif not native.is_sure(self._count < 2):
            why = "a dataset is followed for its first element"
            yield from native.any_number_of(self._any_element(), why)

    def __len__(self) -> Any:
        return self._count

    def make_one_shot_iterator(self, shared_name: Any = None) -> Any:
        return _Iterator(self)

    make_initializable_iterator = make_one_shot_iterator

    def __getattr__(self, name: str) -> Any:
        return native.unknown(f"a dataset's {name} is not modelled")


TFRecordDataset = TextLineDataset = FixedLengthRecordDataset = Dataset.list_files


class _Iterator:
    def __init__(self, dataset: Any) -> None:
        self._dataset = dataset

    def get_next(self, name: Any = None) -> Any:
        return mapped(_in_graph, self._dataset._any_element())

    def __getattr__(self, name: str) -> Any:
        return native.unknown(f"an iterator's {name} is not modelled")


class Iterator(_Iterator):
    """One that any dataset of these shapes may feed."""

    def __init__(self, types: Any, shapes: Any) -> None:
        self.output_types, self.output_shapes = types, shapes

    @staticmethod
    def from_structure(
        output_types: Any, output_shapes: Any = None, *args: Any, **kwargs: Any
    ) -> Any:
        return Iterator(output_types, output_shapes)

    @staticmethod
    def from_string_handle(string_handle: Any, *args: Any, **kwargs: Any) -> Any:
        return Iterator.from_structure(*args, **kwargs)

    def get_next(self, name: Any = None) -> Any:
        def opened(shape: Any) -> Any:
            return native.placeholder(tuple(shape), "batch")

        return _of_shapes(self.output_types, self.output_shapes, opened)


def make_one_shot_iterator(dataset: Any, shared_name: Any = None) -> Any:
    return dataset.make_one_shot_iterator()


make_initializable_iterator = make_one_shot_iterator
