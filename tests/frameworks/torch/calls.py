"""Calls of torch, over a seeded sweep of arguments. `record.py` runs them in the real one.

In a template, `«a|b»` is one of the choices, and a capital in `$S` draws from `CHOICES`. A draw
with a digit, such as `$S1`, is the same wherever it stands.
"""

import random
import re

PRELUDE = """
import einops
import numpy as np
import torch
import torch.nn as nn
import torch.nn.functional as F
from einops.layers.torch import Rearrange, Reduce
from torchvision import transforms as T
from torchvision.transforms import functional as TF, v2
def u(*shape): return torch.ones(shape, dtype=torch.uint8)
def f(*shape): return torch.rand(shape)
def d(*shape): return torch.rand(shape).double()
def i(*shape): return torch.zeros(shape, dtype=torch.int64)
def b(*shape): return torch.ones(shape, dtype=torch.bool)
def c(*shape): return torch.ones(shape, dtype=torch.complex64)
def a(*shape): return np.ones(shape)
def square(*shape): return torch.eye(shape[-1], shape[-2]).expand(*shape[:-2], -1, -1)
def assigned(x, key, value):
    x[key] = value
    return x
"""
CHOICES = {
    "S": ["", "4", "1", "3, 4", "4, 4", "3, 1", "2, 3, 4", "2, 1, 4", "2, 4, 4", "2, 3, 4, 4"],
    "T": ["f", "f", "f", "i", "d"],
    "D": ["0", "1", "-1", "-1", "2", "-2", "3"],
    "K": ["1", "2", "3", "3", "4", "5"],
    "P": ["0", "0", "1", "2"],
    "N": ["1", "2", "2", "3"],
    "B": ["True", "False"],
    "L": ["2, 4, 7", "4, 7", "2, 4, 2", "2, 3, 8", "2, 4, 6, 6"],
    "I": ["2, 4, 7, 8", "4, 7, 8", "2, 4, 2, 3", "2, 3, 8, 8", "1, 4, 6, 6", "4, 8"],
    "V": ["2, 4, 5, 7, 6", "4, 5, 7, 6", "1, 4, 2, 2, 3", "2, 3, 4, 4, 4"],
    "R": ["'mean'", "'sum'", "'none'"],
}
_UNARY = """abs absolute acos angle arccos arccosh arcsin arcsinh arctan arctanh asin asinh acosh atan atanh
ceil clone conj conj_physical cos cosh deg2rad detach digamma erf erfc erfinv exp exp2 expm1 fix floor frac i0 isfinite
isinf isnan isneginf isposinf isreal lgamma log log10 log1p log2 logical_not logit nan_to_num neg negative positive
rad2deg reciprocal relu resolve_conj resolve_neg round rsqrt sgn sigmoid sign signbit sin sinc sinh sqrt square tan tanh
trunc bernoulli hardshrink ravel t adjoint numel nonzero argwhere fliplr flipud msort diag diagflat diag_embed trace
is_floating_point is_complex unique unique_consecutive tril triu squeeze flatten unbind diagonal"""
_BINARY = """add sub subtract mul multiply div divide true_divide pow float_power maximum minimum fmax fmin atan2 arctan2 hypot
copysign logaddexp logaddexp2 xlogy eq ne lt le gt ge not_equal less less_equal greater greater_equal logical_and logical_or
logical_xor isclose clamp_min clamp_max clip clamp matmul mm bmm mv dot vdot outer ger inner kron dist heaviside nextafter
igamma igammac floor_divide remainder fmod cross"""
_ACTIVATIONS = """relu relu6 elu selu celu gelu silu mish leaky_relu rrelu hardtanh hardswish hardsigmoid hardshrink softshrink
tanhshrink softplus softsign logsigmoid sigmoid tanh dropout alpha_dropout feature_alpha_dropout normalize glu gumbel_softmax pdist"""
_PLAIN_LAYERS = """ReLU ReLU6 LeakyReLU RReLU ELU CELU SELU GELU SiLU Mish Hardswish Hardsigmoid Hardtanh Hardshrink Softshrink
Tanhshrink Softplus Softsign Sigmoid LogSigmoid Tanh Dropout Dropout1d Dropout2d Dropout3d AlphaDropout FeatureAlphaDropout
Identity Flatten GLU PReLU Softmax2d"""
_SPECIAL = "expit erf erfc erfinv logit expm1 log1p i0 i0e i1 i1e ndtr ndtri log_ndtr gammaln digamma psi entr erfcx exp2 sinc round airy_ai bessel_j0 modified_bessel_k0"
_REDUCTIONS = "sum nansum prod mean nanmean amax amin logsumexp all any argmax argmin max min median nanmedian mode"
_FOURIER = "fft ifft rfft ihfft irfft hfft"
_CELL_LOSSES = """mse_loss l1_loss smooth_l1_loss huber_loss kl_div binary_cross_entropy binary_cross_entropy_with_logits
poisson_nll_loss hinge_embedding_loss soft_margin_loss multilabel_soft_margin_loss"""
_LOSS_LAYERS = "MSELoss L1Loss SmoothL1Loss HuberLoss KLDivLoss BCELoss BCEWithLogitsLoss PoissonNLLLoss HingeEmbeddingLoss SoftMarginLoss MultiLabelSoftMarginLoss"

