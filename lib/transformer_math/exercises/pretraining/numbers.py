"""Chapter 13's number exercises."""

from math import isqrt, log, log10, sqrt

from ..fresh import Pick, Worked, computed


def _scientific(value: float) -> str:
    """As TeX, with no factor of 1."""
    digits, power = f"{value:e}".split("e")
    factor = "" if float(digits) == 1 else rf"{float(digits):g} \times "
    return f"{factor}10^{{{int(power)}}}"


@computed("pretraining.in-bits", decimals=2)
def in_bits(pick: Pick) -> Worked:
    characters = pick(2000, range(1500, 5001, 500))
    size = pick(3400, range(2000, 8001, 200))
    tokens = pick(1000, (500, 800, 1000, 1200, 1500, 2000))
    loss = pick(26, range(18, 42, 2)) / 10
    nats = round(loss * tokens)
    bits = nats / log(2)
    pick.require(tokens < characters < size <= 3 * characters, 2 <= size / tokens <= 6)
    pick.require(round(round(bits) / size, 2) == round(bits / size, 2))
    return Worked(
        answer=bits / size,
        mistakes={
            "in-nats": nats / size,
            "times-log": nats * log(2) / size,
            "base-ten": nats / log10(2) / size,
            "per-token": bits / tokens,
            "per-character": bits / characters,
            "upside-down": loss / log(2) * size / tokens,
            "eighth": bits / size / 8,
        },
        closed_form=f"{nats}/({size} ln(2))",
        characters=characters,
        size=size,
        tokens=tokens,
        loss=loss,
        nats=nats,
        bits=bits,
    )


@computed("pretraining.passes", decimals=2)
def passes(pick: Pick) -> Worked:
    size = pick(800_000, range(400_000, 2_000_001, 200_000))
    spelt, held = pick(2.5, (2, 2.5, 4, 5)), pick(0.2, (0.1, 0.2, 0.25))
    steps = pick(500, (200, 300, 400, 500, 600, 1000, 1500))
    windows, length = pick(16, (8, 16, 32)), pick(128, (64, 100, 128, 200, 256))
    trained, tokens = steps * windows * length, size / spelt
    answer = trained / ((1 - held) * tokens)
    pick.require(1 < answer < windows)
    return Worked(
        answer,
        mistakes={
            "whole-text": trained / tokens,
            "bytes": trained / ((1 - held) * size),
            "all-bytes": trained / size,
            "more-tokens": trained / ((1 - held) * size * spelt),
            "held-out-part": trained / (held * tokens),
            "one-window": answer / windows,
            "one-label": answer / length,
        },
        size=size,
        spelt=spelt,
        held=held,
        steps=steps,
        windows=windows,
        length=length,
        trained=trained,
        tokens=tokens,
        training=(1 - held) * tokens,
    )


def _cubic(value: float) -> float:
    return 1.5 * value - 0.5 * value**3


@computed("pretraining.one-step", decimals=2)
def one_step(pick: Pick) -> Worked:
    large, small = pick(12, range(4, 21)), pick(5, range(3, 13))
    pick.require(small < large <= 3 * small)
    squares = large**2 + small**2
    norm = sqrt(squares)
    start, typed = small / norm, f"({small}/sqrt({squares}))"
    return Worked(
        answer=_cubic(start),
        mistakes={
            "larger": _cubic(large / norm),
            "no-step": start,
            "no-cube": 1.5 * start,
            "squared": 1.5 * start - 0.5 * start**2,
            "spectral": _cubic(small / large),
            "summed": _cubic(small / (large + small)),
            "no-root": _cubic(small / squares),
            "undivided": _cubic(small),
            "divided-late": _cubic(small) / norm,
        },
        closed_form=f"1.5*{typed}-0.5*{typed}^3",
        large=large,
        small=small,
        norm=isqrt(squares) if norm.is_integer() else rf"\sqrt{{{squares}}}",
        before=large / norm,
        after=_cubic(large / norm),
    )


