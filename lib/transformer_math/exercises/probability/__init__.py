"""Chapter 2's exercises, in order."""

from . import code, numbers

CHAPTER = 2
EXERCISES = (
    numbers.either,
    numbers.which_denominator,
    code.CONDITIONALS,
    numbers.if_independent,
    numbers.spam,
    code.BAYES,
    numbers.path,
    numbers.bigram,
    numbers.warm,
    code.LOG_SOFTMAX,
    code.CROSS_ENTROPY,
    numbers.spread_of_a_sum,
)
