"""Chapter 3's code exercises. The functions are the worked solutions, as the reader sees them."""

import numpy as np

from ... import cotangent as library
from ..common_edges import column_order, fourth_digit
from ..kinds import Array, Code, Edge, Law, Slip
from ..making import draws, given, instead
from ..properties import agree


def polar_rulers(point: Array) -> Array:
    x, y = point
    r = np.sqrt(x**2 + y**2)
    dr = [x / r, y / r]
    dtheta = [-y / r**2, x / r**2]
    return np.array([dr, dtheta])


def change_coordinates(jacobian: Array, vector: Array, covector: Array) -> tuple[Array, Array]:
    new_vector = jacobian @ vector
    new_covector = np.linalg.solve(jacobian.T, covector)
    return new_vector, new_covector


def log_step(sigma: float, slope: float, rate: float) -> Array:
    s = np.log(sigma)
    slope_s = sigma * slope
    new_s = s - rate * slope_s
    return np.exp(new_s)


_LENGTH = "np.sqrt(x**2 + y**2)"

POLAR_RULERS = Code(
    "cotangent.polar_rulers",
    solution=polar_rulers,
    reference=library.polar_rulers,
    cases=given(([3.0, 4],), ([2.0, 1],), ([0.3, 0.5],)),
    edges=(
        Edge(
            "negative",
            given(
                ([-3.0, 4],),
                ([3.0, -4],),
                ([-2.0, -1],),
                ([-0.3, -0.5],),
                ([-2.0, 1],),
                ([2.0, -1],),
            ),
        ),
        Edge("on-an-axis", given(([0.0, 2],), ([2.0, 0],), ([-2.0, 0],), ([0.0, -2],))),
        Edge("near-the-origin", given(([3e-6, 4e-6],), ([3e-11, 4e-11],))),
        Edge("far-out", given(([3e6, 4e6],), ([3e9, 4e9],)), scale=1e-10),
        Edge("integers", given(([3, 4],))),
        Edge("diagonal", given(([2.0, 2],), ([2.0, -2],), ([-2.0, 2],), ([-2.0, -2],))),
        fourth_digit(given(([0.6, 0.8],), ([0.6, 0.801],), ([0.0005, 1],), ([1.0, 0.0005],))),
    ),
    slips=(
        *instead(
            "[-y / r**2, x / r**2]",
            {
                "distance": "[-y / r, x / r]",
                "arrow-as-ruler": "[-y, x]",
                "clockwise": "[y / r**2, -x / r**2]",
                "no-minus": ("[y / r**2, x / r**2]", "[-y / r**2, -x / r**2]"),
                "not-swapped": ("[-x / r**2, y / r**2]", "[x / r**2, -y / r**2]"),
                "angle-size": (
                    "[-y / r**3, x / r**3]",
                    "[-y / r**4, x / r**4]",
                    "[-y / r * 2, x / r * 2]",
                    "[-y / (2 * r), x / (2 * r)]",
                ),
                "degrees": "np.degrees([-y / r**2, x / r**2])",
            },
        ),
        *instead(
            "[x / r, y / r]",
            {
                "dr-unscaled": (
                    "[x, y]",
                    "[x / r**2, y / r**2]",
                    "[2 * x, 2 * y]",
                    "[2 * x / r, 2 * y / r]",
                    "[x / r / 2, y / r / 2]",
                ),
                "dr-swapped": "[y / r, x / r]",
                "upside-down": "[r / x, r / y]",
            },
        ),
        *instead(
            _LENGTH,
            {
                "no-root": ("x**2 + y**2", "(x**2 + y**2) / 2"),
                "not-pythagoras": ("x + y", "np.sqrt(x + y)", "np.sqrt(2 * x + 2 * y)"),
            },
        ),
        *instead(
            "x, y = point",
            {
                "point-swapped": "y, x = point",
                "point-as-polar": "x, y = point[0] * np.cos(point[1]), point[0] * np.sin(point[1])",
            },
        ),
        *instead(
            "np.array([dr, dtheta])",
            {
                "columns": "np.array([dr, dtheta]).T",
                "other-jacobian": "np.array([[x / r, -y], [y / r, x]])",
                "order": "np.array([dtheta, dr])",
                "divided-by-column": "np.array([[x, y], [-y, x]]) / [r, r**2]",
                "rows-added": "np.array([dr, dtheta]).cumsum(axis=0)",
                "own-coordinates": "np.eye(2)",
                "coordinates": "np.array([r, np.arctan2(y, x)])",
            },
        ),
        Slip("clockwise", "[dr, dtheta]", "[dr, np.negative(dtheta)]"),
    ),
    laws=(
        Law("first-row", lambda got, point: agree(got[0][0], point / np.hypot(*point))),
        Law("angle-direction", lambda got, point: agree(got[0][1] @ point, 0)),
        Law("angle-size", lambda got, point: agree(got[0][1] @ [-point[1], point[0]], 1)),
    ),
    spot=("distance", "clockwise", "dr-unscaled", "columns"),
)


