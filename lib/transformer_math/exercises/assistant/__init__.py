"""Chapter 14's exercises, in order."""

from ..kinds import Choice
from . import code, numbers

CHAPTER = 14
EXERCISES = (
    numbers.counted,
    code.ANSWER_LOSS,
    numbers.odds,
    numbers.tilted,
    numbers.one_pair,
    code.DPO_LOSS,
    numbers.one_draw,
    code.POLICY_GRADIENT,
    numbers.one_of_nine,
    code.ADVANTAGES,
    Choice("assistant.clipped", answer="bad-fallen"),
    numbers.how_many,
    code.PASS_AT_K,
)