# Each with how often it is drawn.
FAMILIES = [
    (2, "torch.{}(f($S))", _UNARY),
    (1, "f($S).{}()", _UNARY),
    (4, "torch.{}(f($S), f($S))", _BINARY),
    (
        1,
        "torch.{}(i($S) + 1, i($S) + 1)",
        "bitwise_and bitwise_or bitwise_xor gcd lcm bitwise_left_shift bitwise_right_shift",
    ),
    (8, "($T($S) + 1) {} «($T($S) + 1)|2|0.5»", "+ - * / // % ** < == >= @"),
    (2, "«2|0.5» {} ($T($S) + 1)", "+ - * / // % **"),
    (2, "«b|i»($S1) {} «b|i»($S)", "& | ^"),
    (4, "f($S).{}(f($S))", "add_ mul_ copy_ sub_ div_ expand_as view_as reshape_as type_as"),
    (
        1,
        "$T($S).{}()",
        "float double half long int bool byte short char bfloat16 contiguous cpu dim ndimension nelement size zero_ abs_ detach_",
    ),
    (2, "f($S).{}", "shape ndim T mT data real"),
    (2, "F.{}(f($S))", _ACTIVATIONS),
    (1, "nn.{}()(f($I))", _PLAIN_LAYERS),
    (1, "torch.special.{}(f($S))", _SPECIAL),
    (5, "torch.{}($T($S), $D, keepdim=$B)", _REDUCTIONS),
    (
        2,
        "f($S).{}(«|dim=$D|axis=$D»)",
        _REDUCTIONS + " std var norm argsort sort count_nonzero aminmax",
    ),
    (3, "f($S).{}(($D, $D), keepdim=$B)", "sum mean amax std var"),
    (
        4,
        "torch.{}(f($S), $D)",
        "softmax log_softmax cumsum cumprod logcumsumexp cummax cummin unsqueeze squeeze unbind std_mean var_mean",
    ),
    (3, "torch.{}(f($S), $D, $D)", "transpose swapaxes swapdims movedim moveaxis flatten select"),
    (
        8,
        "torch.{}(f($S), $N, $D)",
        "chunk split tensor_split topk kthvalue repeat_interleave roll diff",
    ),
    (4, "torch.{}(f($S), «2|[1, 2]»)", "hsplit vsplit dsplit"),
    (10, "torch.{}([$T($S1), $T(«$S1|$S»)], $D)", "cat stack concat"),
    (
        5,
        "torch.{}([f($S1), f(«$S1|$S»)])",
        "hstack vstack dstack column_stack row_stack concatenate",
    ),
    (
        2,
        "torch.{}(f($S))",
        "atleast_1d atleast_2d atleast_3d zeros_like ones_like empty_like rand_like randn_like view_as_complex",
    ),
    (
        2,
        "torch.{}(«$K|$K, $N|($K, $N)|[$K]»«|, dtype=torch.float64»)",
        "zeros ones empty rand randn",
    ),
    (2, "f(2).{}(«$K|($K, $N)»)", "new_zeros new_ones new_empty new"),
    (
        1,
        "torch.{}(«$K, $N|[1, 0]»)",
        "Tensor FloatTensor DoubleTensor LongTensor IntTensor BoolTensor ByteTensor HalfTensor",
    ),
    (
        1,
        "torch.{}($K)",
        "eye randperm hann_window hamming_window blackman_window bartlett_window fft.fftfreq fft.rfftfreq",
    ),
    (3, "torch.fft.{}(f($S)«|, n=6|, dim=$D»)", _FOURIER),
    (2, "torch.fft.{}2(f($S)«|, s=(4, 6)»)", _FOURIER),
    (2, "torch.fft.{}n(f($S)«|, dim=(0, 1)»)", _FOURIER),
    (
        2,
        "torch.{}(square(«3, 3|2, 4, 4|3, 4»))",
        "inverse det logdet pinverse matrix_exp linalg.inv linalg.det linalg.pinv linalg.cholesky linalg.svdvals linalg.eigvalsh linalg.matrix_norm linalg.diagonal svd qr slogdet linalg.svd linalg.qr linalg.eigh",
    ),
    (
        4,
        "torch.{}(f($S), f($S))",
        "cdist cosine_similarity pairwise_distance complex polar broadcast_tensors block_diag linalg.vecdot linalg.matmul isin",
    ),
    (4, "F.{}(f($S1), f(«$S1|$S»), reduction=$R)", _CELL_LOSSES),
    (2, "nn.{}(reduction=$R)(f($S1), f(«$S1|$S»))", _LOSS_LAYERS),
    (
        14,
        "F.{}(f(«5, 3|5, 3|5, 3, 2|3»), «i|i|f»(«5|5|4|5, 1|5, 3|5, 2|»), reduction=$R)",
        "cross_entropy nll_loss",
    ),
    (4, "nn.{}(«|f(3)|f(4)»)(f(5, 3), i(«5|4»))", "CrossEntropyLoss NLLLoss"),
    (
        1,
        "nn.{}()(f(5, 3), f(5, 3), f(5, 3))",
        "TripletMarginLoss TripletMarginWithDistanceLoss GaussianNLLLoss MarginRankingLoss",
    ),
    (
        12,
        "nn.{}(«6|6|5», 4, $N, batch_first=$B, bidirectional=$B)(f(«3, 2, 6|3, 6|2, 3, 6, 1»))",
        "RNN GRU LSTM",
    ),
    (4, "nn.{}(6, 4)(f(«3, 6|6|3, 5»))", "RNNCell GRUCell LSTMCell"),
    (8, "nn.{}(«4|4|(4, 8)|8|3»)(f($I))", "LayerNorm RMSNorm"),
    (3, "nn.{}($D)(f($S))", "Softmax LogSoftmax Softmin GLU"),
    (6, "nn.{}($N)(f($I))", "PixelShuffle PixelUnshuffle ChannelShuffle LocalResponseNorm"),
    (
        2,
        "np.{}(a($S))",
        "sqrt exp abs sin floor transpose squeeze ravel zeros_like atleast_1d atleast_2d cumsum flip shape square isnan",
    ),
    (3, "np.{}(a($S), axis=$D)", "sum mean max min std argmax expand_dims"),
    (4, "np.{}(a($S), a($S))", "add multiply maximum matmul dot"),
    (4, "np.{}([a($S1), a(«$S1|$S»)])", "stack concatenate hstack vstack"),
    (1, "np.{}((2, $K))", "zeros ones empty random.random"),
]
for rank, shape in (("1", "$L"), ("2", "$I"), ("3", "$V")):
    FAMILIES += [
        (
            12,
            f"nn.Conv{rank}d(4, «6|8», $K, $N, «$P|$P|'same'|'valid'», «1|1|2», «1|1|2|4», padding_mode='«zeros|zeros|reflect|circular|replicate»')(«f|f|f|d»({shape}))",
            "-",
        ),
        (
            10,
            f"nn.ConvTranspose{rank}d(4, 6, $K, $N, $P, «0|0|1», «1|2», dilation=«1|2»)(f({shape}))",
            "-",
        ),
        (3, f"nn.Lazy{{}}{rank}d(6, $K)(f({shape}))", "Conv ConvTranspose"),
        (10, f"nn.{{}}{rank}d($K, «None|$N», $P, ceil_mode=$B)(f({shape}))", "MaxPool AvgPool"),
        (3, f"F.max_pool{rank}d(f({shape}), $K, dilation=$N, return_indices=True)", "-"),
        (
            4,
            f"nn.{{}}{rank}d($K)(f({shape}))",
            "AdaptiveAvgPool AdaptiveMaxPool ZeroPad ReflectionPad ReplicationPad CircularPad",
        ),
        (3, f"nn.ConstantPad{rank}d(«1|-1|-2», 0.5)(f({shape}))", "-"),
        (3, f"nn.LPPool{rank}d(2, $N)(f({shape}))", "-"),
        (
            3,
            f"nn.MaxUnpool{rank}d($N1)(*nn.MaxPool{rank}d($N1, return_indices=True)(f({shape})))",
            "-",
        ),
        (
            6,
            f"nn.{{}}{rank}d(4, affine=$B, track_running_stats=$B).eval()(f({shape}))",
            "BatchNorm InstanceNorm",
        ),
        (1, f"nn.Lazy{{}}{rank}d()(f({shape}))", "BatchNorm InstanceNorm"),
    ]
