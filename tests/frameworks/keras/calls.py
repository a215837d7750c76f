"""Calls of Keras and TensorFlow, over a seeded sweep of arguments. `record_calls.py` runs them.

In a template, `«a|b»` is one of the choices, and a capital in `$S` draws from `CHOICES`. A draw
with a digit, such as `$S1`, is the same wherever it stands.
"""

# ruff: noqa: E501 (tables)

import random

from tests.frameworks.torch.calls import _drawn

PRELUDE = """
import keras, numpy as np, tensorflow as tf
from keras import layers as L, losses, metrics, ops
D, K = tf.data.Dataset, tf.keras.backend
def f(*shape): return tf.ones(shape)
def i(*shape): return tf.zeros(shape, "int32")
def b(*shape): return tf.ones(shape, "bool")
def a(*shape): return np.ones(shape, "float32")
def rows(*shape): return D.from_tensor_slices(f(*shape))
def first(data): return next(iter(data))
"""
CHOICES = {
    "S": ["", "4", "1", "3, 4", "4, 4", "3, 1", "2, 3, 4", "2, 1, 4", "2, 4, 4", "2, 3, 4, 4"],
    "M": ["3, 4", "4, 4", "3, 1", "2, 3, 4", "2, 4, 4", "2, 3, 1"],
    "D": ["0", "1", "-1", "-1", "2", "-2"],
    "A": ["None", "0", "1", "-1", "-2", "(0, 1)", "[-1]", "[]", "(0, -1)"],
    "K": ["1", "2", "3", "3", "4", "5"],
    "N": ["1", "1", "2", "3"],
    "P": ["0", "0", "1", "2"],
    "B": ["True", "False"],
    "L": ["2, 7, 4", "2, 8, 4", "2, 2, 4", "2, 7, 4", "7, 4"],
    "I": ["2, 7, 8, 4", "2, 6, 6, 4", "1, 2, 3, 4", "2, 4, 8, 4", "7, 8, 4"],
    "J": ["2, 7, 8, 3", "7, 8, 3", "6, 6, 1", "2, 6, 4, 3"],
    "V": ["2, 5, 7, 6, 4", "1, 4, 4, 4, 4"],
    "W": ["'valid'", "'same'"],
    "U": ["'VALID'", "'SAME'"],
    "F": ["None", "None", "'channels_last'", "'channels_first'"],
    "R": ["'sum'", "'none'", "None", "'sum_over_batch_size'", "'mean'"],
}
_UNARY = "abs exp log sqrt square tanh sigmoid sign floor round negative ones_like zeros_like stop_gradient"
_BINARY = "add subtract multiply divide maximum minimum equal not_equal less greater_equal"
_LOSSES = """mean_squared_error mean_absolute_error huber log_cosh hinge squared_hinge categorical_hinge poisson
kl_divergence cosine_similarity binary_crossentropy categorical_crossentropy binary_focal_crossentropy categorical_focal_crossentropy"""
_LOSS_CLASSES = """MeanSquaredError MeanAbsoluteError Huber LogCosh Hinge CategoricalHinge Poisson KLDivergence
CosineSimilarity BinaryCrossentropy CategoricalCrossentropy BinaryFocalCrossentropy"""
# How many draws, the template, and the words for its `{}`.
FAMILIES = [
    (1, "«tf|ops».{}(«f|a»($S))", _UNARY),
    (2, "«tf|ops».{}(f($S), «f($S)|a($S)|2.0|[1.0]»)", _BINARY),
    (2, "«f|f|a»($S) {} f($S)", "+ * / // ** @ < == !="),
    (3, "tf.{}(f($S), «$A|axis=$A|$A, $B|$A, keepdims=$B»)", "reduce_sum reduce_max reduce_logsumexp math.reduce_std math.count_nonzero nn.moments"),
    (3, "ops.{}(f($S), «$A|axis=$A|$A, $B|$A, keepdims=$B»)", "sum max mean var prod median logsumexp any argmax moments"),
    (3, "tf.{}(f($S)«|, $D|, axis=$D»)", "argmax cumsum sort argsort nn.softmax nn.log_softmax math.l2_normalize squeeze expand_dims"),
    (3, "ops.{}(f($S)«|, $D|, axis=$D|, axis=None|, axis=(0, 1)»)", "cumsum cumprod sort argsort softmax flip squeeze expand_dims count_nonzero average glu normalize"),
    (3, "{}([f($S1), f(«$S1|$S»)]«|, $D|, axis=$D»)", "tf.concat tf.stack ops.concatenate ops.stack"),
    (2, "{}([f($S1), f(«$S1|$S»)])", "ops.hstack ops.vstack ops.dstack tf.add_n"),
    (4, "{}(f($S), f($S))", "tf.matmul ops.matmul ops.dot ops.inner ops.outer ops.tensordot ops.append ops.isin ops.isclose"),
    (3, "losses.{}(f($M1), f(«$M1|$M1|$S»))", _LOSSES),
    (3, "losses.{}(f($M1), f($M1), axis=$D)", "cosine_similarity binary_crossentropy categorical_crossentropy binary_focal_crossentropy"),
    (3, "losses.{}(«|reduction=$R»)(f($M1), f(«$M1|$M1|$S»))", _LOSS_CLASSES),
    (2, "losses.{}(reduction=$R)(f(3, 4), f(3, 4), «|sample_weight=»«f(3)|f(3, 1)|2.0|f(4)|f(3, 4)»)", "MeanSquaredError CategoricalCrossentropy"),
    (3, "losses.{}(axis=$D, reduction=$R)(f($M1), f($M1))", "CategoricalCrossentropy BinaryCrossentropy CosineSimilarity"),
    (3, "metrics.{}(f($M1), f(«$M1|$S»))", "binary_accuracy categorical_accuracy"),
    (3, "metrics.{}()(f($M1), f(«$M1|$S»))", "BinaryAccuracy CategoricalAccuracy Accuracy Precision AUC MeanSquaredError RootMeanSquaredError"),
    (3, "L.{}()([f($M1), f(«$M1|$M»)])", "Add Multiply Average Maximum Subtract Concatenate"),
    (3, "L.{}1D($K, «None|$N», $W«|, $F»)(f($L))", "MaxPooling AveragePooling"),
    (3, "L.{}2D(«$K|($K, $K)», «None|$N|($N, $N)», $W«|, $F»)(f($I))", "MaxPooling AveragePooling"),
    (2, "L.Global{}(«|$F, »keepdims=$B)(f(«$L|$I»))", "AveragePooling1D MaxPooling2D"),
    (5, "L.{}(6, «$K|($K, $K)», «strides=$N|dilation_rate=$N», padding=$W)(f($I))", "Conv2D SeparableConv2D Conv2DTranspose"),
    (4, "L.{}(6, $K, «strides=$N|dilation_rate=$N», padding=«$W|$W|'causal'»)(f($L))", "Conv1D SeparableConv1D Conv1DTranspose"),
    (3, "L.{}(5, return_sequences=$B, return_state=$B«|, go_backwards=True|, unroll=True»)(f($L))", "LSTM GRU SimpleRNN"),
    (2, "L.{}(5)(f(2, 3, 4), «initial_state=|»«f(2, 5)|[f(2, 5)]|[f(2, 5), f(2, 5)]|f(2, 4)»)", "LSTM GRU SimpleRNN"),
    (2, "L.{}(5)(f(2, 3, 4), mask=b(2, 3))", "LSTM GRU"),
    (2, "L.{}(«|axis=$D|axis=[1, -1]»)(f($M))", "BatchNormalization LayerNormalization UnitNormalization Softmax RMSNormalization Normalization"),
    (3, "L.{}2D(«$P|($P, $P)|(($P, $P), ($P, $P))»«|, $F»)(f($I))", "ZeroPadding Cropping"),
    (2, "L.{}1D(«$P|($P, $P)»)(f($L))", "ZeroPadding Cropping"),
    (3, "L.{}($K, $K«|, data_format=$F»)(f($J)«|, training=$B»)", "Resizing CenterCrop RandomCrop"),
    (1, "L.{}(0.2)(f($J)«|, training=$B»)", "Dropout GaussianNoise SpatialDropout2D RandomRotation RandomZoom Rescaling Masking"),
    (3, "L.{}()([f(2, 3, 4), f(2, 5, «4|4|6»)«|, f(2, 5, 4)»]«|, return_attention_scores=True|, use_causal_mask=True|, [b(2, 3), b(2, 5)]»)", "Attention AdditiveAttention"),
    (3, "tf.nn.{}(f($I), «$K|[$K, $K]|[1, $K, $K, 1]|[$K]», «$N|[1, $N, $N, 1]», $U)", "max_pool avg_pool max_pool2d"),
    (3, "tf.nn.{}(f($L), «$K|[1, $K, 1]|[$K]», «$N|[1, $N, 1]», $U)", "max_pool avg_pool1d max_pool1d"),
    (3, "ops.{}(f(«$I|$L»), $K«|, $N|, $N, $W|, padding=$W»)", "max_pool average_pool"),
    (3, "ops.{}(f($I), f($K, $K, «4|4|2|3», 6), «strides=$N|dilation_rate=$N», padding=$W)", "conv depthwise_conv"),
    (4, "tf.nn.{}(«labels=f($M1), logits=f($M1)|f($M1), f($M)»)", "softmax_cross_entropy_with_logits sigmoid_cross_entropy_with_logits"),
    (2, "tf.image.{}(f($J), $K, $K)", "resize_with_pad resize_with_crop_or_pad"),
    (2, "tf.image.{}(f($J), $P, $P, «$K|9», «$K|9»)", "crop_to_bounding_box pad_to_bounding_box"),
    (1, "tf.image.{}(f($J))", "rgb_to_grayscale grayscale_to_rgb transpose rot90 flip_left_right random_flip_up_down per_image_standardization rgb_to_hsv"),
    (2, "tf.linalg.{}(f($S))", "diag diag_part trace det matrix_transpose"),
    (3, "tf.linalg.{}(f($M), k=«0|1|-1|(-1, 1)»)", "diag diag_part"),
    (2, "ops.{}(f($S))", "tril triu ravel size ndim shape transpose trace diagonal rot90 fliplr diff"),
    (1, "tf.{}(f($S))", "shape size rank transpose norm nn.l2_loss random.shuffle"),
    (2, "{}(«[$S]|($S1)|tf.shape(f($S))|f($S).shape»«|, 'int32'|, dtype=tf.float64»)", "tf.zeros tf.ones ops.zeros"),
    (3, "{}(«$K|$P, $K|$P, 7, $N|$K, 0, -1|0.0, 1.0, 0.25|2.5»)", "tf.range ops.arange"),
    (3, "{}(«0.0, 1.0|[0.0, 1.0], [2.0, 3.0]|f(3), f(3)», $K«||, axis=-1»)", "tf.linspace ops.linspace"),
]  # fmt: skip
SINGLE = {
    3: """
tf.reshape(f($S), «[-1]|[2, -1]|[-1, 4]|[]|-1|[4, 3]|tf.shape(f($S))|[-1, 1, 2]»)
ops.reshape(f($S), «-1|(2, -1)|[-1, 4]|()|12»)
tf.transpose(f($M), «[1, 0]|[0, 2, 1]|perm=[2, 0, 1]|[-1, 0]»)
ops.transpose(f($M), «[1, 0]|(0, 2, 1)|axes=[-1, 0, 1]»)
ops.swapaxes(f($M), $D, $D)
ops.moveaxis(f($M), «$D, $D|[0, 1], [-1, 0]»)
tf.tile(f($M), «[$N, $N]|[$N, 1, $N]|[$N]»)
ops.tile(f($S), «$N|[$N, $N]|[$N, 1, $N]»)
tf.repeat(f($S), «$N|[$N]|[1, 2, 0]|[1, 2, 1, 2]»«|, $D|, axis=$D»)
ops.repeat(f($S), «$N|[1, 2, 1, 2]»«|, $D»)
tf.split(f($M), «$N|[1, -1]|[1, 3]|[2, 0, 2]»«|, $D|, axis=$D»)
ops.split(f($M), «$N|[1]|[1, 3]|[1, 9]|[-1]»«|, $D»)
ops.array_split(f($M), $K«|, $D»)
tf.unstack(f($M)«|, axis=$D|, 3|, 4, -1»)
ops.unstack(f($M)«|, axis=$D»)
tf.pad(f($M), «[[$P, $P], [$P, $P]]|[[0, 0], [$P, $P], [1, 0]]|tf.constant([[1, 0], [0, 2]])»«|, 'REFLECT'|, 'SYMMETRIC'|, constant_values=2»)
ops.pad(f($M), «$P|($P, $P)|(($P, $P),)|[[$P, $P], [$P, $P]]»«|, 'reflect'»)
tf.slice(f($M), «[$P, $P], [$N, -1]|[0, $P, 0], [-1, $N, $N]»)
ops.slice(f($M), «[$P, $P], [$N, $N]|[0, 0, 0], [-1, $N, $N]»)
tf.gather(f($M), «i($S)|0|[0, 0]»«|, axis=$D|, None, $D»)
tf.gather(f(2, 3, 4), i(«2|2, 5|2, 3|2, 3, 6»), batch_dims=«1|1|2|-1»«|, axis=2|, axis=-1»)
tf.gather_nd(f($M), i(«2|5, 1|5, 2|2, 5, 1|2, 3»)«||, batch_dims=1»)
ops.take(f($M), «i($S)|0|[0, 0]»«|, $D»)
ops.take_along_axis(f($M1), i(«$M1|$M|4»)«|, $D|, $D»)
tf.nn.embedding_lookup(«f(5, 4)|[f(5, 4)]|[f(5, 4), f(5, 4)]», i($S)«|, 1.0|, max_norm=1»)
tf.one_hot(i($S), $K«|, axis=$D|, 1.0, 0.0|, 1.0, 0.0, 0|, dtype=tf.int32»)
ops.one_hot(i($S), $K«|, $D|, axis=$D»)
tf.sequence_mask(i($S)«|, $K|, maxlen=$K»)
tf.where(b($S)«|, f($S), f($S)|, 1.0, f($S)»)
ops.where(b($S)«|, f($S), f($S)|, 1.0, 0.0»)
tf.boolean_mask(f($M), b(«3|2|4|2, 3»)«|, axis=1|, 1»)
tf.broadcast_to(f($S), [$S])
ops.broadcast_to(f($S), [$S])
tf.matmul(f($M), f($M), «$B|transpose_b=$B|$B, $B|adjoint_a=$B|False, False, $B, $B»)
tf.tensordot(f($M), f($M), «0|1|2|[[-1], [0]]|[1, 1]|[[0, 1], [0, 1]]»)
tf.einsum(«'ij,jk->ik'|'bij,bkj->bik'|'...i,...i->...'|'ij,ij'|'bij,jk'|'i j, k j -> i k'», f($M), f($M))
ops.einsum(«'ij->ji'|'ii'|'...i->...'|'ii->i'», f($M))
tf.norm(f($M), «axis=$D|axis=(-2, -1)|1, $D|2, $D, $B|keepdims=True»)
ops.norm(f($M), «axis=$D|axis=(-2, -1)|1, $D|2, $D, $B|keepdims=True»)
tf.math.top_k(f($S)«|, $K|, k=$K»)
ops.top_k(f($S), $K)
tf.clip_by_value(f($S), «0.0|f($S)», 1.0)
ops.clip(f($S), «0.0|f($S)», «1.0|f($S)»)
tf.nn.batch_normalization(f($S), f($S), f(«4|1»), None, «None|f($S)», 0.1)
ops.batch_normalization(f($M), f(4), f(4), -1)
tf.nn.bias_add(f($M), f(«4|3|1»)«||, 'NCHW'|, 'NC...'|, 'N...C'»)
tf.scalar_mul(2.0, f($S))
tf.roll(f($M), 1, $D)
ops.roll(f($S), 1«|, $D»)
tf.eye($K«|, $K|, batch_shape=[2]|, $K, [2, 3]»)
ops.eye($K«|, $K|, k=1»)
ops.identity($K«|, 'float32'|, dtype='int32'»)
ops.tri($K«|, $K|, None, 1»)
ops.full([$S], «1.0|f(4)|2»)
ops.full_like(f($S), 2.0)
tf.fill([$S], «1.0|2»)
tf.constant(«1.0|[1.0, 2.0]|[[1], [2]]|a($S)|[]»«||, shape=[2, 1]|, 'float32'»)
tf.convert_to_tensor(«[f($S1), f($S1)]|(1, 2)|[a(2), a(2)]|range(3)|[[1.0], [2]]»)
tf.random.uniform([$S]«|, 0, 5, tf.int32|, maxval=f($S)|, f($S), 2.0»)
tf.random.normal([$S]«|, f($S)|, stddev=f($S)|, 0.0, 1.0, tf.float64»)
keras.random.normal([$S]«|, f($S)|, stddev=f($S)|, seed=1»)
keras.random.randint([$S], 0, 5)
tf.random.categorical(f($M), $K«|, tf.int32»)
keras.random.categorical(f($M), $K)
tf.meshgrid(f(«3|2, 2»), f(4)«|, f(2)»«|, indexing='ij'»)
ops.meshgrid(f(3), f(4)«|, indexing='ij'»)
ops.diff(f($M), $P, $D)
ops.diagonal(f($M), «0|1|-1», $D, $D)
ops.trace(f($M), «0|1», $D, $D)
ops.rot90(f($M), $K«|, (-2, -1)»)
ops.quantile(f($M), «0.5|[0.1, 0.5]»«|, $A|, $D, keepdims=True»)
ops.average(f($M), «$D|None», «None|f(4)|f(3)»)
ops.append(f($M1), f($M1), $D)
ops.digitize(f($S), [0.0, 1.0])
ops.cast(f($S), «'int32'|'float16'|'bool'»)
tf.cast(«f($S)|[1, 2]|3», «tf.int32|tf.float32|'bool'»)
tf.ensure_shape(f($M), «[None, 4]|[3, None]|None|[None, None, 4]»)
ops.dot_product_attention(f(2, 3, 2, 4), f(2, 5, «2|1», 4), f(2, 5, «2|1», «4|6»))
ops.binary_crossentropy(f($M1), f(«$M1|$M»))
ops.categorical_crossentropy(f($M1), f(«$M1|$M»)«|, axis=$D|, True»)
ops.sparse_categorical_crossentropy(i(«3|2, 3|3, 1|2, 4»), f($M)«|, True»)
tf.nn.softmax_cross_entropy_with_logits(f($M1), f($M1), «|axis=»$D)
tf.nn.sparse_softmax_cross_entropy_with_logits(i(«3|2, 3|3, 1|2, 4|»), f(«$M|4»))
tf.nn.weighted_cross_entropy_with_logits(f($M1), f($M1), «2.0|f($S)»)
losses.sparse_categorical_crossentropy(i(«3|2, 3|3, 1|2, 4|2, 3, 1»), f($M)«||, axis=1|, ignore_class=-1|, True, None, 1»)
losses.SparseCategoricalCrossentropy(«|True, |True, None, |axis=1, »reduction=$R)(i(«3|2, 3|3, 1|2, 4|2, 3, 1»), f($M))
metrics.sparse_categorical_accuracy(i(«3|2, 3|3, 1|2, 3, 1»), f($M))
tf.nn.conv2d(f($I), f($K, $K, «4|4|2|3», 6), «$N|[$N, $N]|[1, $N, $N, 1]», «$U|[[0, 0], [$P, $P], [$P, 1], [0, 0]]»)
tf.nn.conv2d(f(«$I|3, 2, 6, 6, 4»), f($K, $K, 4, 6), 1, $U, dilations=«$N|[$N, $N]»)
tf.nn.conv1d(f(«$L|$I»), f($K, 4, 6), «$N|[$N]|[1, $N, 1]», $U)
tf.nn.conv3d(f($V), f($K, 2, $N, 4, 6), [1, $N, 1, $N, 1], $U)
tf.nn.convolution(«f($L), f($K, 4, 6)|f($I), f($K, 2, 4, 6)|f($V), f(2, 2, 2, 4, 6)»«|, $N|, padding=$U|, dilations=$N»)
tf.nn.depthwise_conv2d(f($I), f($K, $K, 4, $N), [1, $N1, $N1, 1], $U)
tf.nn.separable_conv2d(f($I), f($K, $K, 4, 2), f(1, 1, 8, 5), [1, $N1, $N1, 1], $U)
tf.nn.atrous_conv2d(f($I), f($N, $N, 4, 2), $N, $U)
tf.nn.conv2d_transpose(f(2, 4, 4, 3), f($K, $K, 5, 3), «[2, 8, 8, 5]|[2, 7, 7, 5]|[2, 9, 9, 5]|[2, 4, 4, 5]», $N«|, $U»)
tf.nn.depth_to_space(f($I), «2|3»)
tf.nn.space_to_depth(f($I), «2|3»)
ops.separable_conv(f($I), f($K, $K, 4, 2), f(1, 1, 8, 5), $N, $W)
tf.image.resize(f($J), «[$K, $K]|($K, $K), 'nearest'|tf.constant([3, 5])|[4, 4], preserve_aspect_ratio=True|[4, 4], 'bilinear', True»)
tf.image.random_crop(f($J), «[3, 3, 3]|[2, 3, 3, 3]|[9, 3, 3]»)
tf.image.rot90(f($J), «$K|k=-1|tf.constant(2)»)
tf.image.extract_patches(f($I), [1, $K, $K, 1], [1, $N, $N, 1], [1, $N, 1, 1], $U)
ops.image.resize(f($J), ($K, $K)«|, crop_to_aspect_ratio=True|, data_format=$F»)
ops.image.extract_patches(f($J), «$K|($N, $N)»«|, $N|, padding=$W»)
ops.image.pad_images(f($J), «1, 2, 3, 4|1, 1, target_height=12, target_width=12|1, 1, 1, target_width=12»)
ops.image.crop_images(f($J), «1, 0, 2, 1|1, 1, target_height=2, target_width=2»)
f($M)[«0|-1|:, 0|..., None|None|1:|::2|::-1|:, -2:|..., 1:9|0, 0, 0|[0, 1]|tf.constant(0)|:, tf.newaxis, :2|5|b(3)|:0»]
tf.map_fn(lambda r: «r * 2|tf.reduce_sum(r)|tf.stack([r, r])», f($M))
K.«sum|mean|max|std|var|prod|logsumexp|any»(f($M)«|, $D|, axis=$D|, $D, True»)
K.«argmax|cumsum|expand_dims|softmax|l2_normalize»(f($M)«|, $D»)
K.squeeze(f($M), $D)
K.«dot|batch_dot»(f($M), f($M))
K.batch_dot(f(2, 3, 4), f(«2, 4, 5|2, 3, 5|2, 4|2, 5, 4»), «1|2|(2, 1)|[1, 2]|-1|(2, 2)»)
K.«flatten|batch_flatten|transpose|int_shape|shape|ndim|zeros_like|square»(f($M))
K.concatenate([f($M1), f($M1)]«|, $D»)
K.stack([f($M1), f($M1)]«|, $D»)
K.«repeat|tile»(f(«3, 4|4|2, 3, 4»), «2|[2, 1]»)
K.repeat_elements(f($M), 2, $D)
K.one_hot(i($S), $K)
K.clip(f($M), 0, 1)
K.switch(b(«3|3, 4»), f(3, 4), f(3, 4))
K.bias_add(f($M), f(«4|3|3, 4|1»)«|, 'channels_first'»)
K.«categorical|binary»_crossentropy(f($M1), f($M1))
K.sparse_categorical_crossentropy(i(«3|2, 3|6|3, 1»), f($M))
K.«random_normal|random_uniform|zeros|ones»([$S])
K.«eye|arange»($K)
K.constant(«1.0|[1.0, 2.0]»«|, shape=(2,)|, 'float32', (2,)»)
K.«relu|elu|dropout|pow»(f($M), 0.5)
keras.activations.«relu|softmax|glu|gelu|linear|mish|hard_sigmoid|log_softmax»(f($M))
ops.«layer_normalization|rms_normalization»(f($M), «None|f(4)|f(1)»)
ops.«scatter_update|slice_update»(f(3, 4), «[[0, 0]], [1.0]|[0, 0], f(2, 2)»)
ops.«cumsum|sort|argsort|softmax|average»(x=f($M), axis=$D)
ops.get_item(f($M), «0|(0, 1)|slice(1)|[0, 1]|None»)
ops.«max|min|amax»(f($M), $A, $B, 0.0)
ops.«conv|depthwise_conv»(f($L), f($K, 4, 2), $N, $W)
ops.«hstack|vstack|stack|concatenate»((a($M1), f($M1)))
tf.«reduce_mean|reduce_sum»([f($M1), f($M1)]«|, $D»)
tf.«squeeze|expand_dims|reduce_max»(input=f($M), axis=«$D|[$D]|tf.constant(-1)»)
tf.concat(f($M), $D)
tf.stack(f($M), $D)
tf.«zeros|ones»(«3|tf.constant(3)|np.array([2, 3])|[tf.shape(f(5))[0], 2]|f(2, 3).shape[1:] + [4]|tf.concat([[2], tf.shape(f(3, 4))], 0)»)
tf.reshape(f(2, 3, 4), «tf.shape(f(2, 3, 4))[::-1]|[tf.shape(f(2))[0] * 3, -1]|np.array([6, 4])|tf.stack([-1, tf.size(f(2, 2))])|[tf.reduce_prod(tf.shape(f(2, 3))), 4]|[tf.cast(12 / 2, tf.int32), 4]»)
tf.split(f(6, 4), «tf.constant([2, 4])|np.array([1, 5])|tf.constant(2)|(3, 3)»)
tf.reverse(f($M), [$D])
tf.sequence_mask(«[1, 3, 2]|3|tf.constant([[1], [4]])»«|, 5»)
tf.Variable(«1.0|[1.0, 2.0]|a($S)|lambda: f($S)») * f($S)
tf.tensor_scatter_nd_update(f(3, 4), [[0]], f(1, 4))
tf.image.«central_crop|adjust_contrast|random_brightness»(f($J), 0.5)
tf.math.«reduce_variance|reduce_euclidean_norm|count_nonzero|argmin»(f($M), $D)
tf.nn.moments(f($M), «[0]|[0, 1]|-1», «None|keepdims=True|None, True»)
tf.nn.«dropout|leaky_relu»(f($M), 0.5)
tf.linalg.«inv|cholesky|logdet»(tf.eye(3, batch_shape=[$S]))
L.Dense($K«|, 'relu'|, 'glu'|, ops.glu|, use_bias=False»)(f($S))
L.Activation(«'relu'|'glu'|ops.glu|keras.activations.glu|tf.nn.relu|tf.nn.crelu»)(f($M))
L.Dense(4, activation=«tf.nn.crelu|keras.activations.glu|L.ReLU()|lambda x: x[..., :1]»)(f($M))
L.Conv2D(«4|6», $K, groups=«1|2|4», padding=$W)(f($I))
L.Conv3D(6, $K, $N, $W)(f($V))
L.Conv2DTranspose(3, $K, «2|3», $W, output_padding=«0|1|None»)(f($I))
L.DepthwiseConv2D($K, $N, $W, $N)(f($I))
L.ConvLSTM2D(3, $N, padding=$W, return_sequences=$B, return_state=$B)(f(1, 2, 5, 5, 2))
L.UpSampling2D(«$N|($N, $N)»«|, $F|, interpolation='bilinear'»)(f($I))
L.UpSampling1D($N)(f($L))
L.Flatten(«|$F»)(f($S))
L.Reshape(«(-1,)|(2, -1)|(4, 3)|(-1, 4, 1)|[12]|()»)(f($M))
L.Permute(«(2, 1)|(1,)|(3, 1, 2)»)(f(«$M|$I»))
L.RepeatVector($K)(f($M))
L.Concatenate($D)([f($M1), f(«$M1|$M»)«|, f($M1)»])
L.Dot(«$D|(1, 2)|(2, 1)»«|, True»)([f($M1), f(«$M1|$M»)])
L.Embedding(9, 5«|, mask_zero=True»)(i($S))
L.Bidirectional(L.«LSTM|GRU»(3, return_sequences=$B, return_state=$B)«|, 'sum'|, None|, backward_layer=L.LSTM(5, go_backwards=True)»)(f(2, 3, 4))
L.RNN(«L.LSTMCell(3)|[L.GRUCell(3), L.GRUCell(5)]|[L.LSTMCell(3), L.LSTMCell(5)]», $B, $B)(f(2, 3, 4))
L.TimeDistributed(«L.Dense(3)|L.Flatten()|L.Conv1D(2, 2)|L.GlobalMaxPooling1D()»)(f(«$I|$L»))
L.MultiHeadAttention(2, 3«|, 5|, output_shape=7|, output_shape=(2, 3)»)(f(2, 3, 4), f(2, 5, «4|6»)«|, f(2, 5, 7)|, return_attention_scores=True|, attention_mask=b(2, 3, 5)|, None, None, None, None, None, True»)
L.MultiHeadAttention(2, 3, attention_axes=«1|(1, 2)|2|None»)(f(2, 3, 4, 5), f(2, 3, 4, 5), return_attention_scores=$B)
L.GroupQueryAttention(3, 4, «2|1»)(f(2, 3, 4), f(2, 5, 6), return_attention_scores=$B)
L.GroupNormalization(«2|3|-1|1»«|, axis=1»)(f($I))
L.PReLU(«|shared_axes=[1]|shared_axes=[1, 2]»)(f($M))
L.EinsumDense(«'ab,bc->ac', 5|'abc,cd->abd', (None, 5)|'...x,xy->...y', 5|'abc,cde->abde', (3, 2, 5)»)(f($M))
L.CategoryEncoding(5, «'one_hot'|'multi_hot'|'count'»)(i(«4|3, 1|3, 4|2, 3, 1»))
L.IntegerLookup(vocabulary=[1, 2, 3], output_mode=«'int'|'one_hot'|'multi_hot'|'count'»«|, num_oov_indices=2|, mask_token=9|, max_tokens=8, pad_to_max_tokens=True»)(i(«4|3, 1|3, 4»))
L.Discretization([0.0, 1.0], output_mode=«'int'|'one_hot'|'multi_hot'»)(f(«4|3, 1|3, 4»))
L.Hashing(5, output_mode=«'int'|'one_hot'|'multi_hot'»)(i(«4|3, 1|3, 4»))
L.Lambda(«lambda x: x[:, 0]|lambda x, k=1: x * k|tf.reduce_sum|lambda x: [x, x]»«|, output_shape=(9,)»)(f($M))
L.Softmax()(f($M1), «mask=|»b(«$M1|$S»))
keras.utils.to_categorical(np.zeros([$S]), «$K|num_classes=$K»)
keras.utils.pad_sequences(np.zeros([$M]), $K)
keras.utils.normalize(a($S))
first(rows(7, 3).batch($K«|, True|, drop_remainder=$B»)«|.batch(2)|.unbatch()|.skip(1)|.skip(6)|.shard(2, 1)|.repeat(2)|.take(1)|.rebatch(2)|.unbatch().batch(9)»)
first(rows(7, 3).«skip(5)|take(2)|repeat(2)|shard(3, 0)|concatenate(rows(2, 3))|filter(lambda x: True)|enumerate()|take(-1)|shuffle(3)».batch(«4|9»))
first(rows(7, 3).«padded_batch(2)|padded_batch(2, [5])|window(2).flat_map(lambda w: w.batch(2))|map(lambda x: (x, x[0]))|map(lambda x: [1.0, 2.0])|map(lambda x: 1.0).batch(2)|map(lambda x: a(2))»)
len(rows(7, 3).«batch($K)|batch($K, True)|take($K)|skip($K)|repeat($N)|take(-1)|skip(-1)|shard(2, 1)|concatenate(rows(2, 3))»)
first(«D.range(7)|D.range(2, 9, 3)|D.zip(rows(5), rows(3, 2))|D.zip((rows(5), rows(3, 2)))|D.from_tensors(f(3))|D.from_tensor_slices([[1, 2], [3, 4]])|D.from_tensor_slices((a(5, 2), [1, 2, 3, 4, 5]))».batch(4))
""",
}
# One of each kind of disagreement that `differential.py` has found.
FOUND = """
L.Dense(4, activation=lambda x: x[..., :1])(f(2, 3, 4))
L.RNN([L.GRUCell(3), L.LSTMCell(5)], True, True)(f(2, 3, 4))
L.RandomCrop(1, 3)(f(6, 6, 1), training=False)
first(rows(7, 3).map(lambda x: [1.0, 2.0]))
losses.MeanSquaredError(reduction='none')(f(3, 4), f(3, 4), sample_weight=f(3, 1))
ops.argmax(f(4), None)
ops.inner(f(2, 3, 4), f())
ops.linspace(f(3), f(3), 4, axis=-1)
tf.convert_to_tensor(range(3))
tf.linalg.diag(f())
tf.concat(f(3, 4), 2)
tf.repeat(f(), 3, axis=-1)
ops.repeat(f(), 2, -1)
ops.diff(f(4, 4), 0, 2)
ops.rms_normalization(f(3, 1), f(4))
tf.stack(f(3, 4), 1)
losses.hinge(f(2, 3, 1), f(3, 1))
ops.dot_product_attention(f(2, 3, 2, 4), f(2, 5, 2, 4), f(2, 5, 2, 6))
tf.image.extract_patches(f(2, 6, 6, 4), [1, 1, 2, 1], [1, 3, 1, 1], [1, 3, 1, 1], 'VALID')
tf.meshgrid(f(2, 2), f(4))
tf.nn.batch_normalization(f(2, 1, 4), f(4, 4), f(1), None, None, 0.1)
tf.nn.conv1d(f(2, 4, 8, 4), f(3, 4, 6), [2], 'VALID')
tf.nn.embedding_lookup([f(5, 4), f(5, 4)], i(3, 4))
tf.nn.softmax_cross_entropy_with_logits(f(3, 2), f(3, 2), axis=0)
tf.nn.weighted_cross_entropy_with_logits(f(3, 1), f(3, 1), f(3, 4))
tf.random.normal([1], f(2, 3, 4, 4))
""".strip().splitlines()


def calls(seed=""):
    templates = [(n, t.replace("{}", w)) for n, t, words in FAMILIES for w in words.split()]
    templates += [(n, each) for n, text in SINGLE.items() for each in text.strip().splitlines()]
    drawn = (
        _drawn(template, random.Random(f"{seed}{template}{at}"), CHOICES)
        for count, template in templates
        for at in range(count)
    )
    return list(dict.fromkeys([*drawn, *FOUND]))
