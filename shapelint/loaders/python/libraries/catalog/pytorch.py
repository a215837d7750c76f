"""The modelled modules of PyTorch, einops and NumPy."""

from .model import Model

_LAYERS = (
    "module",
    "containers",
    "windows",
    "layers",
    "norms",
    "recurrent",
    "attention",
    "losses",
    "functions",
)
_TORCH_NN = Model(tuple(f"pytorch.{name}" for name in _LAYERS), "pytorch", "torch.nn")

MODELS: dict[str, Model] = {
    "einops": Model(("pytorch.einops",), "pytorch"),
    "einops.einops": Model(("pytorch.einops",), "pytorch", "einops"),
    "einops.layers": Model(),
    "einops.layers.torch": Model(("pytorch.einops",), "pytorch"),
    "numpy": Model(("pytorch.arrays",), "pytorch"),
    "numpy.random": Model(("pytorch.generators",), "pytorch"),
    "numpy.linalg": Model(natives="pytorch"),
    "torch": Model(("pytorch.toplevel",), "pytorch"),
    "torch.nn": _TORCH_NN,
    "torch.nn.functional": Model(natives="pytorch"),
    "torch.nn.init": Model(natives="pytorch"),
    "torch.distributions": Model(("pytorch.distributions",)),
    "torch.multiprocessing": Model(("pytorch.callers",)),
    "torch.optim": Model(("pytorch.callers",)),
    "torch.fft": Model(natives="pytorch"),
    "torch.linalg": Model(natives="pytorch"),
    "torch.special": Model(natives="pytorch"),
}
# A module that is only another way into one above, with all that is under it.
ALIASES: dict[str, Model] = {
    "torch.nn.modules": _TORCH_NN,
    **{
        f"torch.distributions.{name}": MODELS["torch.distributions"]
        for name in ("normal", "categorical", "bernoulli", "kl")
    },
    "torch.nn.parameter": _TORCH_NN,
    "torch.nn.parallel": _TORCH_NN,
    "torch.nn.utils.parametrizations": Model(("pytorch.parametrizations",), "pytorch"),
    **dict.fromkeys(
        ("torch.ao", "torch.quantization", "torch.nn.quantized"), Model(("pytorch.quantization",))
    ),
    "torch.nn.utils": Model(("pytorch.utilities",), "pytorch", "torch.nn.utils"),
    **dict.fromkeys(
        (
            f"torch.{name}"
            for name in [
                "amp",
                "autograd",
                "compiler",
                "cuda",
                "distributed",
                "fx",
                "jit",
                "onnx",
                "overrides",
                "utils",
                "_C",
                "_dynamo",
            ]
        ),
        Model(("pytorch.runtime",), "pytorch", "torch.runtime"),
    ),
}
