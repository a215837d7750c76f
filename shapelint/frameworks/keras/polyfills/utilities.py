"""`keras.utils` and `keras.preprocessing`."""

from typing import Any

from ...intrinsics import native
from ...tensorflow.polyfills.pipelines import Dataset
from ...tensorflow.polyfills.structures import flattened
from .datasets import _Ragged

_CHANNELS = {"grayscale": 1, "rgb": 3, "rgba": 4}


def _itself(*args: Any, **kwargs: Any) -> Any:
    return lambda decorated: decorated


keras_export = register_keras_serializable = _itself


def get_source_inputs(tensor: Any) -> Any:
    return [source for each in flattened(tensor) for source in native.source_inputs(each)]


def _array(label: str, source: Any, sizes: Any, dtype: str, holding: Any = None) -> Any:
    return native.as_kind(native.labelled(label, "shaped", source, sizes, holding), True, dtype)


def _counted_by_data() -> Any:
    return native.unknown("the data decide the number of classes", int)


def _classes_in(directory: Any) -> Any:
    found = native.stored.picture_folder(directory)
    is_plain = native.is_known(found) and not any(each.startswith(".") for each in found[0])
    return len(found[0]) if is_plain else _counted_by_data()


def to_categorical(x: Any, num_classes: Any = None, dtype: Any = None) -> Any:
    x = native.ranked(x)
    is_open = native.is_unknown(x) or (native.is_array(x) and not native.has_rank(x))
    if is_open and num_classes is not None:
        return native.ending_in(x, num_classes)
    sizes = native.sizes(x)
    if len(sizes) > 1 and sizes[-1] == 1:
        sizes = sizes[:-1]
    if num_classes is None:
        classes = native.stored.classes(x)
        num_classes = classes[1] if classes else _counted_by_data()
    elif native.is_array(x) and native.is_sure(num_classes != 0):
        native.labelled("to_categorical", "need_entries", x, num_classes, "has only {} classes")
    source = x if native.is_array(x) else native.data("labels", sizes, "int64")
    return _array("to_categorical", source, (*sizes, num_classes), "float64")


def pad_sequences(sequences: Any, maxlen: Any = None, *args: Any, **kwargs: Any) -> Any:
    if native.is_array(sequences) and maxlen is not None:
        sizes = native.sizes(sequences)
        return _array("pad_sequences", sequences, (sizes[0], maxlen, *sizes[2:]), "int32")
    if native.is_unknown(sequences) or not hasattr(sequences, "_labels"):
        unread = native.unknown("the sequences are not known", object)
        if maxlen is None:
            return unread
        return native.as_kind(native.ranked(native.starting_with(unread, None, maxlen), 2, 3), True)
    length = native.unknown("the longest text is not known", int) if maxlen is None else maxlen
    return _array(
        "pad_sequences", sequences._labels, (len(sequences), length), "int32", sequences._words
    )


class Tokenizer:
    def __init__(self, num_words: Any = None, *args: Any, **kwargs: Any) -> None:
        self.num_words = kwargs.get("nb_words", num_words)

    def fit_on_texts(self, texts: Any) -> None:
        pass

    def texts_to_sequences(self, texts: Any) -> Any:
        count = len(texts)
        return _Ragged(
            native.data("texts", (count if native.is_known(count) else "N",), None, True)
        )

    def sequences_to_matrix(self, sequences: Any, mode: Any = "binary") -> Any:
        if not native.is_sure(self.num_words):
            return native.unknown("the data decide the vocabulary")
        rows = self.texts_to_sequences(sequences)._labels
        return _array("to_matrix", rows, (len(rows), self.num_words), "float64")

    texts_to_matrix = sequences_to_matrix

    def __getattr__(self, name: str) -> Any:
        return native.unknown("the data decide the vocabulary", object)


def unpack_x_y_sample_weight(data: Any) -> Any:
    return (*data, None, None)[:3] if isinstance(data, tuple | list) else (data, None, None)


def normalize(x: Any, axis: Any = -1, order: Any = 2) -> Any:
    return x


class PyDataset:
    __lacks__ = "max_queue_size num_batches on_epoch_begin on_epoch_end use_multiprocessing workers"

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        pass


Sequence = PyDataset


def _image(size: Any, color_mode: str, data_format: Any) -> Any:
    channels = _CHANNELS[color_mode]
    is_first = (data_format or native.data_format()) == "channels_first"
    return (channels, size[0], size[1]) if is_first else (size[0], size[1], channels)


