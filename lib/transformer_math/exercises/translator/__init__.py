"""Chapter 8's exercises, in order."""

from ..kinds import Choice
from . import code, numbers

CHAPTER = 8
EXERCISES = (
    Choice("translator.who-did-it", answer="bear-sees-cat"),
    code.BLOCK_PARTS,
    Choice("translator.leak", answer="by-group"),
    numbers.first_loss,
    code.PADDED_LOSS,
    numbers.f_score,
    code.BEAM_STEP,
    Choice("translator.needs-order", answer="two-numbers"),
    Choice("translator.diagnose", answer="no-mask"),
)
