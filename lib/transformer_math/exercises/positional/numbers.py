"""Chapter 4's number exercises."""

from math import cos, gcd, lcm, radians, sin, sqrt
from string import ascii_uppercase

from ... import positional as library
from ... import positional_attempts as attempts
from ..fresh import Pick, Worked, computed


@computed("positional.normalised", decimals=3)
def normalised(pick: Pick) -> Worked:
    n, p = pick(9, range(5, 16)), pick(2, range(1, 14))
    pick.require(p < n - 1)
    shared = gcd(p, n - 1)
    twin, last = (p // shared, (n - 1) // shared) if shared > 1 else (2 * p, 2 * (n - 1))
    return Worked(
        answer=float(attempts.codes("normalised", n)[p, 0]),
        mistakes={
            "counted-from-one": (p + 1) / (n - 1),
            "divided-by-length": p / n,
            "third-of-nine": (p + 1) / n,
        },
        sentence=" ".join(ascii_uppercase[:n]),
        token=ascii_uppercase[p],
        n=n,
        p=p,
        place=p + 1,
        last=n - 1,
        twin=twin,
        twin_length=last + 1,
    )


@computed("positional.binary-jump", decimals=3)
def binary_jump(pick: Pick) -> Worked:
    bits, carried, off = pick(6, range(5, 10)), pick(4, range(2, 8)), pick(0, (0, -1))
    flips, gap = carried + 1, 1 - off
    pick.require(flips < bits)  # The slowest bit stays as it is.
    before = pick(0, range(0, 2**bits, 2**flips)) + 2**carried - 1
    old, new = (gap * attempts.binary([before, before + 1], bits) + off).tolist()
    return Worked(
        answer=gap * sqrt(flips),
        mistakes={
            "positions-not-codes": 1,
            "no-root": gap**2 * flips,
            "missed-the-carry": gap * sqrt(carried),
            "all-six": gap * sqrt(bits),
        },
        closed_form=f"√{gap**2 * flips}",
        bits=bits,
        off=off,
        gap=gap,
        before=before,
        after=before + 1,
        old=old,
        new=new,
        carried=carried,
        flips=flips,
        square=gap**2 * flips,
        slowest=2 ** (bits - 1),
        far=before ^ 2 ** (bits - 1),
    )


@computed("positional.both-dials-home", decimals=0)
def both_dials_home(pick: Pick) -> Worked:
    a, b = pick(2, range(2, 21)), pick(3, range(3, 26))
    fast, slow = 2 * a, 2 * b
    meeting = lcm(fast, slow)
    pick.require(fast < slow < meeting <= 10 * fast)
    return Worked(
        answer=meeting,
        mistakes={
            "slower-period": slow,
            "faster-period": fast,
            "product": fast * slow,
            "sum": fast + slow,
        },
        a=a,
        b=b,
        fast=fast,
        slow=slow,
        fast_homes=range(fast, meeting + 1, fast),
        slow_homes=range(slow, meeting + 1, slow),
    )


@computed("positional.one-entry", decimals=3)
def one_entry(pick: Pick) -> Worked:
    d, tens = pick(8, (8, 16, 24, 32, 64)), pick(1, (1, 2))
    i, p = tens * d // 8, pick(40, range(15, 95, 5)) * 10 ** (tens - 1)
    column, angle = 2 * i + 1, p / 10**tens
    return Worked(
        answer=float(library.sinusoidal(p, d)[column]),
        mistakes={
            "sine": sin(angle),
            "column-as-pair": cos(p * 10000 ** (-2 * column / d)),
            "column-in-exponent": cos(p * 10000 ** (-column / d)),
            "pairs-from-one": cos(p * 10000 ** (-2 * (i + 1) / d)),
            "degrees": cos(radians(angle)),
        },
        closed_form=f"cos {angle:g}",
        d=d,
        dials=d // 2,
        p=p,
        i=i,
        even=2 * i,
        column=column,
        frequency=10**-tens,
        angle=angle,
    )


@computed("positional.far-dot-product", decimals=3)
def far_dot_product(pick: Pick) -> Worked:
    start, offset = pick(1000, range(300, 5000, 100)), pick(2, range(2, 31))
    slow = offset / 100
    return Worked(
        answer=float(library.sinusoidal(start, 4) @ library.sinusoidal(start + offset, 4)),
        mistakes={
            "once-per-column": 2 * (cos(offset) + cos(slow)),
            "sines": sin(offset) + sin(slow),
            "fast-dial-only": cos(offset),
            "one-speed": 2 * cos(offset),
            "degrees": cos(radians(offset)) + cos(radians(slow)),
        },
        closed_form=f"cos {offset} + cos({offset}/100)",
        start=start,
        end=start + offset,
        offset=offset,
        slow=slow,
    )


@computed("positional.step-from-dot-product", decimals=2)
def step_from_dot_product(pick: Pick) -> Worked:
    d, offset = pick(512, (16, 32, 64, 128, 256, 512, 768, 1024)), pick(1, range(1, 13))
    # As the prompt gives it, since the learner works from that.
    dot = round(float(library.sinusoidal(0, d) @ library.sinusoidal(offset, d)), 2)
    return Worked(
        answer=sqrt(d - 2 * dot),
        mistakes={
            "no-root": d - 2 * dot,
            "half": sqrt(d / 2 - dot),
            "difference": d / 2 - dot,
            "length-per-column": sqrt(2 * d - 2 * dot),
            "one-cross-term": sqrt(d - dot),
        },
        closed_form=f"√{d - 2 * dot:.2f}",
        d=d,
        dials=d // 2,
        end=20 + offset,
        dot=dot,
        square=d - 2 * dot,
    )