def _pictures(batch: Any, image: Any, label: Any, holding: Any = None) -> Any:
    images = native.data("images", (*batch, *image), "float32")
    if label is None:
        return Dataset(images)
    rows = native.sizes(images)[: len(batch)]
    return Dataset((images, native.labelled("labels", "shaped", images, (*rows, *label), holding)))


def image_dataset_from_directory(
    directory: Any,
    labels: Any = "inferred",
    label_mode: Any = "int",
    class_names: Any = None,
    color_mode: Any = "rgb",
    batch_size: Any = 32,
    image_size: Any = (256, 256),
    *args: Any,
    subset: Any = None,
    data_format: Any = None,
    **kwargs: Any,
) -> Any:
    is_inferred = native.is_sure(isinstance(labels, str))
    classes = _classes_in(directory) if is_inferred else _counted_by_data()
    classes = classes if class_names is None else len(class_names)
    label = {"int": (), "binary": (1,), "categorical": (classes,), None: None}[label_mode]
    size = (image_size, image_size) if isinstance(image_size, int) else image_size
    is_whole = is_inferred and subset is None and not args and native.is_known(classes)
    made = _pictures(
        () if batch_size is None else ("N",),
        _image(size, color_mode, data_format),
        None if labels is None else label,
        range(classes) if is_whole and label_mode == "int" else None,
    )
    if class_names is not None:
        made.class_names = list(class_names)
    return [made, made] if subset == "both" else made


class _Flow(Dataset):
    """Endless batches. Unlike a dataset it is its own iterator, and goes on where it was left."""

    def __init__(self, batches: Any) -> None:
        super().__init__(batches._element, batches._count, batches._with_rows)
        self._was_read = False

    def __iter__(self) -> Any:
        yield self.__next__()
        yield from native.any_number_of(self._any_element(), "a flow of images has no end")

    def __next__(self) -> Any:
        element = self._any_element() if self._was_read else self._element
        self._was_read = True
        return element


class ImageDataGenerator:
    def __init__(self, *args: Any, data_format: Any = None, **kwargs: Any) -> None:
        self._data_format = data_format

    def fit(self, *args: Any, **kwargs: Any) -> None:
        pass

    def flow(self, x: Any, y: Any = None, batch_size: Any = 32, *args: Any, **kwargs: Any) -> Any:
        native.labelled("flow", "need_rank", x, 4)
        return _Flow(Dataset.from_tensor_slices(x if y is None else (x, y)).batch(batch_size))

    def flow_from_directory(
        self,
        directory: Any,
        target_size: Any = (256, 256),
        color_mode: Any = "rgb",
        classes: Any = None,
        class_mode: Any = "categorical",
        *args: Any,
        **kwargs: Any,
    ) -> Any:
        image = _image(target_size, color_mode, self._data_format)
        count = _classes_in(directory) if classes is None else len(classes)
        labels = {"categorical": (count,), "binary": (), "sparse": (), "input": image, None: None}
        return _Flow(_pictures(("N",), image, labels[class_mode]))

    def flow_from_dataframe(
        self,
        dataframe: Any,
        directory: Any = None,
        x_col: Any = "filename",
        y_col: Any = "class",
        weight_col: Any = None,
        target_size: Any = (256, 256),
        color_mode: Any = "rgb",
        classes: Any = None,
        class_mode: Any = "categorical",
        *args: Any,
        **kwargs: Any,
    ) -> Any:
        images = _pictures(("N",), _image(target_size, color_mode, self._data_format), None)
        if class_mode is None:
            return _Flow(images)
        count = 1 if weight_col is None else 2
        rest = [native.unknown("the rows of a table are not known", object) for _ in range(count)]
        return _Flow(Dataset((images._element, *rest)))


class _Picture:
    def __init__(self, size: Any, color_mode: str) -> None:
        self._size, self._color_mode = size, color_mode

    def __getattr__(self, name: str) -> Any:
        return native.unknown("a picture is not modelled")


def load_img(path: Any, *args: Any, target_size: Any = None, **kwargs: Any) -> Any:
    if not args and target_size is None and native.is_known(header := native.stored.picture(path)):
        target_size = header[2], header[1]
    if args or target_size is None or "grayscale" in kwargs:
        return native.in_file("the size of a picture is not known", object)
    return _Picture(target_size, kwargs.get("color_mode", "rgb"))


def img_to_array(img: Any, data_format: Any = None, dtype: Any = None) -> Any:
    if native.is_unknown(img) or not isinstance(img, _Picture):
        return native.in_file("the size of a picture is not known", object)
    return native.data("image", _image(img._size, img._color_mode, data_format), "float32", True)
