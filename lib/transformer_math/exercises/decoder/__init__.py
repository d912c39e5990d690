"""Chapter 11's exercises, in order."""

from ..kinds import Choice
from . import code, numbers

CHAPTER = 11
EXERCISES = (
    numbers.rms_by_hand,
    code.RMS_NORM,
    numbers.hidden_width,
    code.SWIGLU,
    Choice("decoder.which-columns", answer="each-head"),
    numbers.unseen_dials,
    numbers.whose_keys,
    code.GROUPED_ATTEND,
    numbers.largest_score,
    numbers.count_a_model,
    code.BLOCK,
    Choice("decoder.when-to-stop", answer="writes-on"),
    numbers.operations,
)
