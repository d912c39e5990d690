"""Chapter 5's exercises. Those that ask for code are in `code`."""

from ..kinds import Choice
from . import code, numbers

CHAPTER = 5
EXERCISES = (
    numbers.mix,
    numbers.lead,
    Choice("attention.score-shape", answer="tokens-by-tokens"),
    numbers.spread,
    code.SOFTMAX,
    numbers.masked_weight,
    code.CAUSAL_MASK,
    code.ATTEND,
    numbers.window_layers,
    code.SPLIT_HEADS,
    numbers.head_scale,
    numbers.count_scores,
)
