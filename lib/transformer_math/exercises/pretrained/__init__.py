"""Chapter 9's exercises, in order."""

from ..kinds import Choice
from . import code, numbers

CHAPTER = 9
EXERCISES = (
    Choice("pretrained.which-block", answer="masked-encoder"),
    code.GPT_BLOCK,
    numbers.twelve_blocks,
    code.SENTENCE_SCORE,
    numbers.cut_by_hand,
    code.TOP_P,
    Choice("pretrained.too-long", answer="no-row"),
    numbers.by_luck,
    Choice("pretrained.best-of-many", answer="fresh"),
    code.LENS,
)
