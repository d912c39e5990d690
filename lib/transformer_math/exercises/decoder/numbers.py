"""Chapter 11's number exercises."""

from collections.abc import Iterable
from math import hypot, isqrt, log10, pi, sqrt
from statistics import fmean, pstdev

from ..fresh import Pick, Worked, computed


@computed("decoder.rms-by-hand", decimals=2)
def rms_by_hand(pick: Pick) -> Worked:
    count = pick(4, (3, 4, 5))
    row = pick.each((1, -3, 5, 1, 0)[:count], range(-7, 10))
    squares = sum(each**2 for each in row)
    entry, rms = row[pick(2, range(count))], isqrt(squares // count)
    pick.require(count * rms**2 == squares, rms > 1, row.count(entry) == 1)
    pick.require(entry % rms)
    mean, spread = fmean(row), pstdev(row)
    return Worked(
        answer=entry / rms,
        mistakes={
            "layer-norm": (entry - mean) / spread,
            "centred": (entry - mean) / rms,
            "spread": entry / spread,
            "length": entry / hypot(*row),
            "no-root": entry / rms**2,
            "mean-size": entry / fmean(map(abs, row)),
            "one-fewer": entry / sqrt(squares / (count - 1)),
            "the-rms": rms,
        },
        row=row,
        entry=entry,
        squares=squares,
        mean=rms**2,
        rms=rms,
        count=count,
        fewer=count - 1,
    )


@computed("decoder.hidden-width", decimals=0)
def hidden_width(pick: Pick) -> Worked:
    width, hidden = pick(600, range(300, 1350, 150)), pick(3000, range(900, 7500, 300))
    pick.require(2 * width <= hidden <= 8 * width)
    return Worked(
        answer=2 * hidden // 3,
        mistakes={
            "unchanged": hidden,
            "halved": hidden // 2,
            "upside-down": 3 * hidden // 2,
            "one-matrix": hidden // 3,
            "eight-thirds": 8 * width // 3,
        },
        width=width,
        hidden=hidden,
    )


@computed("decoder.unseen-dials", decimals=0)
def unseen_dials(pick: Pick) -> Worked:
    # The base is a power of ten, and so the dials slow down tenfold in every `decade` of them.
    zeros, decade = pick(5, (4, 5, 6)), pick(8, range(4, 18, 2))
    dials, tokens = zeros * decade, 2 ** pick(12, range(8, 15))

    def short_of(angle: float, among: Iterable[int] = range(dials)) -> int:
        return sum(tokens * 10 ** (-i / decade) < angle for i in among)

    answer, edge = short_of(2 * pi), decade * log10(tokens / (2 * pi))
    pick.require(0.1 < edge % 1 < 0.9, short_of(1) > 1)
    return Worked(
        answer,
        mistakes={
            "the-others": dials - answer,
            "columns": 2 * answer,
            "one-radian": short_of(1),
            "half-a-turn": short_of(pi),
            "one-more": answer + 1,
            "one-fewer": answer - 1,
            "eighty-dials": short_of(2 * pi, range(2 * dials)),
        },
        width=2 * dials,
        base=10**zeros,
        tokens=tokens,
        decade=decade,
        edge=edge,
        dials=dials,
        first=dials - answer,
        last=dials - 1,
    )


@computed("decoder.whose-keys", decimals=0)
def whose_keys(pick: Pick) -> Worked:
    sets, group = pick(8, (4, 6, 8, 10, 12, 16)), pick(5, range(3, 9))
    answer, place = pick(6, range(2, sets)), pick(3, range(1, group))
    head = answer * group + place
    return Worked(
        answer,
        mistakes={
            "dealt-out": head % sets,
            "by-the-count": head // sets,
            "place-in-group": place,
            "from-one": answer + 1,
            "group-size": group,
        },
        heads=sets * group,
        sets=sets,
        group=group,
        head=head,
        first=head - place,
        last=head - place + group - 1,
    )


@computed("decoder.largest-score", decimals=2)
def largest_score(pick: Pick) -> Worked:
    root = pick(16, range(4, 24, 2))
    gamma = pick(1, (0.5, 0.8, 1, 1.2, 1.5, 2, 2.5, 3, 4))
    length = gamma * root
    return Worked(
        answer=length**2 / root,
        mistakes={
            "cosine": gamma**2,
            "unit-length": gamma**2 / root,
            "unscaled": length**2,
            "gap": 2 * length**2 / root,
        },
        width=root**2,
        gamma=gamma,
        length=length,
        dot=length**2,
    )


@computed("decoder.count-a-model", decimals=0)
def count_a_model(pick: Pick) -> Worked:
    tokens, blocks = pick(1000, (500, 1000, 2000, 4000)), pick(2, (2, 3, 4, 5))
    width, hidden = pick(64, (32, 48, 64, 96)), pick(176, (80, 120, 176, 200, 256))
    heads, sets, d_k = pick(8, (4, 6, 8, 12)), pick(2, (1, 2, 3, 4)), pick(16, (8, 16, 32))
    pick.require(heads % sets == 0, width % heads == 0, sets < heads)
    pick.require(width < heads * d_k <= 3 * width, 2 * width <= hidden <= 4 * width)

    def attention(sets: int = sets, d_k: int = d_k) -> int:
        return 2 * width * (heads + sets) * d_k

    table, network, norms = tokens * width, 3 * width * hidden, (2 * blocks + 1) * width
    block = attention() + network + 2 * width
    answer = 2 * table + blocks * block + width
    return Worked(
        answer,
        mistakes={
            "tied": answer - table,
            "no-tables": answer - 2 * table,
            "one-block": answer - (blocks - 1) * block,
            "narrow-heads": answer + blocks * (attention(d_k=width // heads) - attention()),
            "every-head": answer + blocks * (attention(sets=heads) - attention()),
            "no-gate": answer - blocks * width * hidden,
            "square-output": answer - blocks * (heads * d_k - width) * width,
            "no-output": answer - blocks * heads * d_k * width,
            "no-last-norm": answer - width,
            "one-norm": answer - blocks * width,
            "no-norms": answer - norms,
            "betas": answer + norms,
        },
        tokens=tokens,
        width=width,
        hidden=hidden,
        blocks=blocks,
        heads=heads,
        sets=sets,
        d_k=d_k,
        joined=heads * d_k,
        extra=heads * d_k - width,
        shared=sets * d_k,
        attention=attention(),
        network=network,
        gammas=2 * width,
        block=block,
        table=table,
    )


@computed("decoder.operations", decimals=1)
def operations(pick: Pick) -> Worked:
    size = pick(3, (1, 2, 3, 4, 6, 8))
    reads, writes = pick(100, (25, 50, 100, 200)), pick(10, (4, 5, 10, 20))  # tokens a second
    prompt, passes = pick(500, range(200, 1100, 100)), pick(40, range(20, 110, 10))
    arithmetic, fetch = 1 / reads, 1 / writes  # for a token, and for a pass
    prefill, decoding = prompt * arithmetic, passes * fetch
    # The same one of the two is the slower, even with half the operations or half the bytes.
    pick.require(prefill > 2 * fetch, fetch > 2 * arithmetic)
    pick.require(prefill > 1, decoding > 1, 20 <= 2 * size * writes <= 200, size * reads <= 1000)
    return Worked(
        answer=prefill + decoding,
        mistakes={
            "all-arithmetic": (prompt + passes) * arithmetic,
            "all-fetching": (prompt + passes) * fetch,
            "free-prompt": (passes + 1) * fetch,
            "one-operation": prefill / 2 + decoding,
            "one-byte": prefill + decoding / 2,
            "only-prefill": prefill,
            "only-decoding": decoding,
            "both-added": (prompt + passes) * arithmetic + (passes + 1) * fetch,
        },
        size=size,
        operations=2 * size * reads,
        fetches=2 * size * writes,
        prompt=prompt,
        passes=passes,
        arithmetic=arithmetic,
        fetch=fetch,
        prefill=prefill,
        decoding=decoding,
        reads=reads,
        writes=writes,
    )
