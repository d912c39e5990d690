"""Chapter 10's number exercises."""

from math import exp

from ..fresh import Pick, Worked, computed


@computed("fast.speed-limit", decimals=1)
def speed_limit(pick: Pick) -> Worked:
    size = pick(7, (2, 3, 4, 5, 8, 12, 14))
    fetches = pick(70, range(40, 210, 10))
    products = pick(700, range(500, 1000, 100))
    return Worked(
        answer=fetches / (size * 2),
        mistakes={
            "one-byte": fetches / size,
            "four-bytes": fetches / (size * 4),
            "arithmetic": products / size,
            "seconds": size * 2 / fetches,
        },
        size=size,
        bytes=size * 2,
        fetches=fetches,
        products=products,
    )


@computed("fast.new-total", decimals=3)
def new_total(pick: Pick) -> Worked:
    top, total, rise = pick(1, range(-2, 6)), pick(2, (1.5, 2, 2.5, 3, 4, 5)), pick(2, (1, 2, 3))
    answer = total * exp(-rise) + 1
    pick.require(answer < total)  # "A total can go down."
    return Worked(
        answer,
        mistakes={
            "no-shrink": total + 1,
            "old-top": total + exp(rise),
            "grown": total * exp(rise) + 1,
            "forgot-the-new": total * exp(-rise),
            "both-shrunk": (total + 1) * exp(-rise),
        },
        closed_form=f"1+{total}e^-{rise}",
        top=top,
        total=total,
        score=top + rise,
        rise=rise,
    )
