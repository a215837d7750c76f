"""The table of PyTorch's modelled functions."""

from shapelint.frameworks.arrays.table import Table

FUNCTIONS = Table(
    torch="torch",
    Tensor="torch.Tensor",
    both="torch torch.Tensor",
    F="torch.nn.functional",
    fft="torch.fft",
    linalg="torch.linalg",
    sparse="torch.sparse",
    special="torch.special",
    runtime="torch.runtime",
    einops="einops",
    layer="native",  # what only the polyfills of `torch.nn` call
)
lowers = FUNCTIONS.lowers
