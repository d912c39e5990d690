"""Chapter 12's exercises, in order."""

from . import code, numbers

CHAPTER = 12
EXERCISES = (
    numbers.steepest,
    numbers.addition_table,
    numbers.one_stretch,
    numbers.left_out,
    code.APPROXIMATE,
    numbers.blind_directions,
    code.PRINCIPAL_AXES,
    code.SEARCH,
    numbers.signs_differ,
    numbers.adapter_size,
    code.LORA,
    code.LORA_PULLBACK,
)
