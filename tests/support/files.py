from shapelint.loaders import load_models
from shapelint.source import SourceFile


def load_file(path, data=None):
    """The one model in a file, or in the bytes or text that stand in for it."""
    [graph] = load_models(SourceFile(str(path), data.encode() if isinstance(data, str) else data))
    return graph
