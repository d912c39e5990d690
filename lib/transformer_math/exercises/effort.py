"""About how long an exercise takes. These are estimates, and no reader has been timed."""

from .kinds import Choice, Claim, Code, Exercise, Number

BY_LEVEL = {"check": 2, "compute": 3.5, "hard": 6}
#: In seconds, for a question that was met before. Code is then asked as its find-the-slip.
AGAIN = {
    Number: {"check": 50, "compute": 95, "hard": 150},
    Choice: {"check": 35, "compute": 55, "hard": 80},
    Code: {"check": 50, "compute": 70, "hard": 90},
}


def minutes(exercise: Exercise) -> float:
    if isinstance(exercise, Claim):
        return 2
    return BY_LEVEL[exercise.words["level"]] * (2 if isinstance(exercise, Code) else 1)


def seconds_again(exercise: Exercise) -> int:
    """In a review or a test."""
    return 30 if isinstance(exercise, Claim) else AGAIN[type(exercise)][exercise.words["level"]]
