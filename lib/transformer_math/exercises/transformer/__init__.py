"""Chapter 6's exercises, in order."""

from ..kinds import Choice
from . import code, numbers

CHAPTER = 6
EXERCISES = (
    numbers.bend,
    code.FEED_FORWARD,
    numbers.normalise,
    code.LAYER_NORM,
    code.TEACHER_FORCING,
    Choice("transformer.cross-shape", answer="target-by-source"),
    code.CROSS_ATTEND,
    code.DECODER_BLOCK,
    numbers.wrong_word,
    numbers.count_block,
    numbers.break_even,
)
