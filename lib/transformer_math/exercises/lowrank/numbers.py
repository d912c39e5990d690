"""Chapter 12's number exercises."""

from itertools import combinations, combinations_with_replacement
from math import cos, gcd, hypot, isqrt, pi, radians

from ..fresh import Pick, Worked, computed

#: Pairs that rise, and from which no whole factor can be taken out.
_PAIRS = [pair for pair in combinations(range(1, 8), 2) if gcd(*pair) == 1]
#: Four or five singular values, of which just two are equal, and whose norm is a whole number.
_TAILS = [
    tail
    for count in (4, 5)
    for tail in combinations_with_replacement(range(10, 0, -1), count)
    if len(set(tail)) == count - 1
    and isqrt(squares := sum(each**2 for each in tail)) ** 2 == squares
]
#: Angles that are known by heart, in degrees, each with its cosine and its radians in TeX.
_ANGLES = {
    30: (r"\sqrt3/2", r"\pi/6"),
    45: (r"1/\sqrt2", r"\pi/4"),
    60: ("0.5", r"\pi/3"),
    135: (r"-1/\sqrt2", r"3\pi/4"),
    150: (r"-\sqrt3/2", r"5\pi/6"),
}


@computed("lowrank.steepest", decimals=2)
def steepest(pick: Pick) -> Worked:
    slopes, limit = pick.each((2, -6, 3), range(-9, 10)), pick(0.1, (0.05, 0.1, 0.2, 0.3, 0.5))
    sizes, squares = [abs(slope) for slope in slopes], sum(slope**2 for slope in slopes)
    pick.require(all(slopes), min(slopes) < 0 < max(slopes), sizes.count(max(sizes)) == 1)
    return Worked(
        answer=limit * sum(sizes),
        mistakes={
            "euclidean": limit * hypot(*slopes),
            "one-entry": limit * max(sizes),
            "along-the-slopes": limit / max(sizes) * squares,
            "as-a-rate": limit * squares,
            "one-sign": limit * abs(sum(slopes)),
            "unit-step": sum(sizes),
            "the-change": -limit * sum(sizes),
        },
        slopes=slopes,
        limit=limit,
        step=[-limit if slope > 0 else limit for slope in slopes],
        sizes=" + ".join(map(str, sizes)),
    )


def _power(letter: str, exponent: int) -> str:
    return {0: "1", 1: letter}.get(exponent, f"{letter}^{{{exponent}}}")


@computed("lowrank.addition-table", decimals=0)
def addition_table(pick: Pick) -> Worked:
    side, power = pick(100, (20, 30, 40, 50, 60, 80, 100, 200)), pick(1, range(2, 13))
    terms = [rf"{_power('i', power - k)} \times {_power('j', k)}" for k in range(power + 1)]

    def listed(items: list[str]) -> str:
        return r",\ ".join(items if len(items) <= 3 else [*items[:2], r"\dots", items[-1]])

    return Worked(
        answer=power + 1,
        mistakes={
            "one-term": 1,
            "full": side,
            "different-entries": 2 * side - 1,
            "stored": 2 * side,
        },
        side=side,
        entry="i + j" if power == 1 else _power("(i + j)", power),
        terms=listed(terms),
        factors=listed([_power("j", k) for k in range(power + 1)]),
    )


@computed("lowrank.one-stretch", decimals=2)
def one_stretch(pick: Pick) -> Worked:
    (a, b), (c, d) = u, v = pick.each(((1, 2), (3, 4)), _PAIRS)
    pick.require(b <= 5)
    reading, writing = a**2 + b**2, c**2 + d**2
    return Worked(
        answer=hypot(*u) * hypot(*v),
        mistakes={
            "eigenvalue": a * c + b * d,
            "longest-row": b * hypot(*v),
            "longest-column": d * hypot(*u),
            "largest-entry": b * d,
            "squared": reading * writing,
            "only-writing": hypot(*v),
            "only-reading": hypot(*u),
            "rows-added": (a + b) * hypot(*v),
            "long-input": reading * hypot(*v),
        },
        closed_form=f"sqrt({reading * writing})",
        entries=rf"{a * c} & {a * d} \\ {b * c} & {b * d}",
        u=u,
        v=v,
        reading=reading,
        writing=writing,
        square=reading * writing,
    )


