"""Chapter 4's exercises, in order."""

from ..kinds import Choice
from . import code, numbers

CHAPTER = 4
EXERCISES = (
    Choice("positional.what-the-mean-sees", answer="one-word-repeated"),
    numbers.normalised,
    code.BINARY,
    numbers.binary_jump,
    numbers.both_dials_home,
    numbers.one_entry,
    code.SINUSOIDAL,
    code.ADD_POSITIONS,
    Choice("positional.two-shifts", answer="back-two"),
    code.SHIFT_MATRIX,
    numbers.far_dot_product,
    numbers.step_from_dot_product,
)
