"""Asking a number exercise again, with fresh numbers from a seed.

A recipe picks the question's numbers, and works out the answer and each mistake from them. Seed 0
gives the book's own. The other seeds are in readers' records and in handed-in work, so what they
give must not depend on the version of Python or of NumPy, and must not change once released.
"""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import combinations
from math import ceil, floor, isfinite
from typing import Any, TypeVar

from .kinds import Exercise, Number

Choice = TypeVar("Choice")

#: The seeds that give fresh numbers.
SEEDS = range(1, 101)
#: How often a seed may draw before its recipe is blamed.
DRAWS = 2000


class Unsuitable(Exception):
    """These numbers would make a poor question, so others are drawn."""


class Pick:
    """`pick(7, range(2, 20))` is 7 in the book, and otherwise one of those choices."""

    def __init__(self, key: str | None) -> None:
        self._key, self._count = key, 0

    def __call__(self, book: Choice, choices: Sequence[Choice]) -> Choice:
        if self._key is None:
            return book
        self._count += 1
        digest = hashlib.sha256(f"{self._key} {self._count}".encode()).digest()
        return choices[int.from_bytes(digest[:8]) % len(choices)]

    def each(self, book: Sequence[Choice], choices: Sequence[Choice]) -> list[Choice]:
        """A pick for each entry of `book`."""
        return [self(entry, choices) for entry in book]

    def require(self, *conditions: object) -> None:
        """What the exercise's words take for granted. It has to hold in the book too."""
        if not all(conditions):
            raise Unsuitable


class Worked:
    """What a recipe returns. The `fields` fill the exercise's words, as does `answer`."""

    def __init__(
        self, answer: float, mistakes: Mapping[str, float], closed_form: str = "", **fields: Any
    ) -> None:
        self.parts: dict[str, Any] = {
            "answer": answer,
            "mistakes": mistakes,
            "closed_form": closed_form,
            "fields": fields | {"answer": answer},
        }


def computed(id: str, decimals: int) -> Callable[[Callable[[Pick], Worked]], Number]:
    """Make a recipe into an exercise, with the book's numbers."""
    return lambda recipe: Number(id, decimals=decimals, recipe=recipe, **recipe(Pick(None)).parts)


def is_fresh(exercise: Exercise) -> bool:
    """Can it be asked with other numbers?"""
    return isinstance(exercise, Number) and exercise.recipe is not None


@lru_cache(maxsize=20_000, typed=True)
def asked(exercise: Number, seed: int) -> Number:
    """The exercise with this seed's numbers, which are never the book's unless the seed is 0."""
    if type(seed) is not int or (seed and seed not in SEEDS):
        raise ValueError(f"seed must be a whole number from 0 to {SEEDS[-1]}, not {seed!r}")
    if seed == 0:
        return exercise
    if exercise.recipe is None:
        raise ValueError(f"{exercise.id!r} has no numbers to change, so its seed must be 0")
    for draw in range(DRAWS):
        try:
            worked = exercise.recipe(Pick(f"{exercise.id} {seed} {draw}"))
        except (Unsuitable, ZeroDivisionError):
            continue
        again = replace(exercise, **worked.parts)
        if not _is_fair(again) or _has_stray_zero(again, exercise):
            continue
        if _apart(again.answer, exercise.answer, exercise.decimals):
            return again
    raise RuntimeError(f"{exercise.id!r} found no fair numbers for the seed {seed}")


def _is_fair(number: Number) -> bool:
    """Whatever is typed means one thing, and a rounded answer keeps two digits."""
    values = [number.answer, *number.mistakes.values()]
    if not all(map(isfinite, values)):
        return False
    last_places = abs(number.answer) * 10**number.decimals
    has_digits = last_places >= 10 or abs(last_places - round(last_places)) < 1e-9
    return has_digits and all(_apart(a, b, number.decimals) for a, b in combinations(values, 2))


def _has_stray_zero(again: Number, book: Number) -> bool:
    """Would a guess of 0 be right, or be taken for a mistake that is not 0 in the book?"""
    others = [value for name, value in again.mistakes.items() if book.mistakes[name]]
    return any(abs(value) * 10**book.decimals < 0.5 + 1e-6 for value in [again.answer, *others])


def _apart(a: float, b: float, decimals: int) -> bool:
    """They differ by a last place or more, and no rounding of one is a rounding of the other."""
    low, high = sorted((a * 10**decimals, b * 10**decimals))
    return high - low > 1 - 1e-9 and floor(low + 0.5 + 1e-6) < ceil(high - 0.5 - 1e-6)
