"""About how long an exercise takes. These are estimates, and no reader has been timed."""

from .kinds import Claim, Code, Exercise

BY_LEVEL = {"check": 2, "compute": 3.5, "hard": 6}


def minutes(exercise: Exercise) -> float:
    if isinstance(exercise, Claim):
        return 2
    return BY_LEVEL[exercise.words["level"]] * (2 if isinstance(exercise, Code) else 1)
