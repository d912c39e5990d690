"""What the book says of each named mistake."""

from functools import cache

from ..exercises.kinds import Claim
from ..exercises.registry import EXERCISES
from ..words import language


def explanations(id: str) -> dict[str, str]:
    """What each of an exercise's mistakes is. A claim's is the claim itself."""
    return _explanations(id, language())


@cache
def _explanations(id: str, _language: str) -> dict[str, str]:
    exercise = EXERCISES[id]
    if isinstance(exercise, Claim):
        return {"doubted" if exercise.holds else "believed": exercise.words["claim"]}
    return exercise.explanations
