"""Chapter 3's number exercises."""

from math import asin, exp, hypot, log, sqrt
from typing import Any

from ... import cotangent as library
from ..fresh import Pick, Worked, computed


@computed("cotangent.partial", decimals=0)
def partial(pick: Pick) -> Worked:
    power, b = pick(2, (2, 3)), pick(2, range(2, 8))
    x, y = pick(2, range(2, 7)), pick(3, range(2, 6))
    pick.require(y**power < 50)
    north, east = power * x * y ** (power - 1), y**power + b
    return Worked(
        answer=north,
        mistakes={
            "other-way": east,
            "constant-kept": north + b * x,
            "factor-dropped": power * y ** (power - 1),
            "both": north + east,
            "height": x * y**power + b * x,
        },
        power=power,
        b=b,
        x=x,
        y=y,
        constant=b * x,
        derivative=f"{power * x}y" if power == 2 else f"{power * x}y^{power - 1}",
    )


@computed("cotangent.reading", decimals=1)
def reading(pick: Pick) -> Worked:
    a, b = pick(3, range(2, 8)), pick(2, range(2, 6))
    east, north = pick(2, range(2, 6)), pick(0.5, (0.5, 1.5, 2, 2.5, 3))
    return Worked(
        answer=float(library.read([a, -b], [east, north])),
        mistakes={
            "sign": a * east + b * north,
            "crossed-over": a * north - b * east,
            "divided": east / a - north / b,
            "one-term": a * east,
        },
        a=a,
        b=b,
        east=east,
        north=north,
        up=a * east,
        down=b * north,
    )


@computed("cotangent.trail", decimals=2)
def trail(pick: Pick) -> Worked:
    slope = pick(50, (30, 40, 50, 60, 70, 80, 90, 120, 140, 150, 160, 200))
    step = pick(2, range(2, 10)) / 10
    pick.require(slope * step >= 10)  # Every mistake shows in two places.
    new_step, new_slope = library.change_coordinates([[1000]], [step], [slope])
    return Worked(
        answer=float(library.read(new_slope, new_step)),
        mistakes={
            "like-a-length": 1000 * step * 1000 * slope,
            "slope-kept": 1000 * step * slope,
            "step-kept": step * slope / 1000,
            "slope": slope / 1000,
        },
        slope=slope,
        step=step,
        new_slope=slope / 1000,
        new_step=1000 * step,
        centimetres=100 * step,
        steep=1000 * slope,
        high=1000 * step * slope,
        absurd=round(1000 * step * 1000 * slope),
    )


@computed("cotangent.ant-climb", decimals=2)
def ant_climb(pick: Pick) -> Worked:
    sine = pick(0.5, (0.2, 0.25, 0.3, 0.4, 0.5, 0.6, 0.8))
    south, east, theta = pick(2, range(2, 8)), pick(3, range(2, 7)), asin(sine)
    return Worked(
        answer=float(library.read(library.sphere_arrows([theta, 0])[:, 2], [south, east])),
        mistakes={
            "sign": sine * south,
            "equator": -south,
            "cosine": -sqrt(1 - sine**2) * south,
            "eastward": -sine * (south + east),
            "ruler": -sine,
        },
        angle=r"= \pi/6" if sine == 0.5 else rf"\approx {theta:.2f}",
        sine=sine,
        south=south,
        east=east,
    )


def _point(x: int, y: int) -> dict[str, Any]:
    """What the words say of a point. As a coefficient, 1 is left unwritten."""
    times_x, times_y = ("" if entry == 1 else entry for entry in (x, y))
    return {"x": x, "y": y, "times_x": times_x, "times_y": times_y, "square": x**2 + y**2}


@computed("cotangent.east-in-r", decimals=3)
def east_in_r(pick: Pick) -> Worked:
    x, y = pick.each((1, 1), range(1, 13))
    r, further = hypot(x, y), hypot(x + 0.01, y)
    answer = float(library.read(library.polar_rulers([x, y])[0], [1, 0]))
    shown = round(further, 4) - round(r, 4)
    change = round(shown, 3)
    pick.require(abs(shown - change) < 0.00045)  # not halfway between two thousandths
    # The small step bears the answer out, and is plainly neither all outward nor all round.
    pick.require(change == round(answer / 100, 3), 0.002 <= change <= 0.009)
    return Worked(
        answer,
        mistakes={"other-system": 0, "all-outward": 1, "upside-down": r / x, "no-root": x / r**2},
        closed_form=f"{x}/√{x**2 + y**2}",
        r=r,
        further=further,
        change=change,
        **_point(x, y),
    )


@computed("cotangent.east-in-theta", decimals=3)
def east_in_theta(pick: Pick) -> Worked:
    x, y = pick.each((1, 1), range(1, 10))
    answer = float(library.read(library.polar_rulers([x, y])[1], [1, 0]))
    return Worked(
        answer,
        mistakes={
            "other-system": 0,
            "wrong-direction": -y,
            "sign": -answer,
            "distance": -y / hypot(x, y),
        },
        xx=x**2,
        yy=y**2,
        **_point(x, y),
    )


@computed("cotangent.step-in-sigma", decimals=2)
def step_in_sigma(pick: Pick) -> Worked:
    start, target = pick(1, range(1, 16)) / 10, pick(5, range(4, 13)) / 10
    rate = pick(0.1, (0.05, 0.1, 0.2))
    slope = 2 * (start - target)
    return Worked(
        answer=start - rate * slope,
        mistakes={
            "uphill": start + rate * slope,
            "move": -rate * slope,
            "slope": slope,
            "no-rate": start - slope,
            "no-two": start - rate * slope / 2,
        },
        start=start,
        target=target,
        rate=rate,
        slope=slope,
        move=-rate * slope,
    )


@computed("cotangent.step-in-log", decimals=6)
def step_in_log(pick: Pick) -> Worked:
    start, target = pick(0.1, (0.1, 0.2, 0.25, 0.4, 0.5)), pick(5, range(3, 16)) / 10
    rate = pick(0.1, (0.05, 0.1, 0.2))
    slope = 2 * (start - target)
    plain, in_s = -rate * slope, -rate * start * slope
    # σ grows, and by little enough that its move is about σ² times the plain one.
    pick.require(target > start + 0.1, in_s <= 0.08)
    answer = float(library.log_step(start, slope, rate))
    return Worked(
        answer,
        mistakes={
            "same-place": start + plain,
            "step-not-converted": start + in_s,
            "slope-not-converted": start * exp(plain),
            "like-an-arrow": start * exp(plain / start),
            "uphill": start * exp(-in_s),
            "left-in-s": log(start) + in_s,
            "move": answer - start,
            "move-in-s": in_s,
            "three-factors": start * exp(start * in_s),
            "no-move": start,
        },
        closed_form=f"exp({in_s:.6g})*{start}",
        start=start,
        target=target,
        rate=rate,
        slope=slope,
        slope_in_s=start * slope,
        plain=plain,
        plain_end=start + plain,
        ratio=(start + plain) / start,
        needed=log((start + plain) / start),
        in_s=in_s,
        added=start + in_s,
        move=answer - start,
        nudge=start / 1000,
        once=1 / start,
        twice=1 / start**2,
        square=start**2,
    )