@computed("pretraining.hours", decimals=1)
def hours(pick: Pick) -> Worked:
    n = pick(1e9, (5e8, 1e9, 2e9, 3e9, 7e9))
    d = pick(2e10, (1e10, 2e10, 4e10, 5e10, 1e11, 2e11))
    cards, peak = pick(8, (4, 8, 16, 32, 64)), pick(3e14, (1e14, 2e14, 3e14, 4e14, 5e14))
    share = pick(0.4, (0.2, 0.25, 0.3, 0.4))
    speed = cards * peak * share
    each = n * d / speed / 3600  # for one operation a parameter and token
    pick.require(d >= 10 * n, 10 <= 6 * each <= 500)
    return Worked(
        answer=6 * each,
        mistakes={
            "forward": 2 * each,
            "one-back": 4 * each,
            "no-additions": 3 * each,
            "at-the-peak": 6 * each * share,
            "faster": 6 * each * share**2,
            "one-card": 6 * each * cards,
            "seconds": 6 * each * 3600,
            "minutes": 6 * each * 60,
        },
        n=_scientific(n),
        d=_scientific(d),
        cards=cards,
        peak=_scientific(peak),
        share=share,
        higher=share * 6 / 4,
        work=_scientific(6 * n * d),
        speed=_scientific(speed),
        seconds=6 * n * d / speed,
    )


@computed("pretraining.more-budget", decimals=2)
def more_budget(pick: Pick) -> Worked:
    """The budget grows by a power of `base`, so that both factors are whole."""
    for_d, for_n = pick.each((3, 2), range(1, 5))
    unit, base = pick(0.1, (0.05, 0.1, 0.12, 0.15, 0.2)), pick(2, (2, 3, 4, 5, 6, 8, 10))
    alpha, beta, factor = for_d * unit, for_n * unit, base ** (for_d + for_n)
    pick.require(min(alpha, beta) >= 0.1, alpha + beta < 0.95, factor <= 1024)
    power = for_n / (for_d + for_n)
    return Worked(
        answer=base**for_n,
        mistakes={
            "tokens": base**for_d,
            "evenly": sqrt(factor),
            "all-of-it": factor,
            "no-root": factor**beta,
            "only-alpha": factor**alpha,
            "power-for-root": factor ** (beta * (alpha + beta)),
            "the-exponent": power,
            "a-share": factor * power,
        },
        alpha=alpha,
        beta=beta,
        factor=factor,
        power=power,
        other=base**for_d,
    )


@computed("pretraining.stuck-sum", decimals=0)
def stuck_sum(pick: Pick) -> Worked:
    bits = pick(7, (3, 4, 5, 6, 7, 8, 9, 11, 12, 13, 14, 15, 16))
    term = pick(0.25, (1 / 64, 1 / 32, 1 / 16, 0.125, 0.25, 4, 8, 16))

    def stuck(fraction_bits: int) -> float:
        """The power of 2 from which floats are two terms apart, so that adding one makes a tie."""
        return 2.0 ** (fraction_bits + 1) * term

    answer = stuck(bits)
    pick.require(answer >= 2)
    return Worked(
        answer,
        mistakes={
            "adding-one": answer / term,
            "past-the-tie": 2 * answer,
            "too-soon": answer / 2,
            "float16": stuck(10),
            "float32": stuck(23),
            "range": (2 - 2**-10) * 2**15,
        },
        bits=bits,
        term=term,
        floats=2**bits,
        gap=2 * term,
        wider=4 * term,
        tie=answer + term,
        counted=answer / term,
    )


@computed("pretraining.two-machines", decimals=1)
def two_machines(pick: Pick) -> Worked:
    n, each = pick(1e8, (5e7, 1e8, 2e8, 3e8, 5e8, 1e9)), pick(4, (2, 4))
    alone, speed = pick(6, range(3, 21)), pick(1e8, (1e8, 2e8, 4e8, 5e8, 1e9))
    work, sending = alone / 2, each * n / speed
    pick.require(0.5 <= sending <= 20, 10 * each * n % speed == 0)
    return Worked(
        answer=work + sending,
        mistakes={
            "free": work,
            "only-sending": sending,
            "whole-batch": alone + sending,
            "in-turn": work + 2 * sending,
            "half-gradient": work + sending / 2,
            "bits": work + 8 * sending,
        },
        n=_scientific(n),
        each=each,
        alone=alone,
        speed=_scientific(speed),
        work=work,
        sent=_scientific(each * n),
        sending=sending,
        larger=10 * work + sending,
        larger_alone=10 * alone,
    )