@computed("lowrank.left-out", decimals=2)
def left_out(pick: Pick) -> Worked:
    tail = pick((4, 2, 2, 1), _TAILS)
    rank, kept = len(tail) - 2, [tail[0] + pick(3, (1, 2, 3, 4))]
    while len(kept) < rank:
        kept.insert(0, kept[0] + pick(2, (1, 2, 3, 5)))
    sigma, answer = [*kept, *tail], hypot(*tail)
    repeated = max(tail, key=tail.count)
    pick.require(answer**2 > hypot(*sigma) + 1)  # The square is more than the whole matrix's norm.
    return Worked(
        answer,
        mistakes={
            "added": sum(tail),
            "no-root": answer**2,
            "spectral": tail[0],
            "the-copy": hypot(*kept),
            "three-kept": hypot(*sigma[rank + 1 :]),
            "one-kept": hypot(*sigma[rank - 1 :]),
            "two-dropped": hypot(*sigma[-rank:]),
            "repeat-once": hypot(*set(tail)),
            "norms-subtracted": hypot(*sigma) - hypot(*kept),
        },
        most=sigma[:-1],
        last=sigma[-1],
        rank=rank,
        rest=tail[:-1],
        squares=answer**2,
        whole=hypot(*sigma),
        repeated=repeated,
    )


@computed("lowrank.blind-directions", decimals=0)
def blind_directions(pick: Pick) -> Worked:
    d_k = pick(64, (16, 32, 48, 64, 80, 96, 128))
    heads = pick(12, (3, 4, 5, 6, 8, 9, 10, 12, 14, 16, 20, 24, 32))
    width = heads * d_k
    return Worked(
        answer=width - d_k,
        mistakes={
            "the-seen": d_k,
            "one-each": width - heads,
            "none": 0,
            "keys-too": width - 2 * d_k,
            "other-heads": heads - 1,
            "one-reading": width - 1,
        },
        width=width,
        heads=heads,
        d_k=d_k,
        share=1 - 1 / heads,
    )


@computed("lowrank.signs-differ", decimals=1)
def signs_differ(pick: Pick) -> Worked:
    degrees, bits = pick(60, tuple(_ANGLES)), pick(96, range(24, 504, 24))
    angle, chance = radians(degrees), degrees / 180
    return Worked(
        answer=bits * degrees / 180,
        mistakes={
            "agree": bits * (1 - chance),
            "half": bits / 2,
            "straight-line": bits * (1 - cos(angle)) / 2,
            "whole-turn": bits * chance / 2,
            "cosine-as-angle": bits * cos(angle) / pi,
            "no-pi": bits * angle,
            "degrees": bits * degrees / pi,
            "the-chance": chance,
        },
        cosine=_ANGLES[degrees][0],
        radians=_ANGLES[degrees][1],
        degrees=degrees,
        chance=chance,
        bits=bits,
        half=bits // 2,
    )


@computed("lowrank.adapter-size", decimals=0)
def adapter_size(pick: Pick) -> Worked:
    blocks, rank = pick(30, (12, 16, 20, 24, 30, 32)), pick(4, (2, 4, 8, 16))
    width, group = pick(576, (384, 512, 576, 768, 960, 1024)), pick(3, (2, 3, 4))
    pick.require(width % group == 0)
    narrow = width // group
    queries, values = rank * (width + width), rank * (width + narrow)
    answer, matrices = blocks * (queries + values), blocks * width * (width + narrow)
    return Worked(
        answer,
        mistakes={
            "one-block": queries + values,
            "rank-one": answer // rank,
            "both-square": blocks * 2 * queries,
            "two-factors": blocks * queries,
            "other-two": blocks * values,
            "the-product": matrices,
            "with-frozen": matrices + answer,
        },
        blocks=blocks,
        width=width,
        narrow=narrow,
        rank=rank,
        queries=queries,
        values=values,
        share=answer / matrices,
    )
