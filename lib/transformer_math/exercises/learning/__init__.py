"""Chapter 7's exercises, in order."""

from ..kinds import Choice
from . import code, numbers

CHAPTER = 7
EXERCISES = (
    numbers.extra_loss,
    numbers.pull_back,
    numbers.two_routes,
    code.LINEAR_PULLBACK,
    code.SOFTMAX_PULLBACK,
    code.NORM_PULLBACK,
    code.ATTENTION_PULLBACK,
    numbers.natural_step,
    code.ADAM_STEP,
    numbers.after_the_peak,
    Choice("learning.stalled", answer="floor"),
)
