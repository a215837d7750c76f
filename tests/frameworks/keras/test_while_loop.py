"""`tf.while_loop`, of which one round is followed."""

LOOP = """
import tensorflow as tf
step = lambda i, y: (i + 1, {})
i, y = tf.while_loop(lambda i, y: i < 5, step, [{}, tf.zeros([2, 8])])
"""


def test_the_body_is_checked(check):
    (finding,) = check(LOOP.format("tf.matmul(y, tf.zeros([7, 8]))", "tf.constant(0)"))
    assert "expects 7 features, but gets 8" in finding["message"]


def test_a_body_that_never_runs_is_not(check):
    assert check(LOOP.format("tf.matmul(y, tf.zeros([7, 8]))", 5)) == []


def test_steady_shapes_are_kept(check):
    (finding,) = check(LOOP.format("y * 2", 0) + "y + tf.zeros([3, 8])")
    assert "2 against 3" in finding["message"]


def test_shapes_that_grow_are_not_known(check):
    assert check(LOOP.format("tf.concat([y, y], 0)", 0) + "y + tf.zeros([64, 8])") == []
