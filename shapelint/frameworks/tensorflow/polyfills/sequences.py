"""The losses over sequences, and the plain decoder, of `tf.contrib`."""

from typing import Any

from ...intrinsics import native, tf
from .cells import static_rnn


def _weighted(logits: Any, targets: Any, weights: Any) -> Any:
    losses = native.labelled(
        "sequence_loss", "compare", "indices", tf.reshape(targets, [-1]), logits
    )
    return losses * weights


def sequence_loss(logits: Any, targets: Any, weights: Any, *args: Any, **kwargs: Any) -> Any:
    if args or kwargs or not native.has_rank(logits):
        return native.unknown("this form of sequence_loss is not modelled")
    rows = tf.reshape(logits, [-1, native.sizes(logits)[-1]])
    return tf.reduce_mean(_weighted(rows, targets, tf.reshape(weights, [-1])))


def sequence_loss_by_example(logits: Any, targets: Any, weights: Any, *args: Any, **kw: Any) -> Any:
    if len(args) > 1 or kw.get("softmax_loss_function") is not None:
        return native.unknown("this form of sequence_loss is not modelled")
    return _weighted(logits[0], targets[0], weights[0])


def rnn_decoder(
    decoder_inputs: Any, initial_state: Any, cell: Any, loop_function: Any = None, scope: Any = None
) -> Any:
    return static_rnn(cell, decoder_inputs, initial_state, scope=scope or "rnn_decoder")
