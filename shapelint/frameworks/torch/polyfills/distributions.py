"""The distributions that autoencoders and policies draw from."""

from typing import Any

from ...intrinsics import native, torch


class _Distribution:
    __immutable__ = True
    _draw: Any  # a tensor with the shape and type of one sample

    def sample(self, sample_shape: Any = ()) -> Any:
        return self._draw.new_zeros((*sample_shape, *self._draw.shape))

    rsample = sample

    def log_prob(self, value: Any) -> Any:
        return self.entropy() + value

    def entropy(self) -> Any:
        return torch.rand_like(self._draw, dtype=native.unknown("it depends on the parameters"))

    def __getattr__(self, name: str) -> Any:
        return native.unknown(f"a distribution's {name} is not modelled")


class Normal(_Distribution):
    def __init__(self, loc: Any, scale: Any, validate_args: Any = None) -> None:
        self._draw = torch.randn_like(torch.as_tensor(loc * 1.0) + scale)
        self.loc = self.mean = self.scale = self.stddev = self.entropy()


class Bernoulli(_Distribution):
    def __init__(self, probs: Any = None, logits: Any = None, validate_args: Any = None) -> None:
        self._draw = torch.rand_like(torch.as_tensor(probs if logits is None else logits))
        self.probs = self.logits = self.mean = self._draw


class Categorical(_Distribution):
    def __init__(self, probs: Any = None, logits: Any = None, validate_args: Any = None) -> None:
        self.probs = self.logits = torch.rand_like(probs if logits is None else logits)
        self._draw = self.probs.argmax(-1)


class Beta(_Distribution):
    def __init__(self, concentration1: Any, concentration0: Any, validate_args: Any = None) -> None:
        self._draw = torch.rand_like(torch.as_tensor(concentration1 * 1.0) + concentration0)
        self.mean = self.entropy()


class MultivariateNormal(_Distribution):
    def __init__(
        self,
        loc: Any,
        covariance_matrix: Any = None,
        precision_matrix: Any = None,
        scale_tril: Any = None,
        validate_args: Any = None,
    ) -> None:
        matrix = covariance_matrix if precision_matrix is None else precision_matrix
        matrix = matrix if scale_tril is None else scale_tril
        # A size of 1 passes here, and is refused only by some of the methods.
        self._draw = self.loc = self.mean = torch.randn_like(loc + matrix.sum(-1))

    def log_prob(self, value: Any) -> Any:
        return (value - self._draw).sum(-1)

    def entropy(self) -> Any:
        return self._draw.sum(-1)


def kl_divergence(p: Any, q: Any) -> Any:
    return p.entropy() + q.entropy()
