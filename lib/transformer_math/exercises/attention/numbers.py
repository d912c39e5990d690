"""Chapter 5's number exercises."""

from math import ceil, exp, inf, log, sqrt
from typing import Any

from ...probability import softmax
from ..fresh import Pick, Worked, computed


def _first_weight(*scores: float) -> float:
    return float(softmax(scores)[0])


@computed("attention.mix", decimals=1)
def mix(pick: Pick) -> Worked:
    firsts, seconds = pick.each([4, 0, -1], range(-4, 7)), pick.each([1, 2, 0], range(-2, 4))
    tenths = pick.each([5, 3], range(1, 8))
    weights = [each / 10 for each in (*tenths, 10 - sum(tenths))]
    answer = sum(weight * entry for weight, entry in zip(weights, firsts, strict=True))
    mean, winner = sum(firsts) / 3, firsts[weights.index(max(weights))]
    pick.require(min(weights) > 0, len(set(weights)) == 3, len(set(firsts)) == 3)
    pick.require((answer - mean) * (winner - mean) > 0)  # "The answer should lean its way."
    lists: dict[str, list[Any]] = {"a": weights, "x": firsts, "y": seconds}
    entries: dict[str, Any] = {f"{name}{j}": lists[name][j] for name in lists for j in range(3)}
    return Worked(
        answer,
        mistakes={
            "plain-mean": mean,
            "winner-takes-all": winner,
            "divided-again": answer / 3,
            "sum": sum(firsts),
        },
        top=max(weights),
        **entries,
    )


@computed("attention.lead", decimals=2)
def lead(pick: Pick) -> Worked:
    rivals = pick(8, (*range(3, 13), 15, 20, 30, 50))
    percent = pick(90, (60, 75, 80, 90, 95, 96, 98, 99))
    odds = percent / (100 - percent)
    return Worked(
        answer=log(odds * rivals),
        mistakes={
            "no-log": odds * rivals,
            "one-rival": log(odds),
            "share-as-ratio": log(percent / 100 * rivals),
            "nine": log(odds * (rivals + 1)),
        },
        closed_form=f"ln {odds * rivals:g}",
        rivals=rivals,
        percent=percent,
        rest=100 - percent,
        odds=odds,
        power=odds * rivals,
    )


@computed("attention.spread", decimals=0)
def spread(pick: Pick) -> Worked:
    root, variance = pick(16, (4, 5, 6, 7, 8, 9, 10, 12, 16, 20, 32)), pick(4, (2, 3, 4, 5, 6, 9))
    width = root**2
    return Worked(
        answer=root * variance,
        mistakes={
            "variance": width * variance**2,
            "mean": 0,
            "unit-entries": root,
            "one-factor": sqrt(width * variance),
            "added": width * variance,
        },
        width=width,
        root=root,
        variance=variance,
        term=variance**2,
        total=width * variance**2,
    )


@computed("attention.masked-weight", decimals=3)
def masked_weight(pick: Pick) -> Worked:
    first = pick(1, (-3, -2.5, -2, -1.5, -1, -0.5, 0.4, 0.5, 0.8, 1, 1.2, 1.5, 2, 2.5, 3))
    hidden = pick(2, (-2, -1, 0.5, 1, 1.5, 2, 3, 4, 5))
    answer, power = _first_weight(first, 0, -inf), round(exp(first), 3)
    pick.require(round(power / (power + 1), 3) == round(answer, 3))  # The solution's division.
    return Worked(
        answer,
        mistakes={
            "zero-score": _first_weight(first, 0, 0),
            "not-shared-out": _first_weight(first, 0, hidden),
            "zero-dropped": 1,
            "equal-shares": 0.5,
        },
        closed_form=f"1/(1+e^{-first})",
        first=first,
        hidden=hidden,
        power=power,
        total=power + 1,
    )


@computed("attention.window-layers", decimals=0)
def window_layers(pick: Pick) -> Worked:
    reach, position = pick(2, range(2, 9)), pick(11, range(9, 70))
    answer = ceil(position / reach)
    pick.require(position % reach, answer <= 15)
    return Worked(
        answer,
        mistakes={
            "one-step": 1,
            "like-recurrence": position,
            "rounded-down": position // reach,
            "whole-window": ceil(position / (2 * reach + 1)),
        },
        reach=reach,
        position=position,
        reached=range(reach, position, reach),
        low=position - reach,
        high=position + reach,
    )


@computed("attention.head-scale", decimals=3)
def head_scale(pick: Pick) -> Worked:
    heads, head = pick(2, (2, 3, 4, 6, 8)), pick(4, (2, 3, 4, 5))
    query, key = (pick.each([1] * head, (-1, 0, 1, 2)) for _ in range(2))
    dot = sum(q * k for q, k in zip(query, key, strict=True))
    answer, score = _first_weight(dot / sqrt(head), 0), round(dot / sqrt(head), 3)
    pick.require(abs(dot) <= 5, round(_first_weight(score, 0), 3) == round(answer, 3))
    return Worked(
        answer,
        mistakes={
            "model-width": _first_weight(dot / sqrt(heads * head), 0),
            "no-scale": _first_weight(dot, 0),
            "no-root": _first_weight(dot / head, 0),
            "head-count": _first_weight(dot / sqrt(heads), 0),
            "zero-dropped": 1,
        },
        closed_form=f"1/(1+e^({-dot}/√{head}))",
        width=heads * head,
        heads=heads,
        head=head,
        query=query,
        key=key,
        zeros=[0] * head,
        dot=dot,
        score=score,
    )


@computed("attention.count-scores", decimals=0)
def count_scores(pick: Pick) -> Worked:
    heads, width = pick(8, (4, 6, 8, 12, 16, 32)), pick(64, (32, 64, 128))
    tokens = pick(4096, (200, 256, 500, 512, 1000, 1024, 2048, 4096, 8192))
    return Worked(
        answer=heads * tokens**2,
        mistakes={
            "one-head": tokens**2,
            "linear": heads * tokens,
            "multiplications": heads * tokens**2 * width,
            "pairs-once": heads * tokens * (tokens + 1) // 2,
            "size-of-q": heads * tokens * width,
        },
        heads=heads,
        width=width,
        tokens=tokens,
    )
