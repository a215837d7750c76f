"""Calls of NumPy, over a seeded sweep of arguments. `record.py` runs them in the real one.

Templates are written as in `torch/calls.py`. `@` is an array of any shape and type, and `@(2, 3)`
one of that shape.
"""

# ruff: noqa: E501 (tables)

import random
import re

PRELUDE = """
import numpy as np
rng = np.random.default_rng(0)
def a(dtype, *shape): return np.ones(shape, dtype)
def after(x, change):
    change(x)
    return x
def put(x, key, value):
    x[key] = value
    return x
def added(x, y):
    x += y
    return x
def divided(x, y):
    x /= y
    return x
"""
CHOICES = {
    "S": ["", "4", "4", "1", "3, 4", "3, 4", "4, 4", "3, 1", "2, 3, 4", "2, 1, 4", "1, 3, 4, 4"],
    "T": [*["'f4'", "'f4'", "'f8'", "'i8'", "'u1'", "'i4'", "'?'", "'f2'", "'i1'", "'u2'", "'i2'", "'u8'", "'c8'"]],
    "Y": [*["None", "float", "int", "bool", "np.float32", "'float'", "np.uint8", "np.int32", "'double'", "np.half"]],
    "D": ["0", "0", "1", "-1", "-1", "2", "-2"],
    "X": ["None", "0", "1", "-1", "(0, 1)", "(-1,)", "()", "(0, -1)", "2"],
    "Z": ["3", "(2, 3)", "[2, 1, 4]", "()", "(4,)", "(3, 4)", "0"],
    "K": ["1", "2", "3", "4"],
    "B": ["True", "False"],
    "O": ["@", "@", "@", "@", "2", "0.5", "True", "[1, 2, 3, 4]", "np.float32(2)", "[[0.5]]"],
    "I": ["0", ":", ":", "-1", "None", "...", "1:", "::-2", "[0, 0]", "a('u1', 2)", "a('i4', 2, 1)", "a('?', 3)", "a('?', 3, 4)", "[]", "True", "(0, 1)", "range(2)"],
}  # fmt: skip
# Each name in turn takes the place of `{}`.
FAMILIES = {
    "np.{}($O)": """sqrt exp log1p sin tanh floor ceil trunc sign invert reciprocal isnan logical_not abs fabs rint real nan_to_num round square negative
        copy shape ndim size ravel squeeze transpose atleast_1d atleast_2d atleast_3d flip flipud fliplr tril diag diagonal sort argsort nonzero where flatnonzero argwhere
        unique trace linalg.norm ascontiguousarray cumsum diff rot90 sum max mean all float32 uint8 float64 int64 zeros_like isscalar""",
    "np.{}($O, $O)": """add subtract multiply divide floor_divide mod power maximum fmod arctan2 equal less logical_and bitwise_or left_shift isclose
        matmul dot vdot outer inner kron append broadcast_arrays result_type isin""",
    "@ {} $O": "+ - * / // % ** & << == < @@",
    "$O {} @": "+ - * / ** >= @@",
    "{}(@, $O)": "added divided",
    "np.{}(@, «axis=|»$X«|, keepdims=$B»)": "sum prod max amin ptp mean std median average argmax all any count_nonzero nanmean",
    "@.{}($X«|, keepdims=True»)": "sum min mean var argmin any",
    "np.{}(@, $D, $Y)": "sum mean std cumsum cumprod",
    "np.{}(@, axis=«$D|None»)": "sort argsort cumsum unique squeeze flip expand_dims concatenate stack",
    "np.{}(@, $X)": "squeeze expand_dims flip",
    "np.{}($Z, $Y)": "zeros ones empty",
    "np.{}($O, «$Y|dtype=$Y»)": "array asarray ones_like",
    "np.{}([@($S1), @(«$S1|$S1|$S»)])": "array stack concatenate hstack vstack dstack column_stack",
    "np.{}((@($S1), @($S1)), «$D|axis=None|dtype=complex»)": "stack concatenate",
    "np.{}(@, «$K|[1, 3]|[]»«|, axis=$D»)": "split array_split",
    "np.{}(@, «2|[1]»)": "hsplit vsplit dsplit",
    "np.{}(@, $D, $D)": "swapaxes moveaxis rollaxis",
    "np.{}(@, $Z)": "tile resize broadcast_to reshape",
    "np.{}(«@(4, 4)|@»)": "diagonal linalg.det",
    "@.{}": "T mT size ndim shape real tolist() flatten() copy() item() round() dtype.name dtype.kind ravel('F') transpose()",
    "{}.normal(«0|a('f4', 4)|[[0], [1]]», 1«|, $Z|, size=$Z»)": "rng np.random np.random.RandomState(0)",
    "{}.choice(«5|@|[1.5, 2]|range(9)»«|, $Z|, 3, replace=False|, 2, p=np.ones(4) / 4»)": "rng np.random",
    "{}.permutation(«5|@|[1, 2]»)": "rng np.random",
    "{}.multivariate_normal([0, 0], np.eye(2)«|, $Z»)": "rng np.random",
    "rng.{}(«|$Z|$Z, np.float32|size=$Z, dtype='f4'»)": "random standard_normal",
    "np.random.{}($S)": "rand randn",
    "np.random.{}(«1|a('f8', 4)», «|$Z»)": "exponential poisson chisquare dirichlet",
    "np.random.{}(1, «1|a('f8', 4)», «|$Z»)": "uniform beta gamma binomial lognormal",
    "{}(0, «5|[3, 4, 5, 6]»«|, $Z|, $Z, np.uint8|, dtype='i4'»)": "rng.integers np.random.randint",
    "np.{}[«@|@(4)», $O]": "r_ c_",
}
TEMPLATES = [
    *(form.replace("{}", name) for form, names in FAMILIES.items() for name in names.split()),
    *["@(2, 3, 4)[$I]", "@(3, 4)[$I, $I]", "@(2, 3, 4, 5)[$I, $I, $I]", "put(@(3, 4), np.newaxis, $O)"] * 2,
    "put(@(3, 4), «0|(0, 1)|[0, 1]|a('?', 3)|...», $O)",
    "np.array($O, ndmin=$K)",
    "np.array([«1|0.5|True|np.float32(1)|np.uint8(a('f4'))», «2|@()|np.float32(2)»])",
    "@.astype($Y)",
    "@.dtype == «'float32'|np.uint8|float|'i8'»",
    "np.full($Z, $O«|, $Y»)",
    "np.full_like(@, 2, «$Y|shape=$Z»)",
    "np.eye($K«|, 5|, k=1|, None, 1, $Y|, M=2»)[«:|a('u1', 2) * 0|[0, 0]»]",
    "np.arange(«5|2, 9|0.5, 3|9, 2|9, 2, -2|0, 1, 0.1|3.|300|4, step=2»«|, dtype=np.float32»)«| / 2| * 0.5|.tolist()»",
    "np.linspace(«0|-1|[0, 1]|@(4)», «1|7.5», $K«|, False|, endpoint=False|, dtype=int|, axis=-1»)«|.tolist()»",
    "np.logspace(0, 1, $K)",
    "np.meshgrid(@, @(3)«|, @(2)»«|, indexing='ij'|, sparse=True»)",
    "np.size(@, $D)",
    "@.reshape(«-1|2, -1|(4, -1)|-1, 1|[-2, 2]|()|4, 3, order='F'»)",
    "@.transpose(«1, 0|(2, 0, 1)|None|0|[-1, 0]|0, 1»)",
    "np.transpose(@, «(1, 0)|axes=[2, 0, 1]|None»)",
    "@.repeat(«$K|[1, 2, 3]|[2]|a('i8', 4)»«|, $D|, axis=$D»)",
    "np.pad(@, «1|(1, 2)|((1, 0), (0, 2))|[(1, 2)]|((1,), (2,))|np.array([[1, 2], [3, 4]])|(1, 2, 3)»«|, 'edge'|, constant_values=1»)",
    "np.roll(@, 1, $X)",
    "np.rot90(@, $K«|, (1, 2)|, axes=(-1, 0)»)",
    "np.lib.stride_tricks.sliding_window_view(@, «2|(2, 2)»«|, $D»)",
    "np.delete(@, «0|[0, 2]|[0, 0, -1]|slice(1, None)|a('?', 4)»«|, $D»)",
    "np.insert(@, 0, «1|@(4)|@(2, 4)»«|, $D»)",
    "np.append(@, @, $D)",
    "np.take(@, «0|[0, 0]|a('u1', 2, 2)»«|, $D»)",
    "np.take_along_axis(@, a('i8', $S) * 0, «$D|None»)",
    "np.unique(@, $B, $B, $B«|, 0»)",
    "np.clip($O, «0|None|0.5|@(4)», «1|@»)",
    "np.where(@, $O, $O)",
    "np.«add|multiply|maximum»(@, $O, «out=|»a('c16', «3, 4|$S»))",
    "np.«exp|abs»(@, «out=a('c16', 3, 4)|where=a('?', 3, 1)|dtype='c16'»)",
    "np.round(@, $K)",
    "np.percentile(@, «50|[25, 75]»«|, $X|, $D, keepdims=True»)",
    "np.linalg.norm(@, «axis=$D|2, $D, True|keepdims=True»)",
    "np.diff(@, $K, $D«|, prepend=0»)",
    "np.tensordot(@, @«|, 0|, 1|, (0, -1)|, ([0, 1], [0, 1])»)",
    "np.einsum(«'ij,kj->ik'|'...i,...i'|'i,j'», @, @)",
    "np.«searchsorted|digitize»(np.arange(3), «[1, 2]|np.arange(4)»)",
    "np.interp(a('f4', $S), [0, 1], [0, 2])",
    "np.«prod|sum|max|min|cumsum|cumprod»(«[2, $K, 3]|(1.5, 2)|np.array([[1, 2], [3, 4]])|5|range(1, 4)»)«|.item()»",
    "np.«ceil|floor|sqrt|round|abs|log2»(«7|6.25|np.array([4, 9])|np.array([0.5, 6.25])»)«|.astype(int)»",
    "(np.array([3, 8]) «/|//|*|-|**|>» «2|0.5|np.array([1.5, 2])|[1, 2]»).tolist()",
    "np.«flip|sort|unique|transpose»(np.array(«[3, 1, 3]|[[1, 2], [4, 3]]»)).tolist()",
    "np.«concatenate|stack»([[1, 2], «[3, 4]|[0.5, 1]»]).tolist()",
    "after(np.array([3, 1, 2]), «np.ndarray.sort|lambda x: x.fill(2)|lambda x: np.add(x, 1, x)|lambda x: np.copyto(x[:1], 5)|lambda x: put(x.T, 0, 7)»).tolist()",
    "after(@, lambda x: x.resize(«$Z|2, 3», refcheck=False))",
    "after(@(3, 4), lambda x: setattr(«x|np.asarray(x)|np.array(x)|x[:]|np.atleast_2d(x)|x.astype(x.dtype, copy=False)», 'shape', «-1|(2, 6)|(5,)»))",
    "rng.choice(@, «2|None|(2, 2)», axis=$D)",
    "list(@(2«|, 3»))",
]  # fmt: skip
# One of each kind of disagreement that `differential.py` has found.
FOUND = [
    "np.arctan2(2, a('?', 3))",
    "a('?', 3) ** 2",
    "a('c8').item()",
    "rng.integers(0, [3, 4, 5, 6], ())",
    "rng.choice(a('i4'), 2, axis=2)",
    "np.array([a('i8', 2, 4), a('i8', 3, 4)])",
    "np.expand_dims(a('i8', 2), None)",
]


def _drawn(template, chance, choices):
    shared = {}

    def draw(match):
        value = chance.choice(choices[match[1]])
        return shared.setdefault(match[0], value) if match[2] else value

    text = re.sub("«([^»]*)»", lambda match: chance.choice(match[1].split("|")), template)
    text = re.sub(r"\$O", lambda _: chance.choice(CHOICES["O"]), text).replace("@@", "\0")
    text = text.replace("@(", "a($T, ").replace("@", "a($T, $S)").replace("\0", "@")
    return re.sub(r"\$([A-Z])(\d?)", draw, text)


def swept(templates, choices, seed, count, found):
    texts = (
        _drawn(template, random.Random(f"{seed}{place}:{at}"), choices)
        for place, template in enumerate(templates)
        for at in range(count)
    )
    return list(dict.fromkeys([*texts, *found]))


def calls(seed=""):
    return swept(TEMPLATES, CHOICES, seed, 3, FOUND)
