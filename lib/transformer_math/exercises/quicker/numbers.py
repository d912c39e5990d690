"""Chapter 15's number exercises."""

from math import ceil, floor

import numpy as np

from ...sampling import tokens_a_pass
from ..fresh import Pick, Worked, computed


@computed("quicker.ceiling", decimals=2)
def ceiling(pick: Pick) -> Worked:
    billions, each = pick(8, (1, 2, 3, 4, 6, 7, 8, 12, 14)), pick(2, (2, 4))
    bandwidth = pick(80, (20, 40, 50, 60, 80, 100, 120, 200))
    operations = pick(4, (1, 2, 4, 5, 8))
    pick.require(100 * billions * each % bandwidth == 0, billions * each < bandwidth)
    reading, working = billions * each / bandwidth, 2 * billions / (1000 * operations)  # seconds
    return Worked(
        answer=1 / max(reading, working),
        mistakes={
            "one-byte": each / reading,
            "four-bytes": 1 / (2 * reading),
            "over-bytes": each**2 / reading,
            "bits": 1 / (8 * reading),
            "seconds": reading,
            "arithmetic": 1 / working,
            "one-operation": 2 / working,
            "in-turn": 1 / (reading + working),
        },
        billions=billions,
        each=each,
        twice=2 * each,
        bandwidth=bandwidth,
        operations=operations,
        bytes=billions * each,
        work=2 * billions,
        reading=reading,
        working=working,
        waiting=1 - working / reading,
    )


@computed("quicker.round-trip", decimals=2)
def round_trip(pick: Pick) -> Worked:
    bits, scale = pick(3, (3, 4, 5)), pick(0.4, (0.25, 0.4, 0.5, 0.8))
    top = 2 ** (bits - 1) - 1
    largest, weight = top * scale, pick(9, range(3, 40)) / 10
    weights = [-largest, *(tenths / 10 for tenths in pick.each((5, 1), range(-7, 10))), weight]
    steps = weight / scale
    pick.require(max(weights[:-1]) < weight < largest <= 6, len(set(weights)) == 4)
    for counted in [weight, weight / largest * (2 * top + 1), *(w / scale for w in weights)]:
        pick.require(abs(counted % 1 - 0.5) > 1e-6)  # nothing is halfway between two points

    def back(w: float, largest_integer: int = top) -> float:
        return round(w / largest * largest_integer) * largest / largest_integer

    return Worked(
        answer=back(weight),
        mistakes={
            "integer": round(steps),
            "steps": steps,
            "scale": scale,
            "unchanged": weight,
            "no-sign": back(weight, 2 * top + 1),
            "rounded-up": (floor(steps) + ceil(steps) - round(steps)) * scale,
            "error": abs(weight - back(weight)),
            "no-scale": round(weight),
        },
        weights=weights,
        bits=bits,
        weight=weight,
        top=top,
        largest=largest,
        scale=scale,
        steps=steps,
        integer=round(steps),
        restored=[back(w) for w in weights],
        unsigned=2 * top + 1,
        too_many=4 * top + 3,
    )


@computed("quicker.file-size", decimals=2)
def file_size(pick: Pick) -> Worked:
    billions = pick(7, (2, 3, 4, 7, 12, 13, 14, 30, 70))
    bits, block = pick(4, (2, 3, 4, 5, 6)), pick(64, (16, 64, 128, 256))
    each = bits + 16 / block
    pick.require(16 / block <= bits / 4)

    def gigabytes(bits_a_weight: float) -> float:
        return billions * bits_a_weight / 8

    return Worked(
        answer=gigabytes(each),
        mistakes={
            "no-scales": gigabytes(bits),
            "only-scales": gigabytes(16 / block),
            "scale-each": gigabytes(bits + 16),
            "scale-in-bytes": gigabytes(bits + 16 * 8 / block),
            "usual-block": gigabytes(bits + 16 / 32),
            "whole-byte": gigabytes(8 + 16 / block),
            "gigabits": 8 * gigabytes(each),
            "bits-a-weight": each,
            "binary": gigabytes(each) * 1e9 / 2**30,
        },
        billions=billions,
        bits=bits,
        block=block,
        each=each,
        gigabits=billions * each,
        unrounded=gigabytes(16),
        added=16 / block / bits,
    )


