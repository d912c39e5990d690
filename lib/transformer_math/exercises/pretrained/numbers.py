"""Chapter 9's number exercises."""

from itertools import accumulate, combinations_with_replacement

from ..fresh import Pick, Worked, computed

#: Distributions over four or five tokens, in hundredths, with one favourite, which comes first.
_DISTRIBUTIONS = [
    (100 - sum(rest), *rest)
    for others in (3, 4)
    for rest in combinations_with_replacement(range(30, 0, -5), others)
    if 100 - sum(rest) > rest[0]
]


@computed("pretrained.twelve-blocks", decimals=0)
def twelve_blocks(pick: Pick) -> Worked:
    width = pick(768, (256, 384, 512, 640, 768, 1024, 1280))
    few, times = pick(6, (2, 3, 4, 5, 6, 8)), pick(2, (2, 3, 4))
    table, positions, block = 50_257 * width, 1024 * width, 12 * width**2 + 13 * width
    many, total = few * times, table + positions + few * block + 2 * width
    answer = total + (many - few) * block
    return Worked(
        answer,
        mistakes={
            "doubled": times * total,
            "blocks-only": many * block,
            "two-tables": answer + table,
            "eighteen": total + many * block,
        },
        few=few,
        many=many,
        more=many - few,
        both=many + few,
        times=times,
        total=total,
        table=table,
        block=block,
    )


@computed("pretrained.cut-by-hand", decimals=3)
def cut_by_hand(pick: Pick) -> Worked:
    hundredths, share = pick((50, 25, 15, 10), _DISTRIBUTIONS), pick(80, range(60, 95, 5))
    totals = list(accumulate(hundredths))
    fewer = sum(total < share for total in totals)
    first, short, total = hundredths[0], totals[fewer - 1], totals[fewer]
    pick.require(fewer >= 2, share < total < 100)
    return Worked(
        answer=first / total,
        mistakes={
            "not-rescaled": first / 100,
            "stopped-short": first / short,
            "by-the-share": first / share,
            "shared-evenly": (first + (100 - total) / (fewer + 1)) / 100,
        },
        count=len(hundredths),
        most=[each / 100 for each in hundredths[:-1]],
        last=hundredths[-1] / 100,
        share=share / 100,
        first=first / 100,
        fewer=fewer,
        short=short / 100,
        total=total / 100,
    )


@computed("pretrained.by-luck", decimals=0)
def by_luck(pick: Pick) -> Worked:
    nouns = pick(2, (2, 3, 4, 5))
    pairs = nouns**2 * pick(3, range(2, 31))
    pick.require(pairs <= 400)
    return Worked(
        answer=pairs / nouns**2,
        mistakes={
            "one-sentence": pairs / nouns,
            "sentences": 2 * pairs / nouns,
            "either": pairs * (2 * nouns - 1) / nouns**2,
        },
        nouns=nouns,
        ways=nouns**2,
        pairs=pairs,
        sentences=2 * pairs,
    )
