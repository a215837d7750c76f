"""What an operator is, whatever its inputs. Declared with its shape rule, and read from a step."""

from enum import Flag, auto


class Trait(Flag):
    NONE = 0
    READS_SHAPE = auto()  # its result depends on its input's shape, and not on its values
    DENSE = auto()  # a dense layer or a matrix product
    LOSS = auto()  # holds a prediction against a target
    RESHAPES = auto()  # splits or merges axes to sizes that it is given
    ADDS_AXIS = auto()  # may do no more than insert an axis of 1
    EXPANDS = auto()  # broadcasts its first input to a shape
    REARRANGES = auto()  # moves or repeats the values of its first input, and keeps them all
    SPLITS = auto()  # cuts its first input into a fixed number of parts
    CONVERTS = auto()  # changes at most how values are stored: a cast, a quantisation
    ARITHMETIC = auto()  # cell by cell, and large values give large ones
    NEVER_NEGATIVE = auto()
    KEEPS_SIGN = auto()
    COMPOSITE = auto()  # one layer here and several in other formats: attention, a recurrence