SINGLE = {
    40: [
        "f($S)[«0|-1|5|:|1:|:-1|::2|None|...|i(2)|[0, 0]|b(3)», «0|2|:|:2|9:|None|...|i(2)|i(3, 1)|::-1»]",
        "f(2, 3, 4, 5)[«0|:|i(2)|None», «0|:|i(2)|...», «1|:|i(2)|None», «0|:|i(2)|[1]»]",
        "a(2, 3, 4, 5)[«0|:|[0, 1]|None», «0|:|[0, 1]|::-1», «1|:|[0, 1]|None», «0|:|[1]|-9::-1»]",
        "f($S).«view|reshape»(«-1|2, -1|-1, 4|4, 3|(2, 2, -1)|-1, 5|1, -1, 1|[12]|-1, -1|2.0, -1»)",
        "F.interpolate(f(«$L|$I|$V»), «size=5|size=(4, 6)|scale_factor=2|scale_factor=0.5|scale_factor=1.7|scale_factor=(2, 0.3)», mode='«nearest|nearest|bilinear|linear|area|trilinear»')",
        "F.pad(f($S), «(1, 1)|(0, 2, 1, 0)|(-1, 0)|(4, 4)|(1,)|(-3, -2)|(1, 1, 1, 1, 1, 1)», '«constant|constant|reflect|replicate|circular»')",
        "nn.MultiheadAttention(8, «2|2|3», batch_first=$B)(f(«3, 3, 8|3, 8|3, 3, 6»), *[f(«5, 3, 8|3, 5, 8|5, 8»)] * 2«||, need_weights=False|, average_attn_weights=False|, attn_mask=f(3, 5)|, attn_mask=f(5, 3)|, key_padding_mask=b(3, 5)»)",
        "einops.«rearrange|rearrange|repeat»(f(«2, 6, 4|2, 6, 4|6, 4|2, 5, 4, 1»), «'a b c -> c (a b)'|'a (b p) c -> a b (p c)', p=3|'... c -> c ...'|'a b c -> a 1 b c'|'(a p) ... -> a (p ...)', p=2|'a b c () -> a b c'|'a b c -> a b c', b=6»)",
    ],
    12: [
        "f($S).expand(«2, -1, -1|3, 4|-1, 4|2, 3, 4|(5, 3, 4)|4»)",
        "f($S).«repeat|tile»(«2|2, 1|(1, 2, 3)|2, 1, 1, 1»)",
        "f($S).permute(«1, 0|(2, 0, 1)|0, 0|-1, 0|[0, 2, 3, 1]»)",
        "f($S).unflatten($D, «(2, 2)|(2, -1)|(3, 1)»)",
        "f($S).unfold($D, $K, $N)",
        "f($S).narrow($D, «0|1|-2», $N)",
        "f($S).split(«[1, 3]|[2, 1]|(4,)», $D)",
        "f($S).gather($D, i($S))",
        "f($S).index_select($D, «i(2)|i()|i(2, 2)|f(2)»)",
        "torch.take_along_dim(f($S), i($S), $D)",
        "f($S).masked_fill(b($S), 0)",
        "torch.where(b($S), $T($S), «0|0.5|f($S)»)",
        "assigned(f($S), «0|slice(None)|...|(slice(None), 0)», «1|f($S)»)",
        "torch.einsum('«ij,jk->ik|bij,bjk->bik|...i,...i->...|ij,ij|i,j->ij|bhid,bhjd->bhij»', f($S), f($S))",
        "torch.tensordot(f($S), f($S), «1|2|([0], [0])»)",
        "torch.arange(«$K|1, 9, $N|0, 1, 0.3|5, 0, -2|0.5, 4|5, 1»«|, dtype=torch.float32»).tolist()",
        "nn.Linear(4, 3)($T($S))",
        "nn.Embedding(5, 3)(«i|i|f»($S))",
        "nn.GroupNorm($N, 4, affine=$B)(f($I))",
        "nn.Unfold($K, $N, $P, $N)(f($I))",
        "nn.Fold((4, 5), 2, stride=$N)(f(«2, 8, 12|8, 12|2, 6, 12|2, 8, 4»))",
        "nn.LSTM(6, 4, $N, batch_first=$B, proj_size=«0|0|2»)(f(3, 2, 6), (f($N, «2|3», «4|2»), f($N, «2|3», 4)))",
        "nn.GRU(6, 4, $N, bidirectional=$B)(f(3, 2, 6), f(«$N, 2, 4|$N, 3, 4|2, 4»))",
        "F.scaled_dot_product_attention(f(2, 4, 3, 8), f(2, «4|4|2|1», 5, «8|8|6»), f(2, «4|4|2», «5|5|4», 6), «None|b(3, 5)|f(5, 3)|f(2, 1, 1, 5)», enable_gqa=$B)",
        "nn.TransformerEncoderLayer(8, «2|2|3», 16, batch_first=$B)(f(«3, 2, 8|3, 8|3, 2, 6»)«|, f(3, 3)|, src_key_padding_mask=b(3, 2)»)",
        "nn.Transformer(8, 2, 1, 1, 16, batch_first=$B)(f(3, 2, 8), f(«5, 2, 8|3, 5, 8|3, 2, 6»))",
        "F.conv2d(f($I), f(«6, 4, 3, 3|6, 2, 1, 3|6, 4, 3»), None, $N, $P, 1, «1|2»)",
        "F.conv_transpose2d(f($I), f(«4, 3, 3, 3|3, 4, 2, 2»), stride=$N, groups=«1|2»)",
        "F.linear(f($S), f(«3, 4|4|4, 3»))",
        "F.linear(f(2, 4), f(3, 4), f(«3|1|4|2, 3»))",
        "F.«conv2d|conv_transpose2d»(f(2, 4, 5, 5), f(4, 4, 1, 1), f(«4|1|6»))",
        "F.«batch_norm(f(2, 4, 3), f(4), f(4)|group_norm(f(2, 4, 3), 2|layer_norm(f(2, 4), (4,)», f(«4|3»), f(«4|3»))",
        "f(3, 4).index_«add|copy»(«0|1», torch.arange(2), f(«2, 4|3, 2|3, 4»))",
        "f(«|1|1, 1|3|3, 1»).requires_grad_().exp().backward(«|f()|f(1)|f(3)»)",
        "torch.autograd.grad((x := f(3, 2).requires_grad_()).sum(«|1»), x«|, f(3)|, f(3, 1)|, [f(3)]»)",
        "torch.stft(f(«64|2, 64|2, 6|2, 1, 64»), 16, «None|5», center=$B, return_complex=True, window=f(16))",
        "einops.«reduce»(f(«2, 6, 4|6, 4»), «'a b c -> a c'|'a (b 2) c -> a b c'|'... c -> c'|'a b c -> a () c'», 'mean')",
        "einops.repeat(f(«2, 6|6»), «'a b -> a b 3'|'a b -> (a r) b', r=2|'b -> r b', r=4»)",
        "np.pad(a($S), «1|(1, 2)|((1, 0), (0, 2))»)",
    ],
    3: [
        "torch.linspace(0, «1|0.5», $K).tolist()",
        "torch.tensor(«[1, 2]|[[1.5], [2]]|3|[True]|[]|range(3)»)",
        "(torch.tensor([3, 8, 5]) «* 2|/ 2|// 2|- 1|** 2|% 3»).«int|long|float»().tolist()",
        "torch.stack([torch.tensor([1, 2]), torch.tensor([3, 4])], «0|1»).t().flatten().tolist()",
        "[each.tolist() for each in torch.unique(torch.tensor([4, 2, 4, $K]), return_counts=True)]",
        "(torch.arange(1, 6) / 2).«round|floor|ceil»().cumsum(0).tolist()",
        "torch.full(($K, 2), «1|1.5|True»)",
        "torch.randint(«5|1, 5», ($K, $N))",
        "torch.meshgrid(f(3), f($K), indexing='«ij|xy»')",
        "torch.cartesian_prod(f(3), f($K))",
        "torch.addmm(f($S), f(3, 2), f(2, 4))",
        "torch.baddbmm(f($S), f(2, 3, 2), f(2, 2, 4))",
        "torch.rot90(f($S), $N)",
        "torch.multinomial(f($S), 1)",
        "torch.quantile(f($S), «0.5|f(2)», $D)",
        "torch.lerp(f($S), f($S), 0.5)",
        "torch.view_as_real(c($S))",
        "torch.istft(c(«9, 5|2, 9, 5»), 16, «None|5», window=f(16) + 1)",
        "f($S).flip(«0|[0, 1]|-1»)",
        "f($S).scatter(0, i($S1), 1.0)",
        "f($S).«unsqueeze_(0)|squeeze_()|t_()»",
        "f($S).item() is None",
        "len(f($S))",
        "f($S).size($D)",
        "$T($S).to(«torch.float64|'cpu'|i(1)|dtype=torch.int32»)",
        "F.one_hot(«i|f»($S), 5)",
        "F.grid_sample(f(2, 3, 4, 4), f(«2, 5, 6, 2|2, 5, 6, 3|1, 5, 6, 2»), align_corners=False)",
        "F.affine_grid(f(«2, 2, 3|2, 3, 3»), (2, 3, 4, 5), align_corners=False)",
        "nn.Bilinear(4, 3, 2)(f(5, 4), f(«5, 3|5, 4|4, 3»))",
        "nn.EmbeddingBag(5, 3)(«i(2, 4)|i(6), i(2)|i(6)»)",
        "nn.FractionalMaxPool2d(2, «output_size=3|output_ratio=0.5»)(f(2, 4, 7, 8))",
        "nn.Upsample(scale_factor=«2|1.5»)(f($I))",
        "nn.Unflatten($D, (2, 2))(f($S))",
        "nn.LazyLinear(3)(f($S))",
        "nn.PReLU(4)(f($I))",
        "(4 ** torch.arange($K)).flip(0).tolist()",
        "np.prod(«2|(np.atleast_1d((3, 5)) - 1) // 2 + 1»)",
        "torch.where(b(3, 1), f(4), torch.finfo(torch.float32).min)",
        "torch.tensor_split(f(2, 5), «indices=(1,)|sections=2», dim=1)",
        "f(2).to(torch.promote_types(torch.«int64|float16», torch.float32))",
        "nn.utils.«parametrizations.|»weight_norm(nn.Linear(4, 2))(f($S))",
        "nn.quantized.FloatFunctional().add(f($S), f($S))",
        "f($S).requires_grad_()",
        "torch.«t_copy|squeeze_copy|detach_copy»(f($S))",
        "F.multi_head_attention_forward(f(1, 2, 8), f(5, 2, 8), f(5, 2, 8), 8, $N, f(24, 8), None, None, None, False, 0, f(3, 8), None)",
        "nn.BatchNorm1d(4).train($B)(f(1, «4|4, 1|4, 2»))",
        "nn.ConvTranspose2d(4, 2, 3, 2)(f(1, 4, 5, 5), output_size=«(11, 12)|(1, 2, 12, 12)|(13, 13)»)",
        "nn.TransformerDecoderLayer(8, 2, 16)(f(3, 2, 8), f(5, «2|3», 8))",
        "nn.utils.rnn.pad_sequence([f(3, 4), f($K, 4)], batch_first=$B)",
        "nn.LSTM(4, 6, batch_first=True)(nn.utils.rnn.pack_padded_sequence(f(2, 5, «4|3»), [5, 2], True))[1]",
        "Rearrange('a (b p) -> p a b', p=$N)(f(3, 4))",
        "Reduce('a b -> b', 'max')(f($S))",
        "einops.einsum(f(2, 3), f(«3|4», 5), 'row mid, mid col -> row col')",
        "einops.unpack(*einops.pack([f(2, 4), f(2, 3, 5, «4|5»)], 'b * d'), 'b * d')",
        "np.«prod|sum|max»([2, $K, 3])",
        "np.linspace(0, 1, $K).tolist()",
        "a($S).reshape(«-1|2, -1|(4, -1)»).astype(«np.float32|'int64'|int»)",
        "torch.from_numpy(a($S))",
    ],
}
SINGLE[6] = [
    "«T|v2».Resize(«$K|[$K]|($K, 6)|4, max_size=$K + 4»)(f(«3, 8, 20|2, 1, 21, 6|1, 7, 7»))",
    "«TF|v2.functional».resize(f(3, «9|30», 14), 6, max_size=«None|8|20»)",
    "«T|v2».RandomCrop(«$K|(9, 4)», «None|1|(0, 2)|(1, 0, 2, 1)», $B)(f(«3, 4, 6|2, 1, 8, 3»))",
    "«T|v2».«CenterCrop|RandomResizedCrop|FiveCrop|TenCrop»(«$K|($K, 7)|[$K]»)(f(«3, 4, 6|2, 1, 8, 9»))",
    "«T|v2».Normalize(«[0.5]|(0.5, 0.5, 0.5)|f(3)», «[1]|(1, 1, 1)», $B)(f(«1, 4, 4|3, 4, 4|2, 4, 4, 4|4, 4»))",
    "«T|v2».Pad(«$P|[1]|(1, 2)|(1, 0, 2, 3)|-1»)(f(«3, 4, 6|2, 1, 8, 9»))",
    "«T|v2».Grayscale(«1|3»)(f(«3, 4, 6|2, 1, 8, 9»))",
    "«T.ToTensor|v2.ToTensor|v2.ToImage»()(«f|d|u|i»(«4, 6|4, 6, 3»).numpy())",
    "«T.ToTensor|T.PILToTensor|v2.ToImage»()(T.Resize($K)(T.ToPILImage()(«f|u»(«4, 6|3, 4, 6|1, 6, 4»))))",
    "«v2.ToImage()|v2.ToDtype(torch.float64)|T.ConvertImageDtype(torch.uint8)»(f(«4, 6|3, 4, 6»))",
    "«T|v2».RandomApply([T.CenterCrop(2)], p=«0|1»)(f(3, 4, 6))",
    "TF.resized_crop(f(3, 8, 8), 0, 0, 4, 6, «$K|[$K, 2]»)",
    "F.binary_cross_entropy_with_logits(f(5, 3), $T(5, 3), «None|f(3)|f(5)», pos_weight=«None|f(3)|f(2)|f(5, 1)»)",
    "F.«binary_cross_entropy|mse_loss|l1_loss»(f(5, 3), $T(5, 3), «size_average=False, |reduce=False, |weight=f(5, 3), |»reduction=$R)",
    "F.«multi_margin_loss|multilabel_margin_loss»(f(«5, 3|3»), i(«5|5, 3|3|»), reduction=$R)",
    "F.«triplet_margin_loss|triplet_margin_with_distance_loss|margin_ranking_loss|gaussian_nll_loss»(f($S1), f($S1), f($S1), reduction=$R)",
    "F.cosine_embedding_loss(f(5, 3), f(5, «3|4»), f(«5|4»), reduction=$R)",
    "f($S).masked_fill(«b|f|i»($S), 0)",
    "torch.where(«b|f|i»($S1), f($S1), 0)",
    "f($S).masked_select(«b|f»($S))",
    "f($S1).«scatter|scatter_add»($D, i(«$S1|$S»), f(«$S1|$S»))",
    "f($S).«softmax|log_softmax|cumsum|cumprod»(-1, «dtype=|»torch.float64)",
    "torch.«norm|linalg.norm|linalg.vector_norm|sum|mean»(f($S), dim=$D, keepdim=$B, dtype=torch.float64)",
    "torch.«svd(f(3, 5), some=$B, compute_uv=$B)|qr(f(5, 3), some=$B)|linalg.qr(f(5, 3), mode='complete')»",
    "torch.diag_embed(f(2, 3), $P, «0|1|-2», «2|-1»)",
    "torch.unique(«torch.tensor([4, 2, 4])|f(2, 3)», return_inverse=True)[1]",
    "torch.«tensor|as_tensor»(«[f(), d()]|[1, 2.5]|[True, 2]|i(2)|[[]]|[f(1), f(1)]»)",
    "torch.«randint(0, 5, size=($K,))|randint(5, ($K,), dtype=torch.float32)|full_like(i(2), 0.5)|randint_like(f(3), 5)»",
    "torch.«addcmul|addcdiv»(f($S), f($S), f($S), value=0.5)",
    "$T($S).«clamp(min=0.5)|clamp(0, 1)|clamp(max=f(4))|add_(0.5)|div_(2)|mul_(2)|sqrt_()|round(decimals=1)»",
    "torch.«std|var|std_mean»(f($S), «True|0, False|0, False, True|None, keepdim=True|dim=[]»)",
    "torch.«sum|amax|all|any|mean|argmax»(f($S), «dim=None|dim=()|dim=[0]», keepdim=$B)",
    "f($S).«sort|argsort»(«stable=True, dim=0|0, True»)",
    "torch.repeat_interleave(f(«3|3, 2»), «torch.tensor([1, 2, 3])|torch.tensor(2)|torch.tensor([2])», «0|None»)",
    "f($S).view(«torch.int32|size=(-1,)»)",
    "f(6).«split|chunk|tensor_split»(«torch.tensor(2)|4|7»)",
    "torch.«bincount(i(4), f(4))|histc(f(4), $K)|searchsorted(f(4), f($S))|bucketize(f($S), f(3), out_int32=$B)»",
    "nn.«RNNCell|GRUCell|LSTMCell»(4, 3, dtype=torch.float64)(«f|d»(2, 4))",
    "nn.EmbeddingBag(5, 3, None, 2.0, False, 'sum', False, None, $B)(i(6), torch.tensor([0, 2, 6]))",
    "nn.«LayerNorm(4)|BatchNorm1d(4)|GroupNorm(2, 4)|PReLU()|Bilinear(4, 4, 2).double()»(*[f(3, 4)] * «1|1|2»)",
    "nn.utils.rnn.pad_packed_sequence(nn.utils.rnn.pack_padded_sequence(f(2, 5, 3), [4, 2], True), $B, total_length=«5|7»)[0]",
    "einops.reduce($T(2, 6), 'a b -> a', '«sum|max|mean|prod|any»')",
    "einops.rearrange([f(2, 3), f(2, 3)], '«n a b -> a (n b)|n ... -> ... n|... -> (...)»')",
    "torch.distributions.«Normal(f(3), f(2, 1) + 1)|Bernoulli(f(3))|Categorical(f(2, 3))».«sample(($K,))|entropy()|mean|log_prob(i(1) * 1.0)»",
]
# A call of each kind on which `differential.py` once found us to disagree.
FOUND = [
    "F.multi_margin_loss(f(1, 1), i(), reduction='sum')",
    "torch.stft(d(64), 16, center=False, return_complex=True, window=c(16))",
    "f().index_select(-1, i())",
    "torch.block_diag(d(), f(4))",
    "nn.AdaptiveAvgPool2d(1)(f(4, 8))",
    "einops.reduce(u(2, 6), 'a b -> a', 'any')",
    "torch.distributions.Normal(f(3), d(2, 1) + 1).mean",
    "nn.AdaptiveAvgPool2d(1)(f(2, 3, 2, 4, 8))",
    "nn.AdaptiveAvgPool3d(1)(f(2, 4, 8))",
    "nn.AdaptiveAvgPool3d(1)(f(1, 1, 1, 2, 4, 8))",
    "nn.AdaptiveAvgPool1d(1)(f(8))",
    "torch.stft(f(64), 16, None, center=False, return_complex=True, window=c(16))",
    "v2.ToTensor()(b(4, 6).numpy())",
    "torch.as_tensor([f(1), f(1)])",
    "torch.square(b(4, 4))",
    "torch.float_power(c(4, 4), f())",
    "torch.topk(d(), 1, 0)",
    "torch.tensor([f(1), f(1)])",
    "torch.trace(u(4, 4))",
    "torch.arctan2(b(1), i(4, 4))",
    "torch.stft(f(2, 64), 16, 5, center=True, return_complex=True, window=c(16))",
    "torch.svd(c(3, 5), some=False, compute_uv=False)",
    "torch.square(b())",
    "torch.svd(c(3, 5), some=True, compute_uv=False)",
    "torch.inner(i(2, 3, 4, 4), d())",
    "torch.var_mean(c(3, 1), -1)",
    "nn.LocalResponseNorm(1)(i(1, 4, 6, 6))",
    "nn.LPPool1d(2, 2)(b(4, 7))",
    "torch.stft(f(2, 64), 16, None, center=False, return_complex=True, window=d(16))",
    "torch.as_tensor([f(), d()])",
    "torch.tensor([f(), d()])",
    "torch.any(c(2, 1, 4), dim=(), keepdim=False)",
    "f(6).tensor_split(torch.tensor(2))",
    "nn.EmbeddingBag(5, 3, None, 2.0, False, 'sum', False, None, True)(u(6), torch.tensor([0, 2, 6]))",
    "torch.adjoint(f())",
    "torch.dist(i(3, 4), f(3, 1))",
    "f().mT",
    "torch.all(u(3, 1), -1, keepdim=True)",
    "torch.roll(f(0), 1, 2)",
    "torch.fft.fftn(f())",
    "torch.cosine_similarity(u(4, 4), f(1))",
    "nn.LPPool3d(2, 2)(u(2, 3, 4, 4, 4))",
    "torch.all(f(2, 4, 4), dim=(), keepdim=False)",
    "torch.any(f(4, 4), dim=(), keepdim=False)",
    "f(6).split(torch.tensor(2))",
    "T.Grayscale(3)(f(2, 1, 8, 9))",
    "1 - b(3)",
    "f(3) & b(3)",
    "nn.GELU()(i(2))",
    "nn.BatchNorm1d(4)(d(3, 4))",
    "nn.BatchNorm2d(4, affine=False, track_running_stats=False)(f(4, 8))",
]


def calls(seed=""):
    templates = [(n, t.replace("{}", w)) for n, t, words in FAMILIES for w in words.split()]
    templates += [(count, each) for count, listed in SINGLE.items() for each in listed]
    drawn = (
        _drawn(template, random.Random(f"{seed}{template}{at}"))
        for count, template in templates
        for at in range(count)
    )
    return list(dict.fromkeys([*drawn, *FOUND]))


def _drawn(template, chance, choices=CHOICES):
    shared = {}

    def draw(match):
        value = chance.choice(choices[match[1]])
        return shared.setdefault(match[0], value) if match[2] else value

    text = re.sub("«([^»]*)»", lambda match: chance.choice(match[1].split("|")), template)
    return re.sub(r"\$([A-Z])(\d?)", draw, text)
