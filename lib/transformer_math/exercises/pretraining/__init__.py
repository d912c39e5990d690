"""Chapter 13's exercises, in order."""

from ..kinds import Choice
from . import code, numbers

CHAPTER = 13
EXERCISES = (
    numbers.in_bits,
    code.BITS_PER_BYTE,
    code.MERGE,
    code.BATCH,
    numbers.passes,
    Choice("pretraining.too-good", answer="unshifted"),
    numbers.one_step,
    code.NEWTON_SCHULZ,
    numbers.hours,
    numbers.more_budget,
    code.BEST_SPLIT,
    numbers.stuck_sum,
    numbers.two_machines,
)
