"""Chapter 8's number exercises."""

from collections import Counter
from math import log

from ..fresh import Pick, Worked, computed

_ANIMALS = ("bear", "cat", "deer", "dog", "duck", "horse", "pig", "tiger")
_VERBS = ("ate", "came", "ran", "sang", "sat", "slept")


@computed("translator.first-loss", decimals=1)
def first_loss(pick: Pick) -> Worked:
    tokens = 100 * pick(15, (1, 2, 3, 5, 7, 10, 15, 20, 30, 40, 80, 100, 160, 320, 370, 500))
    length = pick(8, (5, 6, 8, 10, 12, 15, 20))
    return Worked(
        answer=log(tokens),
        mistakes={
            "base-ten": log(tokens, 10),
            "bits": log(tokens, 2),
            "perplexity": tokens,
            "summed": length * log(tokens),
            "sign": -log(tokens),
        },
        closed_form=f"ln {tokens}",
        tokens=tokens,
        length=length,
    )


@computed("translator.f-score", decimals=3)
def f_score(pick: Pick) -> Worked:
    right = [pick("a", ("a", "the")), pick("bear", _ANIMALS), pick("ran", _VERBS)]
    guess = [pick("a", ("a", "the")), pick("cat", _ANIMALS)]
    wanted, written = "".join(right), "".join(guess)
    shared = list((Counter(written) & Counter(wanted)).elements())
    pick.require(2 <= len(shared) < len(written) < len(wanted))
    precision, recall = len(shared) / len(written), len(shared) / len(wanted)
    return Worked(
        answer=5 * precision * recall / (4 * precision + recall),
        mistakes={
            "swapped": 5 * precision * recall / (4 * recall + precision),
            "even": 2 * precision * recall / (precision + recall),
            "mean": (precision + recall) / 2,
            "recall": recall,
            "precision": precision,
        },
        right=" ".join(right),
        guess=" ".join(guess),
        letters=list(written),
        shared=shared,
        matches=len(shared),
        written=len(written),
        wanted=len(wanted),
    )
