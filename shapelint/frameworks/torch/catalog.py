"""The modelled modules of PyTorch and einops."""

from shapelint.frameworks.stand_in import StandIn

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
_TORCH_NN = StandIn(tuple(f"torch.{name}" for name in _LAYERS), "torch.natives", "torch.nn")

MODELS: dict[str, StandIn] = {
    "einops": StandIn(("torch.einops",), "torch.natives"),
    "einops.einops": StandIn(("torch.einops",), "torch.natives", "einops"),
    "einops.layers": StandIn(),
    "einops.layers.torch": StandIn(("torch.einops",), "torch.natives"),
    "torch": StandIn(("torch.toplevel", "stored.torch"), "torch.natives"),
    "torch.nn": _TORCH_NN,
    "torch.nn.functional": StandIn(natives="torch.natives"),
    "torch.nn.init": StandIn(natives="torch.natives"),
    "torch.distributions": StandIn(("torch.distributions",)),
    "torch.multiprocessing": StandIn(("torch.callers",)),
    "torch.optim": StandIn(("torch.callers",)),
    "torch.optim.swa_utils": StandIn(("torch.averaging",)),
    "torch.fft": StandIn(natives="torch.natives"),
    "torch.linalg": StandIn(natives="torch.natives"),
    "torch.sparse": StandIn(natives="torch.natives"),
    "torch.special": StandIn(natives="torch.natives"),
}
# A module that is only another way into one above, with all that is under it.
ALIASES: dict[str, StandIn] = {
    "torch.nn.modules": _TORCH_NN,
    **{
        f"torch.distributions.{name}": MODELS["torch.distributions"]
        for name in ("normal", "categorical", "bernoulli", "kl")
    },
    "torch.nn.parameter": _TORCH_NN,
    "torch.nn.parallel": _TORCH_NN,
    **dict.fromkeys(
        ("torch.nn.utils.parametrizations", "torch.nn.utils.parametrize"),
        StandIn(("torch.parametrizations",), "torch.natives"),
    ),
    "torch.distributed": StandIn(
        ("torch.distributed", "torch.runtime"), "torch.natives", "torch.runtime"
    ),
    **dict.fromkeys(
        ("torch.ao", "torch.quantization", "torch.nn.quantized"), StandIn(("torch.quantization",))
    ),
    "torch.jit": StandIn(("stored.torch", "torch.runtime"), "torch.natives", "torch.runtime"),
    "torch.nn.utils": StandIn(("torch.utilities",), "torch.natives", "torch.nn.utils"),
    **dict.fromkeys(
        (
            f"torch.{name}"
            for name in [
                "amp",
                "accelerator",
                "backends",
                "mps",
                "xpu",
                "autograd",
                "compiler",
                "cuda",
                "fx",
                "onnx",
                "overrides",
                "utils",
                "_C",
                "_dynamo",
            ]
        ),
        StandIn(("torch.runtime",), "torch.natives", "torch.runtime"),
    ),
}
