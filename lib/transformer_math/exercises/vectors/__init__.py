"""Chapter 1's exercises, in order."""

from ..kinds import Choice
from . import code, numbers

CHAPTER = 1
EXERCISES = (
    Choice("vectors.which-space", answer="line"),
    numbers.cosine_by_hand,
    code.COSINE,
    numbers.combination,
    numbers.row_times_matrix,
    numbers.coordinate_by_hand,
    code.COORDINATES,
    Choice("vectors.broadcast-shape", answer="table"),
    code.MEAN_POOL,
    Choice("vectors.einsum", answer="all-pairs"),
    code.NORMALISE,
)
