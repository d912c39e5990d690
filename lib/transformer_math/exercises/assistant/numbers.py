"""Chapter 14's number exercises."""

from math import exp, log, log2, log10, sqrt

from ..fresh import Pick, Worked, computed


def _sigmoid(gap: float) -> float:
    return 1 / (1 + exp(-gap))


def _loss(margin: float) -> float:
    return -log(_sigmoid(margin))


@computed("assistant.counted", decimals=2)
def counted(pick: Pick) -> Worked:
    length = pick(40, range(30, 65, 5))
    first, last = pick(7, range(3, 13)), pick(4, range(2, 10))
    count, tenths = first + last + 2, pick(20, range(12, 51))
    total = count * tenths / 10
    pick.require(total.is_integer(), length > 2.5 * count)
    return Worked(
        answer=total / count,
        mistakes={
            "no-ends": total / (first + last),
            "one-end": total / (first + last + 1),
            "every-token": total / length,
            "every-label": total / (length - 1),
            "the-rest": total / (length - count),
            "last-turn": total / (last + 1),
            "each-turn": total / 2,
            "total": total,
        },
        length=length,
        first=first,
        last=last,
        total=total,
        count=count,
        rest=length - count,
    )


@computed("assistant.odds", decimals=3)
def odds(pick: Pick) -> Worked:
    ab, bc = pick.each((3, 2), range(2, 16))  # the wins for each defeat
    pick.require(ab * bc <= 60)
    first, second = ab / (ab + 1), bc / (bc + 1)
    return Worked(
        answer=ab * bc / (ab * bc + 1),
        mistakes={
            "both-happen": first * second,
            "odds-added": (ab + bc) / (ab + bc + 1),
            "the-odds": ab * bc,
            "other-way": 1 / (ab * bc + 1),
            "gaps-subtracted": ab / (ab + bc),
            "averaged": (first + second) / 2,
            "pooled": (ab + bc) / (ab + bc + 2),
            "the-larger": first,
            "shares-as-gaps": _sigmoid(first + second),
        },
        ab=ab,
        ab_of=ab + 1,
        bc=bc,
        bc_of=bc + 1,
        ac=ab * bc,
        ac_of=ab * bc + 1,
    )


@computed("assistant.tilted", decimals=2)
def tilted(pick: Pick) -> Worked:
    per_cent = pick(20, (1, 2, 4, 5, 8, 10, 16, 20, 25, 40))
    reward = pick(1, (0.5, 1, 1.5, 2, 3, 4, 5, 6, 10))
    second, factor = per_cent / 100, (100 - per_cent) / per_cent
    return Worked(
        answer=reward / log(factor),
        mistakes={
            "times-beta": log(factor) / reward,
            "no-exponential": reward / factor,
            "the-factor": factor,
            "unnormalised": reward / log(0.5 / second),
            "other-answer": reward / log(1 / factor),
            "base-ten": reward / log10(factor),
            "base-two": reward / log2(factor),
        },
        closed_form=f"{reward}/ln({factor:g})",
        first=1 - second,
        second=second,
        reward=reward,
        factor=factor,
    )


@computed("assistant.one-pair", decimals=3)
def one_pair(pick: Pick) -> Worked:
    chosen, rejected = pick(-20, range(-30, -11)), pick(-15, range(-20, -5))
    rise, fall = pick(2, (0.5, 1, 1.5, 2, 2.5, 3)), pick(1, (0.5, 1, 1.5, 2))
    beta = pick(0.5, (0.3, 0.4, 0.5, 0.6, 0.8))
    margin, lead = beta * (rise + fall), (chosen + rise) - (rejected - fall)
    pick.require(-8 <= lead < 0, 0.5 <= margin <= 3)  # the rejected one is still the likelier
    pick.require(round(-log(round(_sigmoid(margin), 3)), 3) == round(_loss(margin), 3))
    return Worked(
        answer=_loss(margin),
        mistakes={
            "no-reference": _loss(beta * lead),
            "no-beta": _loss(rise + fall),
            "over-beta": _loss((rise + fall) / beta),
            "beta-outside": beta * _loss(rise + fall),
            "backwards": _loss(-margin),
            "added": _loss(beta * (rise - fall)),
            "chosen-only": _loss(beta * rise),
            "the-margin": margin,
            "the-probability": _sigmoid(margin),
            "sign": -_loss(margin),
            "base-ten": _loss(margin) / log(10),
        },
        closed_form=f"ln(1+exp(-{margin:g}))",
        chosen=chosen,
        rejected=rejected,
        chosen_now=chosen + rise,
        rejected_now=rejected - fall,
        beta=beta,
        rise=rise,
        fall=fall,
        gained=beta * rise,
        lost=-beta * fall,
        margin=margin,
        sigmoid=_sigmoid(margin),
    )


@computed("assistant.one-draw", decimals=2)
def one_draw(pick: Pick) -> Worked:
    tenths = pick.each((6, 3), range(1, 9))
    reward = pick(2, (1.5, 2, 3, 4, 5, 6, 10))
    pick.require(0 < 10 - sum(tenths) < tenths[0])  # the first is pushed down hardest
    first, second, third = (each / 10 for each in (*tenths, 10 - sum(tenths)))
    return Worked(
        answer=reward * (0 - first),
        mistakes={
            "only-the-drawn": 0,
            "sign": reward * first,
            "no-reward": 0 - first,
            "drawn-entry": reward * (1 - second),
            "as-if-drawn": reward * (1 - first),
            "weighted-again": second * reward * (0 - first),
        },
        first=first,
        second=second,
        third=third,
        reward=reward,
        slopes=(-first, 1 - second, -third),
    )


@computed("assistant.one-of-nine", decimals=2)
def one_of_nine(pick: Pick) -> Worked:
    size, passed = pick(9, range(5, 21)), pick(1, range(1, 9))
    failed, mean = size - passed, passed / size
    pick.require(passed < failed)
    lead = 1 - mean
    squares = passed * lead**2 + failed * mean**2
    variance = squares / (size - 1)
    return Worked(
        answer=lead / sqrt(variance),
        mistakes={
            "over-nine": lead / sqrt(squares / size),
            "undivided": lead,
            "variance": lead / variance,
            "squares-added": lead / sqrt(squares),
            "uncentred": 1 / sqrt(variance),
            "the-others": -mean / sqrt(variance),
        },
        closed_form=f"({failed}/{size})/sqrt({passed * failed}/{size * (size - 1)})",
        size=size,
        passed=passed,
        failed=failed,
        mean=mean,
        lead=lead,
        squares=squares,
        fewer=size - 1,
        variance=variance,
    )


@computed("assistant.how-many", decimals=0)
def how_many(pick: Pick) -> Worked:
    per_cent = pick(80, range(10, 100, 5))
    error = pick(0.01, (0.002, 0.0025, 0.004, 0.005, 0.01, 0.02, 0.025, 0.04))
    score = per_cent / 100
    variance = score * (1 - score)
    answer = round(variance / error**2, 6)
    pick.require(answer.is_integer(), answer >= 100)
    return Worked(
        answer,
        mistakes={
            "no-square": variance / error,
            "the-root": sqrt(variance) / error,
            "variance-squared": (variance / error) ** 2,
            "at-a-half": 0.5 * 0.5 / error**2,
            "one-factor": score / error**2,
            "two-errors": variance * (2 / error) ** 2,
            "two-models": 2 * variance / error**2,
        },
        score=score,
        wrong=1 - score,
        error=error,
        variance=variance,
    )
