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


@computed("fast.size-a-cache", decimals=2)
def size_a_cache(pick: Pick) -> Worked:
    blocks, width = pick(40, (16, 24, 32, 40, 48, 64, 80)), pick(128, (64, 128, 256))
    sets, group = pick(8, (2, 4, 8)), pick(4, (3, 4, 5, 6, 7, 8))
    tokens = 2 ** pick(14, range(12, 18))
    size = 2 * tokens * blocks * sets * width * 2
    answer = size / 2**30
    # To take a group's size for the number of groups must not be right, or pass for four bytes.
    pick.require(group not in (sets, 2 * sets), answer <= 40, answer % 0.25 == 0)
    return Worked(
        answer,
        mistakes={
            "keys-only": answer / 2,
            "every-head": answer * group,
            "one-block": answer / blocks,
            "decimal": size / 10**9,
            "four-bytes": answer * 2,
        },
        blocks=blocks,
        heads=sets * group,
        width=width,
        group=group,
        sets=sets,
        tokens=tokens,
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


@computed("fast.count-tiles", decimals=0)
def count_tiles(pick: Pick) -> Worked:
    side, strips = pick(512, (32, 64, 128, 256, 512, 1024)), pick(16, range(6, 42, 2))
    return Worked(
        answer=strips * (strips + 1) // 2,
        mistakes={
            "all": strips**2,
            "half": strips**2 // 2,
            "no-diagonal": strips * (strips - 1) // 2,
            "one-side": strips,
        },
        tokens=side * strips,
        side=side,
        strips=strips,
    )
