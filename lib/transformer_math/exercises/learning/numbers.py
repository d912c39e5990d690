"""Chapter 7's number exercises."""

from math import log, sqrt

from ...learning import entropy, kl
from ..fresh import Pick, Worked, computed


def _distribution(*percents: int) -> list[float]:
    """The last token gets what is left."""
    return [percent / 100 for percent in (*percents, 100 - sum(percents))]


@computed("learning.extra-loss", decimals=3)
def extra_loss(pick: Pick) -> Worked:
    p = _distribution(pick(50, (40, 50, 60, 70)), pick(25, range(10, 40, 5)))
    q = _distribution(pick(80, (60, 70, 80, 90)), pick(10, range(5, 25, 5)))
    # "The model gains on the common token, and loses more on the rare ones."
    pick.require(p[0] > max(p[1:]), q[0] > p[0], q[1] < p[1], 0 < q[2] < p[2])
    answer, pairs = float(kl(p, q)), list(zip(p, q, strict=True))
    return Worked(
        answer,
        mistakes={
            "other-way": float(kl(q, p)),
            "cross-entropy": answer + float(entropy(p)),
            "sign": -answer,
            "unweighted": sum(log(a / b) for a, b in pairs),
            "bits": answer / log(2),
        },
        closed_form="+".join(f"{a}*ln({a}/{b})" for a, b in pairs),
        p=p,
        q=q,
        **{f"p{j}": p[j] for j in range(3)},
        **{f"q{j}": q[j] for j in range(3)},
    )


@computed("learning.pull-back", decimals=0)
def pull_back(pick: Pick) -> Worked:
    top, bottom = pick.each([4, 3], range(1, 7)), pick.each([2, 6], range(1, 7))
    plus, minus = pick(2, range(1, 5)), pick(1, range(1, 4))
    pulled = [plus * a - minus * b for a, b in zip(top, bottom, strict=True)]
    return Worked(
        answer=pulled[0],
        mistakes={
            "pushed": plus * top[0] - minus * top[1],
            "other-entry": pulled[1],
            "one-route": plus * top[0],
            "sign": plus * top[0] + minus * bottom[0],
        },
        top=top,
        bottom=bottom,
        plus=plus,
        minus=minus,
        pulled=pulled,
    )


@computed("learning.two-routes", decimals=0)
def two_routes(pick: Pick) -> Worked:
    a, b = pick.each([2, 4], (*range(-4, -1), *range(2, 10)))
    c, d = a + b, a * b
    c_bar, d_bar = 1 + d, 1 + c
    return Worked(
        answer=c_bar + d_bar * a,
        mistakes={
            "through-c": c_bar,
            "through-d": d_bar * a,
            "multiplied": c_bar * d_bar * a,
            "other-factor": c_bar + d_bar * b,
            "no-slopes": c_bar + d_bar,
        },
        a=a,
        b=b,
        c=c,
        d=d,
        c_bar=c_bar,
        d_bar=d_bar,
    )


@computed("learning.natural-step", decimals=2)
def natural_step(pick: Pick) -> Worked:
    sigma, rate = pick(2, (2, 3, 4, 5)), pick(0.1, (0.01, 0.02, 0.04, 0.05, 0.1, 0.2))
    slope = pick(3, (-5, -4, -3, -2, 2, 3, 4, 5, 6))
    plain = -rate * slope
    answer = plain * sigma**2
    pick.require(abs(answer) <= sigma)  # A longer step is not one that the predictions overlook.
    return Worked(
        answer,
        mistakes={
            "plain": plain,
            "multiplied": plain / sigma**2,
            "once": plain * sigma,
            "for-sigma": 2 * answer,
            "uphill": -answer,
        },
        sigma=sigma,
        square=sigma**2,
        slope=slope,
        rate=rate,
    )


@computed("learning.after-the-peak", decimals=0)
def after_the_peak(pick: Pick) -> Worked:
    warm = 100 * pick(40, (*range(1, 11), 12, 15, 20, 24, 25, 30, 40, 50, 60, 80))
    times = pick(2, (2, 3, 4, 5, 6, 10))
    pick.require(warm % times == 0)
    answer = warm * times**2
    return Worked(
        answer,
        mistakes={
            "on-the-way-up": warm // times,
            "no-root": warm * times,
            "root-again": round(warm * sqrt(times)),
            "since": answer - warm,
        },
        warm=warm,
        times=times,
        share=1 / times,
        square=times**2,
        again=answer * times**2,
    )
