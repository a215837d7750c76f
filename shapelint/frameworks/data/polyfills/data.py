"""`torch.utils.data`."""

from typing import Any

from ...intrinsics import native

_MOST_COMPARED = 16


class Dataset:
    def __add__(self, other: Any) -> Any:
        return ConcatDataset([self, other])


class IterableDataset(Dataset):
    pass


class TensorDataset(Dataset):
    def __init__(self, *tensors: Any) -> None:
        for each in tensors[1:]:
            message = "gets {} samples in one tensor, and {} in another"
            native.refuse(self, len(each) == len(tensors[0]), message, len(tensors[0]), len(each))
        self.tensors = tensors

    def __getitem__(self, index: Any) -> Any:
        return tuple(each[index] for each in self.tensors)

    def __len__(self) -> int:
        return len(self.tensors[0])

    def _columns(self) -> Any:
        return self.tensors if type(self) is TensorDataset else ()


class Subset(Dataset):
    def __init__(self, dataset: Any, indices: Any) -> None:
        self.dataset, self.indices = dataset, indices

    def __getitem__(self, index: Any) -> Any:
        if not native.is_known(index):
            return self.dataset[index]
        if isinstance(index, int):
            is_listed = native.is_known(self.indices) and type(self.indices) in (range, list)
            is_listed = is_listed and native.is_fixed(len(self.indices) > index)
            return self.dataset[self.indices[index] if is_listed else _any_index()]
        return self.dataset[list(self.indices[index]) if isinstance(index, slice) else index]

    def __len__(self) -> int:
        return len(self.indices)


class ConcatDataset(Dataset):
    def __init__(self, datasets: Any) -> None:
        self.datasets = list(datasets)

    def __getitem__(self, index: Any) -> Any:
        sample = self.datasets[0][_any_index()]
        for each in self.datasets[1:]:
            if native.unknown("it is any sample", bool):
                sample = each[_any_index()]
        return sample

    def __len__(self) -> int:
        return sum(map(len, self.datasets))


class _RandomPart(Subset):
    def _columns(self) -> Any:
        return _columns_of(self.dataset)


def _columns_of(data: Any) -> Any:
    """For each part of a sample, the values that an epoch surely holds: a tensor, or a range."""
    return data._columns() if native.is_known(data) and hasattr(type(data), "_columns") else ()


def random_split(dataset: Any, lengths: Any, generator: Any = None) -> Any:
    return [
        _RandomPart(
            dataset,
            range(n if native.is_known(n) and isinstance(n, int) and n > 1 else _any_index()),
        )
        for n in lengths
    ]


def _any_index() -> Any:
    return native.varies("it is not known which sample is taken", int)


def default_collate(batch: Any) -> Any:
    return native.batches.collate(batch[0], len(batch), True)


