"""Chapter 2's number exercises."""

from collections.abc import Sequence
from fractions import Fraction
from math import exp, isqrt
from typing import Any

from ... import probability as library
from ...ngrams import NGram
from ..fresh import Pick, Worked, computed

_FIRST, _SECOND = ("the", "a"), ("cat", "dog", "car")
_SENTENCES = [f"{x} {y} {z}." for x in ("The", "A") for y in ("cat", "dog") for z in ("sat", "ran")]


class _Cell:
    """A table of 100 phrases, with one cell chosen. Each attribute is a count."""

    def __init__(
        self, pick: Pick, book: Sequence[int], sizes: Sequence[int], x: int, y: int
    ) -> None:
        counts = pick.each(book[:5], sizes)
        counts.append(100 - sum(counts))
        pick.require(min(sizes) <= counts[5] <= max(sizes))
        self.table = [counts[:3], counts[3:]]
        self.x, self.y = pick(x, range(2)), pick(y, range(3))
        self.both, self.other = self.table[self.x][self.y], self.table[1 - self.x][self.y]
        self.row, self.column = sum(self.table[self.x]), self.both + self.other

    def fields(self) -> dict[str, Any]:
        """What the words say of it, as probabilities."""
        the, a = ([count / 100 for count in row] for row in self.table)
        return {
            "the": the,
            "a": a,
            "x": _FIRST[self.x],
            "other_x": _FIRST[1 - self.x],
            "y": _SECOND[self.y],
            "both": self.both / 100,
            "other": self.other / 100,
            "row": self.row / 100,
            "column": self.column / 100,
        }


@computed("probability.either", decimals=2)
def either(pick: Pick) -> Worked:
    cell = _Cell(pick, (30, 20, 10, 12, 8, 20), range(4, 32, 2), x=1, y=2)
    row, column, both = cell.row / 100, cell.column / 100, cell.both / 100
    return Worked(
        answer=row + column - both,
        mistakes={
            "counted-twice": row + column,
            "both": both,
            "multiplied": row * column,
            "only-one": row + column - 2 * both,
            "independent": row + column - row * column,
        },
        terms=" + ".join(f"{count / 100:.2f}" for count in [*cell.table[cell.x], cell.other]),
        **cell.fields(),
    )


@computed("probability.which-denominator", decimals=3)
def which_denominator(pick: Pick) -> Worked:
    sizes = (4, 5, 8, 10, 12, 15, 16, 20, 24, 25, 30, 35)
    cell = _Cell(pick, (20, 15, 35, 5, 20, 5), sizes, x=1, y=1)
    # Most phrases are ruled out, and the less likely first word becomes the likelier.
    pick.require(cell.column < 50, cell.row < 50, cell.both > cell.other)
    return Worked(
        answer=cell.both / cell.column,
        mistakes={
            "swapped": cell.both / cell.row,
            "joint": cell.both / 100,
            "marginal": cell.row / 100,
            "other-row": cell.other / cell.column,
            "odds": cell.both / cell.other,
        },
        **cell.fields(),
    )


@computed("probability.if-independent", decimals=3)
def if_independent(pick: Pick) -> Worked:
    cell = _Cell(pick, (20, 15, 35, 5, 20, 5), range(5, 40, 5), x=0, y=1)
    pick.require(cell.row != 50, cell.row * cell.column % 10 == 0)
    row, column = cell.row / 100, cell.column / 100
    return Worked(
        answer=row * column,
        mistakes={
            "as-it-is": cell.both / 100,
            "added": row + column,
            "equal-cells": 1 / 6,
            "conditional": column,
        },
        **cell.fields(),
    )


@computed("probability.spam", decimals=3)
def spam(pick: Pick) -> Worked:
    prior = pick(2, (1, 2, 3, 4, 5, 8, 10)) / 100
    in_spam, in_rest = pick(90, range(50, 100, 10)) / 100, pick(5, (2, 3, 4, 5, 6, 8, 10)) / 100
    guilty, honest = prior * in_spam, (1 - prior) * in_rest
    pick.require(guilty < 0.9 * honest)  # "The message is still probably honest."
    answer = float(library.bayes([prior, 1 - prior], [in_spam, in_rest])[0])
    return Worked(
        answer,
        mistakes={
            "swapped": in_spam,
            "no-prior": in_spam / (in_spam + in_rest),
            "not-normalised": guilty,
            "prior": prior,
            "one-prior": guilty / (guilty + in_rest),
            "odds": guilty / honest,
        },
        prior=prior,
        rest=1 - prior,
        in_spam=in_spam,
        in_rest=in_rest,
        guilty=guilty,
        honest=honest,
        evidence=guilty + honest,
        times=answer / prior,
    )


