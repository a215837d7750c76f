import keras
import tensorflow as tf
from keras import layers


def stack():
    return keras.Sequential(
        [
            keras.Input((33, 33, 3)),
            layers.Conv2D(8, 3, strides=2, padding="same"),
            layers.MaxPooling2D(),
            layers.Conv2D(8, 4, padding="same", name="even"),
            layers.Conv2D(8, 3, strides=2),
            layers.Reshape((7, 7)),
        ]
    )


def branches():
    image = keras.Input((35, 35, 3))
    pool = layers.MaxPooling2D()
    half = pool(image)
    quarter = pool(half)
    added = layers.Add()([half, quarter])
    joined = layers.Concatenate(name="skip")([image, half])
    return keras.Model(image, [added, joined])


def functions():
    image = keras.Input((16, 16, 3))
    half = layers.AveragePooling2D()(image)
    joined = keras.ops.concatenate([image, half], -1)
    return keras.Model(image, [joined, image + half, half + image])


class Block(layers.Layer):
    def __init__(self):
        super().__init__()
        self.conv = layers.Conv2D(4, 3, strides=2)

    def call(self, x):
        return tf.concat([x, self.conv(x)], -1)


def nested():
    image = keras.Input((16, 16, 3))
    return keras.Model(image, [Block()(image), Block()(image)])


models = [stack(), branches(), functions(), nested()]