class DataLoader:
    def __init__(
        self,
        dataset: Any,
        batch_size: Any = 1,
        shuffle: Any = None,
        sampler: Any = None,
        batch_sampler: Any = None,
        num_workers: int = 0,
        collate_fn: Any = None,
        pin_memory: bool = False,
        drop_last: bool = False,
        *args: Any,
        **kwargs: Any,
    ) -> None:
        self.dataset, self.sampler, self.collate_fn, self.drop_last = (
            dataset,
            sampler,
            collate_fn,
            drop_last,
        )
        self._is_shuffled = shuffle
        self._takes_all = all(native.is_known(s) and s is None for s in (sampler, batch_sampler))
        self.batch_size = batch_size if batch_sampler is None else _any_index()

    def __len__(self) -> Any:
        return native.unknown("the number of batches is not followed", int)

    def __iter__(self) -> Any:
        return iter(
            native.any_number_of(
                native.batches.once(self, self._batch), "the number of batches is not known"
            )
        )

    def _batch(self) -> Any:
        data, size = self.dataset, self.batch_size
        is_iterable = native.is_known(data) and isinstance(data, IterableDataset)
        if size is None:
            return native.unknown("a loader without batches is not modelled", object)
        count = _any_index() if is_iterable else len(data if self.sampler is None else self.sampler)
        is_counted = native.is_fixed(count >= size)
        # Where the data may be too few to fill one batch, no batch is known to be full.
        first: Any = min(size, count) if is_counted else size if self.drop_last is True else None
        is_always = self.drop_last is True or size == 1 or (is_counted and count % first == 0)
        # Samples that differ cannot be stacked, so the first speaks for all that can.
        is_stacked = self.collate_fn is None and native.is_known(size) and size != 1
        index = 0 if is_stacked and self.sampler is None else _any_index()
        if is_iterable:
            sample = next(iter(data))
        elif native.is_known(data) and hasattr(type(data), "__getitems__"):
            sample = data.__getitems__([index, _any_index()])[0]
        else:
            opened = native.stored.count()
            sample = data[index]
            if is_stacked and self._takes_all and is_counted and native.stored.count() > opened:
                self._compare(sample, first, count)
            is_alone = self.collate_fn is None and self._takes_all and is_counted and size == 1
            if is_alone and count <= _MOST_COMPARED and native.batches.count_open_sizes(sample):
                sample = _if_all_alike(data, count, sample)
            if is_stacked and native.batches.count_open_sizes(sample):
                # At no particular place, a window into the data is known to be whole.
                other = data[native.place_below(None, "it is not known which sample is taken")]
                if native.batches.count_open_sizes(other) < native.batches.count_open_sizes(sample):
                    sample = other
        if self.collate_fn is not None:
            is_listed = native.is_known(data) and type(data) is list and is_counted
            if is_listed and self._takes_all and self._is_in_order():
                return self.collate_fn(data[:first])
            return self.collate_fn(_repeated(sample, 1 if size == 1 else first))
        columns = _columns_of(data) if self._takes_all else ()
        return native.batches.collate(sample, 1 if size == 1 else first, bool(is_always), columns)

    def _is_in_order(self) -> Any:
        return native.is_known(self._is_shuffled) and not self._is_shuffled

    def _compare(self, sample: Any, first: Any, count: Any) -> None:
        """Hold a sample that comes from a file against a few that share a batch with it."""
        name, others = native.stored.last(), list(range(1, min(first, 4)))
        if self._is_shuffled is True and count > 4:
            others += [count // 2, count - 1]
        for index in others:
            if shapes := native.batches.differing_shapes(sample, self.dataset[index]):
                message = "cannot stack {} from {} and {} from {} into one batch"
                message = message.format("{}", _escaped(name), "{}", _escaped(native.stored.last()))
                advice = "resize or crop each sample to one shape, or pad them in a collate_fn"
                native.refuse(self, False, message, *shapes, fault="merge", advice=advice)


def _if_all_alike(data: Any, count: Any, otherwise: Any) -> Any:
    """The first sample, where all come from files of one shape."""
    opened, first = native.stored.count(), data[0]
    if native.stored.count() == opened:
        return otherwise
    for each in (first, *(data[index] for index in range(1, count))):
        if native.batches.count_open_sizes(each) or native.batches.differing_shapes(first, each):
            return otherwise
    return first


def _escaped(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")


def _repeated(sample: Any, count: Any) -> Any:
    if count is None:
        return native.any_number_of(sample, "the size of a batch is not known")
    return [sample] * count


class BatchSampler:
    __lacks__ = "*"

    def __init__(self, sampler: Any, batch_size: Any, drop_last: Any) -> None:
        self.sampler, self.batch_size, self.drop_last = sampler, batch_size, drop_last

    def __len__(self) -> Any:
        return native.unknown("the number of batches is not followed", int)

    def __iter__(self) -> Any:
        count = self.batch_size if self.drop_last is True else _any_index()
        return iter(
            native.any_number_of([_any_index()] * count, "the number of batches is not known")
        )
