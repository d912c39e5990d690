"""Chapter 15's exercises, in order."""

from . import code, numbers

CHAPTER = 15
EXERCISES = (
    numbers.ceiling,
    numbers.round_trip,
    numbers.file_size,
    code.QUANTISE,
    numbers.accepted,
    code.SPECULATIVE_STEP,
    numbers.a_pass_yields,
    code.ROUTE,
    numbers.active,
    code.BALANCING_LOSS,
)