@computed("quicker.accepted", decimals=2)
def accepted(pick: Pick) -> Worked:
    """In twentieths. The draft overrates the first token, and the other two share the lack."""
    first, surplus = pick(2, range(1, 9)), pick(6, range(1, 15))
    second, lack = pick(8, range(1, 13)), pick(0, range(8))
    third = 20 - first - surplus - second
    pick.require(third > 0, lack <= surplus)
    p = np.array([first, second + lack, third + surplus - lack]) / 20
    q = np.array([first + surplus, second, third]) / 20
    return Worked(
        answer=float(np.minimum(p, q).sum()),
        mistakes={
            "rejected": float(np.maximum(q - p, 0).sum()),
            "evenly": float(np.minimum(1, p / q).mean()),
            "drawn-from-p": float(p @ np.minimum(1, p / q)),
            "upside-down": float(q @ np.minimum(1, q / p)),
            "no-cap": float(q @ (p / q)),
            "only-certain": float(q[p >= q].sum()),
            "one-token": float(p[0] / q[0]),
            "gap-twice": float(1 - abs(p - q).sum()),
        },
        p=p.tolist(),
        q=q.tolist(),
        drafted=(first + surplus) / 20,
        chance=first / (first + surplus),
        first=first / 20,
        second=second / 20,
        third=third / 20,
        rejected=surplus / 20,
    )


@computed("quicker.yield", decimals=2)
def a_pass_yields(pick: Pick) -> Worked:
    k = pick(3, range(3, 9))
    a = pick(0.8, (0.3, 0.4, 0.5, 0.55, 0.6, 0.65, 0.7, 0.75, 0.8, 0.85, 0.9, 0.95))
    fewer, answer, more = (float(tokens_a_pass(a, drafts)) for drafts in (k - 1, k, k + 1))
    between = f"{a}^2" if k == 3 else r"\dots"
    return Worked(
        answer,
        mistakes={
            "only-drafts": answer - 1,
            "no-extra": fewer,
            "one-too-many": more,
            "each-alone": 1 + k * a,
            "share-of-drafts": k * a,
            "all-or-none": 1 + k * a**k,
            "no-end": 1 / (1 - a),
            "best-case": k + 1,
        },
        k=k,
        a=a,
        more=k + 1,
        terms=" + ".join(["1", f"{a}", between, f"{a}^{k}"]),
        limit=1 / (1 - a),
    )


@computed("quicker.active", decimals=2)
def active(pick: Pick) -> Worked:
    layers = pick(32, (12, 16, 20, 24, 32, 40, 48))
    attention, expert = pick(40, range(10, 70, 10)), pick(170, range(20, 210, 10))  # millions
    n, k = pick(8, (8, 16, 32, 64)), pick(2, (2, 3, 4, 6, 8))
    pick.require(k <= n / 4, n * expert <= 2000, attention < k * expert)

    def billions(attentions: float, experts: float) -> float:
        return layers * (attentions * attention + experts * expert) / 1000

    return Worked(
        answer=billions(1, k),
        mistakes={
            "total": billions(1, n),
            "a-quarter": billions(1, n) * k / n,
            "one-expert": billions(1, 1),
            "no-attention": billions(0, k),
            "attention-twice": billions(k, k),
            "one-layer": billions(1, k) / layers,
            "shared-out": billions(1, k / n),
            "millions": billions(1, k) * 1000,
        },
        layers=layers,
        attention=attention,
        expert=expert,
        n=n,
        k=k,
        met=attention + k * expert,
        total=billions(1, n),
        share=k / n,
    )
