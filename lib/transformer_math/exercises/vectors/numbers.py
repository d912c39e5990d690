"""Chapter 1's number exercises."""

from itertools import permutations, product
from math import hypot

from ... import vectors as library
from ..fresh import Pick, Worked, computed

#: Vectors whose lengths are whole, with at most one negative entry.
_WHOLE = sorted(
    {
        vector
        for x, y, z in [(1, 2, 2), (0, 3, 4), (2, 4, 4), (2, 3, 6), (1, 4, 8)]
        for signed in product((x, -x), (y, -y), (z, -z))
        for vector in permutations(signed)
        if sum(entry < 0 for entry in vector) <= 1
    }
)


@computed("vectors.cosine-by-hand", decimals=3)
def cosine_by_hand(pick: Pick) -> Worked:
    a, b = pick((1, 2, 2), _WHOLE), pick((0, 3, 4), _WHOLE)
    p0, p1, p2 = (x * y for x, y in zip(a, b, strict=True))
    dot, length_a, length_b = p0 + p1 + p2, round(hypot(*a)), round(hypot(*b))
    # Dividing by one length leaves no cosine, and the vectors are not in line.
    pick.require(max(length_a, length_b) < abs(dot) < length_a * length_b)
    return Worked(
        answer=float(library.cosine(a, b)),
        mistakes={
            "dot-only": dot,
            "first-length": dot / length_a,
            "second-length": dot / length_b,
            "no-roots": dot / (length_a * length_b) ** 2,
            "lengths-added": dot / (length_a + length_b),
            "entries-added": dot / (sum(a) * sum(b)),
        },
        a=a,
        b=b,
        p0=p0,
        p1=p1,
        p2=p2,
        dot=dot,
        squares_a=" + ".join(str(x * x) for x in a),
        squares_b=" + ".join(str(x * x) for x in b),
        length_a=length_a,
        length_b=length_b,
        lengths=length_a * length_b,
    )


@computed("vectors.combination", decimals=1)
def combination(pick: Pick) -> Worked:
    x0, x1, x2 = pick(3, range(1, 6)), pick(-1, range(-4, 0)), pick(1, (-3, -2, -1, 1, 2, 3))
    y0, y1, y2 = pick.each((1, 2, -2), (-3, -2, -1, 1, 2, 3))
    c0, c1, c2 = pick(2, (2, 3, 4)), pick(-1, (-1, -2, -3)), pick(0.5, (0.5, 1.5, 2.5))
    first, second = library.combine([c0, c1, c2], [[x0, y0], [x1, y1], [x2, y2]]).tolist()
    return Worked(
        answer=first,
        mistakes={
            "sign": c0 * x0 - c1 * x1 + c2 * x2,
            "no-coefficients": x0 + x1 + x2,
            "second-entry": second,
            "averaged": first / 3,
        },
        v0=(x0, y0),
        v1=(x1, y1),
        v2=(x2, y2),
        x0=x0,
        x1=x1,
        x2=x2,
        c0=c0,
        c1=c1,
        c2=c2,
        copies="" if c1 == -1 else -c1,
    )


@computed("vectors.row-times-matrix", decimals=0)
def row_times_matrix(pick: Pick) -> Worked:
    a, b, c, d = pick.each((1, 3, 5, 2), range(1, 7))
    x0, x1 = pick(2, (2, 3, 4)), pick(-1, (-3, -2, -1, 2, 3))
    first, last = library.combine([x0, x1], [[a, b], [c, d]]).tolist()
    return Worked(
        answer=last,
        mistakes={
            "dotted-with-row": x0 * c + x1 * d,
            "first-entry": first,
            "one-product": x1 * d,
            "one-row": x0 * b,
        },
        top=(a, b),
        bottom=(c, d),
        column=(b, d),
        x0=x0,
        x1=x1,
        first=first,
    )


@computed("vectors.coordinate-by-hand", decimals=1)
def coordinate_by_hand(pick: Pick) -> Worked:
    a, b, rise = pick(2, (2, 3, 4, 5)), pick(1, (1, 2, 3)), pick(1, (1, 2))
    c0, c1 = pick(2, (0.5, 1, 1.5, 2, 2.5, 3, 3.5, 4, 4.5, 5, 6)), pick(3, range(1, 6))
    x, y = a * c0 + b * c1, rise * c1
    pick.require(x % 1 == 0, x <= 20)
    return Worked(
        answer=float(library.coordinates([x, y], [[a, 0], [b, rise]])[0]),
        mistakes={
            "standard": x,
            "dot-product": a * x,
            "alone": x / a,
            "other": c1,
            "combined": a * x + b * y,
            "not-halved": a * c0,
        },
        a=a,
        u1=(b, rise),
        x=x,
        y=y,
        c1=c1,
        taken=b * c1,
        overshoot=a * x,
    )