_SOLVE = "np.linalg.solve(jacobian.T, covector)"

CHANGE_COORDINATES = Code(
    "cotangent.change_coordinates",
    solution=change_coordinates,
    reference=library.change_coordinates,
    returns=("new_vector", "new_covector"),
    # Neither symmetric nor rotations, since those forgive a missing transpose or inverse. They are
    # in the plane, so that a formula for two coordinates shows what else is wrong with it.
    cases=given(
        ([[2.0, 1], [3, 4]], [1.0, 2], [7.0, 4]),
        ([[0.5, 3], [2, -1]], [0.5, 1], [2.0, -1]),
        ([[-1.5, 0.4], [2.2, 1.3]], [-0.3, 1.7], [0.6, 2.5]),
    ),
    edges=(
        Edge(
            "any-size",
            given(
                ([[1000.0]], [0.2], [50.0]),
                ([[2, 1, 1], [-1, 3, 0.5], [2, -1, 4]], [1.0, -2, 3], [0.5, 4, 2]),
                draws((5, 5), 5, 5, seed=1),
            ),
        ),
        Edge(
            "zeros",
            given(
                ([[0.0, 1], [2, 0]], [1.0, 2], [7.0, 4]),
                ([[2.0, 0], [0, 5]], [0.0, 0], [7.0, 0]),
                ([[2.0, 1], [3, 4]], [1.0, 0], [0.0, 4]),
                ([[2.0, 0], [3, 4]], [1.0, 2], [7.0, 4]),
                ([[2.0, 1], [0, 4]], [1.0, 2], [7.0, 4]),
                ([[2.0, 1], [3, 4]], [1.0, 2], [0.0, 0]),
            ),
        ),
        Edge(
            "tiny",
            given(
                ([[2e-6, 1e-6], [3e-6, 4e-6]], [1.0, 2], [7.0, 4]),
                ([[2e-13, 1e-13], [3e-13, 4e-13]], [1.0, 2], [7.0, 4]),
            ),
            scale=1e-13,
        ),
        Edge(
            "integers",
            given(([[2, 1], [3, 4]], [1, 2], [7, 4]), ([[0.5, 3], [2, -1]], [1, 2], [7, 4])),
        ),
        Edge("all-negative", given(([[-2.0, -1], [-3, -4]], [-1.0, -2], [-7.0, -4]))),
        Edge(
            "special-jacobian",
            given(
                *(
                    (jacobian, [1.0, 2], [7.0, 4])
                    for jacobian in (
                        [[0.8, -0.6], [0.28, 0.96]],
                        [[2.0, 3], [1, 2]],
                        [[3.0, 4], [-8, 6]],
                        [[2.0, 1], [1, 3]],
                    )
                )
            ),
        ),
        Edge("narrow", given(([[10.0, 9], [9, 8]], [1.0, 2], [7.0, 4])), scale=100),
        Edge(
            "other-sizes",
            given(
                ([[2e9, 1e9], [3e9, 4e9]], [1e-9, 2e-9], [7.0, 4]),
                ([[2.0, 1], [3, 4]], [1e-13, 2e-13], [7e9, 4e9]),
                ([[2.0, 1], [3, 4]], [1e9, 2e9], [7e-13, 4e-13]),
            ),
            scale=1e-13,
        ),
        column_order(given(([[2.0, 1], [3, 4]], [1.0, 2], [7.0, 4]))),
        fourth_digit(given(([[0.7, 0.1], [0.2, 0.9]], [0.3, 0.5], [1.0, 0.9]))),
    ),
    slips=(
        *instead(
            _SOLVE,
            {
                "like-an-arrow": "jacobian @ covector",
                "new-to-old": "covector @ jacobian",
                "ruler-kept": "covector",
                "entry-by-entry": (
                    "covector @ (1 / jacobian)",
                    "(1 / jacobian) @ covector",
                    "covector / jacobian",
                    "covector / jacobian.T",
                    "covector / np.diag(jacobian)",
                    "covector * np.linalg.inv(jacobian)",
                    "covector * np.linalg.inv(jacobian).T",
                    "covector * jacobian",
                ),
                "determinant": (
                    "covector / np.linalg.det(jacobian)",
                    f"{_SOLVE} * np.linalg.det(jacobian)",
                    f"{_SOLVE} * np.sign(np.linalg.det(jacobian))",
                ),
                "arrow-for-ruler": (
                    "np.linalg.solve(jacobian.T, vector)",
                    "np.linalg.solve(jacobian.T, new_vector)",
                ),
                "shadows": "jacobian @ covector / (jacobian**2).sum(axis=1)",
                "reading-only": "covector * (covector @ vector) / (covector @ new_vector)",
            },
        ),
        Slip("no-transpose", "jacobian.T", "jacobian"),
        *instead(
            "jacobian @ vector",
            {
                "arrow-transposed": "vector @ jacobian",
                "entry-by-entry": ("jacobian * vector", "np.diag(jacobian) * vector"),
                "arrow-inverted": "np.linalg.solve(jacobian, vector)",
                "like-a-ruler": "np.linalg.solve(jacobian.T, vector)",
                "arrow-kept": "vector",
            },
        ),
        Slip("order", "return new_vector, new_covector", "return new_covector, new_vector"),
    ),
    laws=(
        Law("wrong-arrow", lambda got, jacobian, vector, _: agree(got[0], jacobian @ vector)),
        Law("not-recovered", lambda got, jacobian, _, covector: agree(got[1] @ jacobian, covector)),
    ),
    spot=("like-an-arrow", "ruler-kept", "arrow-transposed", "order"),
)


