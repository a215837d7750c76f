"""`.h5` files, the older format of a whole model."""

from __future__ import annotations

import io

from shapelint.errors import NotAModel
from shapelint.frameworks.stored.formats.hdf5 import MissingLibrary, read_contents
from shapelint.graph import Graph
from shapelint.source import SourceFile

from .model import build_graph, unwrap
from .text import parse_json
from .weights import kernels_by_group

_WEIGHTS_ONLY = (
    "the file holds Keras weights but no architecture; check the model's JSON, "
    'or save it whole with `model.save("model.keras")`'
)


def read_h5(source: SourceFile) -> Graph:
    with source.open() as file:
        # Keras writes the config before the weights.
        is_likely = b"model_config" in file.read(1 << 20)
        try:
            size = file.seek(0, io.SEEK_END)
            contents = read_contents(file, 0, size, needs_config=True)
        except MissingLibrary as error:
            raise (error if is_likely else NotAModel(str(error))) from None
    if contents.config is None:
        raise NotAModel(
            _WEIGHTS_ONLY if contents.has_weights else "this HDF5 file holds no Keras model"
        )
    model = unwrap(parse_json(contents.config))
    return build_graph(model, kernels_by_group(model, contents.shapes))
