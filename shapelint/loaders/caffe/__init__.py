"""Caffe's .prototxt nets. See docs/formats.md."""

from __future__ import annotations

from shapelint.errors import LoadError, NotAModel
from shapelint.graph import Graph
from shapelint.loaders.registry import LoadOptions, mentions_caffe
from shapelint.source import SourceFile, decode

from .net import build_graph, layers_of
from .prototxt import parse

_NO_NET = "not a Caffe net, which lists its layers; a solver names its net in `net:`"


def load(source: SourceFile, options: LoadOptions) -> list[Graph]:
    data = source.read()
    try:
        net = parse(decode(data))
    except LoadError as error:
        raise (error if mentions_caffe(data.replace(b"\0", b"")) else NotAModel(_NO_NET)) from None
    layers = layers_of(net)
    if not any("type" in each and ("top" in each or "bottom" in each) for each in layers):
        raise NotAModel(_NO_NET)
    return [build_graph(net, layers, options.input_spec)]