LOG_STEP = Code(
    "cotangent.log_step",
    solution=log_step,
    reference=library.log_step,
    cases=given((2.0, 1.5, 0.2), (0.1, -0.8, 0.1), (0.5, -3.0, 0.3), (3.0, 0.4, 0.05)),
    edges=(
        Edge("no-move", given((2.0, 0.0, 0.2), (2.0, 1.5, 0.0))),
        Edge("at-one", given((1.0, 1.5, 0.2))),
        Edge(
            "long-step",
            given((2.0, 15.0, 1.0), (2.0, -15.0, 1.0), (2.0, 38.0, 1.0), (2.0, -38.0, 1.0)),
            scale=1e-33,
        ),
        Edge("tiny", given((1e-9, -2e9, 0.1), (1e-9, 1.5, 0.2), (1e-20, 2e20, 0.1)), scale=1e-20),
        Edge("integers", given((2, 1, 1), (3, -1, 0.5))),
        Edge(
            "lopsided",
            given((1e9, 2e-9, 0.1), (1e15, -2e-15, 0.1), (2.0, 1e13, 1e-14), (2.0, -1e-13, 1e12)),
        ),
        fourth_digit(given((0.5, 1.5, 0.2), (0.5, 0.004, 0.1), (0.5, 0.5, 0.08))),
    ),
    slips=(
        *instead(
            "sigma * slope",
            {
                "like-an-arrow": "slope / sigma",
                "slope-not-converted": "slope",
                "three-factors": "sigma**2 * slope",
                "times-s": ("s * slope", "slope / s"),
                "times-exponential": "np.exp(sigma) * slope",
                "no-slope": "sigma",
                "slope-size": "sigma * abs(slope)",
                "own-loss": "sigma * 2 * (sigma - 0.5)",
                "slope-logged": "np.log(abs(slope))",
            },
        ),
        *instead(
            "np.exp(new_s)",
            {
                "left-in-s": "new_s",
                "same-place": "sigma - rate * slope",
                "step-not-converted": "sigma - rate * slope_s",
                "first-order": "sigma - rate * sigma * slope_s",
                "move-only": ("np.exp(new_s) - sigma", "new_s - s", "np.exp(new_s - s)"),
                "parts-converted": (
                    "sigma - np.exp(rate * slope_s)",
                    "sigma + np.exp(-rate * slope_s)",
                    "sigma - rate * np.exp(slope_s)",
                ),
                "step-lost": "sigma",
                "sigma-twice": "sigma * np.exp(new_s)",
                "base": (
                    "10**new_s",
                    "2**new_s",
                    "sigma * 10 ** (new_s - s)",
                    "sigma * 2 ** (new_s - s)",
                ),
            },
        ),
        *instead(
            "np.log(sigma)",
            {"no-log": ("sigma", "np.exp(sigma)"), "base": ("np.log10(sigma)", "np.log2(sigma)")},
        ),
        Slip("uphill", " - rate", " + rate"),
        Slip("no-rate", "rate * ", ""),
        Slip("rate-divided", "rate * slope_s", "slope_s / rate"),
    ),
    laws=(
        Law("not-positive", lambda got, *step: got[0] > 0),
        Law("wrong-way", lambda got, sigma, slope, rate: (got[0] - sigma) * slope * rate <= 0),
        Law("wrong-distance", lambda got, *step: agree(got[0], log_step(*step))),
    ),
    spot=("like-an-arrow", "slope-not-converted", "left-in-s", "uphill"),
)