@computed("probability.path", decimals=3)
def path(pick: Pick) -> Worked:
    a, dog = pick(30, range(20, 80, 10)), pick(35, range(25, 70, 5))
    both, last = pick(20, (10, 12, 16, 20, 24, 30, 40)), pick(75, (25, 40, 50, 60, 75, 80, 90))
    share = Fraction(both, a)
    pick.require(both < min(a, dog), a + dog - both < 100, share.denominator <= 10)
    pick.require(a + 100 * share + last > 100)  # "You added the factors, and got more than 1."
    p_a, p_dog, joint, factor = a / 100, dog / 100, both / 100, last / 100
    return Worked(
        answer=joint * factor,
        mistakes={
            "marginal": p_a * p_dog * factor,
            "joint-as-factor": p_a * joint * factor,
            "added": p_a + both / a + factor,
            "last-factor": factor,
            "no-first": both / a * factor,
        },
        a=p_a,
        dog=p_dog,
        both=joint,
        last=factor,
        top=share.numerator,
        bottom=share.denominator,
    )


@computed("probability.bigram", decimals=3)
def bigram(pick: Pick) -> Worked:
    book = ["The cat sat.", "The dog sat.", "The cat ran.", "A dog ran."]
    sentences = pick(4, range(4, 9))
    unscored = [sentence for sentence in _SENTENCES if sentence != "The dog ran."]
    text = " ".join(pick.each((book * 2)[:sentences], unscored))
    the, the_dog, dog, dog_ran = map(text.count, ["The", "The dog", "dog", "dog ran"])
    # Every pair occurs, no word is certain, and two words follow "the" unequally often.
    pick.require(0 < the_dog < the < sentences, 0 < dog_ran < dog, 2 * the_dog != the)
    first, second, third = the / sentences, the_dog / the, dog_ran / dog
    return Worked(
        answer=float(NGram(text).factors("the dog ran").prod()),
        mistakes={
            "never-seen": 0,
            "no-first": second * third,
            "different-words": first / 2 * third,
            "no-last": first * second,
        },
        text=text,
        sentences=sentences,
        the=the,
        the_dog=the_dog,
        dog=dog,
        dog_ran=dog_ran,
    )


def _first_share(*logits: float) -> float:
    """What softmax gives to the first of these."""
    return float(library.softmax(logits)[0])


@computed("probability.warm", decimals=3)
def warm(pick: Pick) -> Worked:
    temperature, top = pick(2, (2, 3, 4)), pick(2, (0.5, 1, 1.5, 2, 2.5))
    others = pick.each((1, -1), (-3, -2, -1.5, -1, -0.5, 0.5, 1, 1.5, 2))
    scaled = [top, *sorted([0, *others], reverse=True)]
    logits = [temperature * score for score in scaled]
    pick.require(top > max(others), len(set(scaled)) == 4, all(s % 1 == 0 for s in logits))
    answer, powers = _first_share(*scaled), [round(exp(score), 3) for score in scaled]
    pick.require(round(powers[0] / sum(powers), 3) == round(answer, 3))
    return Worked(
        answer,
        mistakes={
            "no-temperature": _first_share(*logits),
            "multiplied": _first_share(*[temperature * score for score in logits]),
            "divided-after": _first_share(*logits) / temperature,
            "zero-dropped": _first_share(top, *others),
            "no-division": exp(top),
        },
        closed_form=f"e^{top}/({'+'.join(f'e^{score}' for score in scaled)})",
        logits=logits,
        temperature=temperature,
        scaled=scaled,
        powers=powers,
        top=powers[0],
        total=sum(powers),
    )


@computed("probability.spread-of-a-sum", decimals=0)
def spread_of_a_sum(pick: Pick) -> Worked:
    tosses, stake = pick(5, (3, 4, 5, 6, 7, 8, 9, 10, 12, 20)) ** 2, pick(2, range(2, 11))
    return Worked(
        answer=isqrt(tosses * stake**2),
        mistakes={
            "deviations-added": tosses * stake,
            "variance": tosses * stake**2,
            "one-term": stake,
            "unit-steps": isqrt(tosses),
            "mean": 0,
        },
        tosses=tosses,
        stake=stake,
        square=stake**2,
        variance=tosses * stake**2,
        most=tosses * stake,
    )
