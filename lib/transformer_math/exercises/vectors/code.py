"""Chapter 1's code exercises. The functions are the worked solutions, as the reader sees them."""

import numpy as np

from ... import vectors as library
from ..common_edges import column_order, fourth_digit, many_entries
from ..kinds import Array, Case, Code, Edge, Law, Slip
from ..making import draws, given, instead
from ..properties import agree


def cosine(a: Array, b: Array) -> Array:
    dot = a @ b
    length_a = np.sqrt(a @ a)
    length_b = np.sqrt(b @ b)
    return dot / (length_a * length_b)


def coordinates(vector: Array, basis: Array) -> Array:
    columns = basis.T
    return np.linalg.solve(columns, vector)


def mean_pool(x: Array, mask: Array) -> Array:
    kept = x * mask[:, :, None]
    total = kept.sum(axis=1)
    count = mask.sum(axis=1, keepdims=True)
    return total / count


def normalise(x: Array) -> Array:
    squares = x**2
    totals = squares.sum(axis=1, keepdims=True)
    lengths = np.sqrt(totals)
    return x / lengths


_COSINE = "dot / (length_a * length_b)"
_LENGTHS = "(length_a * length_b)"

COSINE = Code(
    "vectors.cosine",
    solution=cosine,
    reference=library.cosine,
    cases=given(
        ([3.0, 4], [12.0, 5]),
        ([1.0, -2, 2], [-6.0, 3, 2]),
        ([2.0, 3, 6], [4.0, 6, 12]),
        ([0.2, -0.5], [-0.4, 2.4]),
        *(draws(width, width, seed=width, decimals=1) for width in (4, 5, 7)),
    ),
    edges=(
        Edge("zeros", given(([3.0, 4], [2.0, 0]), ([0.0, 3, 0], [1.0, 0, 2]))),
        Edge(
            "all-negative",
            given(([-3.0, -4], [12.0, 5]), ([1.0, 2], [-2.0, -1]), ([-3.0, -4], [-12.0, -5])),
        ),
        Edge("cancelling", given(([1.0, -1], [3.0, 4]), ([1.0, 2, 2], [2.0, -3, 1]))),
        Edge("right-angle", given(([3.0, 4], [-8.0, 6]))),
        Edge("in-line", given(([0.1, 0.7], [0.1, 0.7]), ([0.1, 0.2, 0.3], [-0.3, -0.6, -0.9]))),
        # The shortest is just above 1e-8, where torch's `cosine_similarity` stops being exact.
        Edge(
            "tiny",
            given(
                ([3e-6, 4e-6], [4e-6, 3e-6]),
                ([3.0, 4], [-4e-6, 1e-6]),
                ([5e-9, 12e-9], [6e-9, 9e-9]),
            ),
            scale=0.04,
        ),
        Edge("integers", given(([3, 4], [12, 5]), ([1, -2, 2], [0.5, 3, 2]))),
        Edge("size-one", given(([2.0], [-3.0]))),
        Edge("huge", given(([3e7, 4e7], [12e7, 5e7]), ([3e7, 4e7], [12e-7, 5e-7]))),
        many_entries([300, 300], [1100, 1100]),
        fourth_digit(
            given(
                ([0.6, 0.8], [0.8, 0.6]),
                ([3.0, 4], [6.0, 8]),
                ([3.0, 4], [-6.0, -8]),
                ([3.0, 4], [4.0, -2.999]),
                ([3.0, 4], [3.0, 4.15]),
            )
        ),
    ),
    slips=(
        *instead(
            _LENGTHS,
            {
                "brackets": ("length_a * length_b", "length_b * length_a"),
                "lengths-added": ("(length_a + length_b)", "np.sqrt(a @ a + b @ b)"),
                "one-length": ("length_a", "length_b"),
                "len": ("(len(a) * len(b))", "np.sqrt(len(a) * len(b))"),
                "root-twice": "np.sqrt(length_a * length_b)",
                "entries-added": (
                    "(abs(a).sum() * abs(b).sum())",
                    "(a.sum() * b.sum())",
                    "abs(a.sum() * b.sum())",
                    "np.sqrt(abs(a).sum() * abs(b).sum())",
                ),
                "one-length-for-two": (
                    "abs(a * b).sum()",
                    "np.linalg.norm(a * b)",
                    "np.linalg.norm(a - b)",
                    "np.linalg.norm(a + b)",
                ),
                "entrywise-lengths": ("abs(a * b)", "np.sqrt(a**2 + b**2)"),
                "averaged": "(length_a * length_b / len(a))",
            },
        ),
        *instead(
            "a @ b",
            {
                "not-summed": "a * b",
                "every-pair": "np.outer(a, b)",
                "two-entries": "a[:2] @ b[:2]",
                "sign-lost": ("abs(a @ b)", "abs(a) @ abs(b)", "max(a @ b, 0)"),
                "some-entries": (
                    "a[1:] @ b[1:]",
                    "a[:-1] @ b[:-1]",
                    "a[0] * b[0]",
                    "a[-1] * b[-1]",
                ),
                "not-paired": ("a.sum() * b.sum()", "(a + b).sum()"),
                "averaged": "(a * b).mean()",
            },
        ),
        *instead(
            "    dot = ",
            {
                "two-entries": (
                    "    a, b = a[:2], b[:2]\n    dot = ",
                    "    x, y = a\n    dot = ",
                ),
                "some-entries": (
                    "    a, b = a[1:], b[1:]\n    dot = ",
                    "    a, b = a[:-1], b[:-1]\n    dot = ",
                ),
                "centred": "    a, b = a - a.mean(), b - b.mean()\n    dot = ",
            },
        ),
        *instead(
            _COSINE,
            {
                "dot-only": "dot",
                "upside-down": "length_a * length_b / dot",
                "rounded": (f"np.round({_COSINE}, 3)", f"np.round({_COSINE}, 2)"),
                "angle": (f"np.arccos({_COSINE})", f"np.degrees(np.arccos({_COSINE}))"),
                "cosine-twice": f"np.cos({_COSINE})",
                "cosine-distance": f"1 - {_COSINE}",
                "squared": f"({_COSINE}) ** 2",
            },
        ),
        Slip("no-roots", "np.sqrt", ""),
        Slip("no-roots", "np.sqrt(a @ a)", "a @ a"),
        Slip("no-roots", "np.sqrt(b @ b)", "b @ b"),
        Slip("same-length", "b @ b", "a @ a"),
        Slip("same-length", "a @ a", "b @ b"),
    ),
    laws=(
        Law("beyond-one", lambda got, a, b: abs(got[0]) <= 1.0001),
        Law("wrong-sign", lambda got, a, b: np.sign(got[0]) == np.sign(a @ b)),
        Law("not-one", lambda got, a, b: agree(got[0], 1) or not agree(cosine(a, b), 1)),
    ),
    spot=("brackets", "dot-only", "lengths-added", "not-summed"),
)


_SOLVE = "np.linalg.solve(columns, vector)"

COORDINATES = Code(
    "vectors.coordinates",
    solution=coordinates,
    reference=library.coordinates,
    # Neither symmetric nor at right angles, since such a basis forgives several slips. They are
    # in the plane, so that a formula for two coordinates shows what else is wrong with it.
    cases=given(
        ([7.0, 4], [[2.0, 1], [3, 4]]),
        ([1.0, -2], [[0.5, 3], [2, -1]]),
        ([-2.5, 0.7], [[-1.5, 0.4], [2.2, 1.3]]),
    ),
    edges=(
        Edge(
            "any-width",
            given(([1.0, -2, 4], [[2, 1, 1], [-1, 3, 0.5], [2, -1, 4]]), draws(5, (5, 5), seed=1)),
        ),
        Edge(
            "zeros",
            given(
                ([3.0, 2], [[0.0, 1], [2, 0]]),
                ([0.0, 0], [[2.0, 0], [1, 1]]),
                ([3.0, 2], [[2.0, 0], [1, 4]]),
                ([3.0, 2], [[2.0, 1], [0, 4]]),
                ([1.0, 0, 3], [[1.0, 1, 0], [1, 1, 1], [0, 1, 2]]),
            ),
        ),
        Edge(
            "tiny",
            given(
                ([7e-6, 4e-6], [[2e-6, 1e-6], [3e-6, 4e-6]]),
                ([7e-13, 4e-13], [[2e-13, 1e-13], [3e-13, 4e-13]]),
            ),
        ),
        Edge("integers", given(([7, 4], [[2, 1], [3, 4]]), ([0.5, 4], [[2, 1], [3, 4]]))),
        Edge("size-one", given(([3.0], [[2.0]]))),
        Edge("all-negative", given(([-7.0, -4], [[-2.0, -1], [-3, -4]]))),
        Edge(
            "special-basis",
            given(
                ([7.0, 4], [[0.8, -0.6], [0.28, 0.96]]),
                ([7.0, 4], [[2.0, 3], [1, 2]]),
                ([7.0, 4], [[3.0, 4], [-8, 6]]),
                ([7.0, 4], [[2.0, 1], [1, 3]]),
            ),
        ),
        Edge("narrow", given(([7.0, 4], [[10.0, 9], [9, 8]])), scale=100),
        Edge(
            "other-sizes",
            given(
                ([7e-13, 4e-13], [[2.0, 1], [3, 4]]),
                ([7e9, 4e9], [[2.0, 1], [3, 4]]),
                ([7.0, 4], [[2e9, 1e9], [3e9, 4e9]]),
            ),
            scale=1e-13,
        ),
        column_order(given(([7.0, 4], [[2.0, 1], [3, 4]]))),
        fourth_digit(given(([1.0, 0.9], [[0.7, 0.1], [0.2, 0.9]]))),
    ),
    slips=(
        Slip("no-transpose", "basis.T", "basis"),
        Slip("unit-basis", "basis.T", "basis.T / np.linalg.norm(basis, axis=1)"),
        *instead(
            _SOLVE,
            {
                "dot-products": "basis @ vector",
                "shadows": (
                    "basis @ vector / (basis**2).sum(axis=1)",
                    "basis @ vector / np.linalg.norm(basis, axis=1)",
                ),
                "wrong-way": "vector @ basis",
                "divided": (
                    "vector / basis",
                    "vector / columns",
                    "vector / np.diag(basis)",
                    "(1 / columns) @ vector",
                    "vector @ (1 / columns)",
                ),
                "not-summed": ("np.linalg.inv(columns) * vector", "vector * columns"),
                "unchanged": "vector",
                "arguments-swapped": "np.linalg.solve(vector, columns)",
                "inverse-returned": "np.linalg.inv(columns)",
                "determinant": (
                    f"{_SOLVE} * np.linalg.det(basis)",
                    f"{_SOLVE} * np.sign(np.linalg.det(basis))",
                ),
            },
        ),
        *instead(_SOLVE, {"whole-numbers": (f"np.round({_SOLVE})", f"np.trunc({_SOLVE})")}),
    ),
    laws=(Law("not-recovered", lambda got, vector, basis: agree(got[0] @ basis, vector)),),
    spot=("no-transpose", "dot-products", "wrong-way", "divided"),
)


def _batch(width: int, *masks: str) -> Case:
    """Random tokens, and a mask in which each sentence is written as "x" for real and "." not."""
    mask = np.array([[mark == "x" for mark in sentence] for sentence in masks])
    return *draws((*mask.shape, width), seed=1, size=3, decimals=1), mask


def _among_the_tokens(got: tuple[Array, ...], x: Array, mask: Array) -> Array:
    tokens = np.where(mask[:, :, None], x, np.nan)
    return (np.nanmin(tokens, 1) - 1e-3 <= got[0]) & (got[0] <= np.nanmax(tokens, 1) + 1e-3)


_COUNT = "mask.sum(axis=1, keepdims=True)"
_TWO_OF_THREE = [[True, True, False], [True, False, False]]

MEAN_POOL = Code(
    "vectors.mean_pool",
    solution=mean_pool,
    reference=library.mean_pool,
    cases=lambda: [
        (np.array([[[1.0, 2], [4, 6], [9, 9]], [[3, 5], [8, 7], [9, 9]]]), np.array(_TWO_OF_THREE)),
        _batch(3, "xxxx.", "xx..."),
        # The all-square case lets a slip that crashes on the others show what it computes.
        _batch(4, "xx..", "xxx.", "x...", "xxx."),
        _batch(2, "xx..", "xxx.", "x..."),
    ],
    edges=(
        Edge("no-padding", lambda: [_batch(2, "xx", "x."), _batch(2, "xxx", "xxx")]),
        Edge("padding-anywhere", lambda: [_batch(2, ".xx", "x.x"), _batch(3, "..x.x", "x.xx.")]),
        Edge(
            "zeros",
            given(([[[0.0, 0], [4, 0], [9, 9]], [[0, 5], [8, 7], [0, 0]]], _TWO_OF_THREE)),
        ),
        Edge(
            "equal-tokens",
            given(([[[1.0, 2], [1, 2], [4, 8], [1, 2]]] * 2, [[True, True, True, False]] * 2)),
        ),
        Edge(
            "integers",
            given(([[[1, 2], [4, 7], [9, 9]], [[3, 5], [8, 7], [9, 9]]], _TWO_OF_THREE)),
        ),
        Edge("size-one", lambda: [_batch(2, "xx."), _batch(1, "xx.", "x.."), _batch(2, "x", "x")]),
        Edge("all-negative", lambda: [(-abs(x), mask) for x, mask in [_batch(2, "xx.", "x..")]]),
        Edge(
            "cancelling",
            given(([[[1.0, -1], [4, 6], [9, 9]], [[-5, 5], [8, 7], [9, 9]]], _TWO_OF_THREE)),
        ),
        Edge(
            "huge-padding",
            given(([[[1.0, 2], [4, 6], [1e9, -1e9]], [[3, 5], [1e9, 1e9], [9, 9]]], _TWO_OF_THREE)),
        ),
        Edge(
            "other-sizes",
            given(
                *(
                    (
                        [[[size, 2 * size], [4 * size, 8 * size], [9, 9]]] * 2,
                        [[True, True, False]] * 2,
                    )
                    for size in (1e-13, 1e9)
                )
            ),
            scale=1e-13,
        ),
        Edge(
            "many-entries",
            lambda: [
                _batch(2, "x" * 600 + ".", "x." * 300 + "x"),
                _batch(130, "xx.", "x.."),
                _batch(2, *["xx.", "x..", ".xx"] * 23),
            ],
        ),
        fourth_digit(
            given(([[[1.1, 0.2], [0.3, 0.5], [0.6, 0.1]]] * 2, [[True] * 3, [True, False, False]]))
        ),
    ),
    slips=(
        *instead(
            "total / count",
            {
                "mask-ignored": "x.mean(axis=1)",
                "mask-inverted": "(x.sum(1) - total) / (x.shape[1] - count)",
                "one-mean": ("x[mask].mean(axis=0)", "x[mask].mean()"),
                "one-number": "(total / count).mean(axis=1)",
                "no-division": "total",
                "not-summed": "kept / count[:, :, None]",
                "floored": "total // count",
                "first-sentence": ("total[0] / count[0]", "total[:1] / count[:1]"),
                "last-sentence": ("total[-1] / count[-1]", "total[-1:] / count[-1:]"),
                "unit-length": "total / np.linalg.norm(total, axis=1, keepdims=True)",
                "every-mask": "mask @ x / count",
                "not-a-number": "np.where(mask[:, :, None], x, np.nan).mean(axis=1)",
            },
        ),
        *instead(
            _COUNT,
            {
                "padding-counted": "x.shape[1]",
                "one-count": "mask.sum()",
                "wrong-count": (
                    "len(x)",
                    "x.shape[2]",
                    "mask.sum(axis=0)[:, None]",
                    "(~mask).sum(axis=1, keepdims=True)",
                    f"{_COUNT} + 1",
                    f"{_COUNT} * x.shape[2]",
                    "mask.mean(axis=1, keepdims=True)",
                    "mask[0].sum()",
                    "mask.sum(axis=1).max()",
                    f"np.sqrt({_COUNT})",
                ),
                "carried-over": f"{_COUNT}.cumsum(axis=0)",
            },
        ),
        *instead(
            "kept.sum(axis=1)",
            {
                "wrong-axis": ("kept.sum(axis=0)", "kept.sum(axis=2)"),
                "divided-twice": "kept.mean(axis=1)",
                "carried-over": "kept.sum(axis=1).cumsum(axis=0)",
                "some-tokens": (
                    "kept[:, 1:].sum(axis=1)",
                    "kept[:, 0]",
                    "kept[np.arange(len(x)), mask.sum(axis=1) - 1]",
                ),
            },
        ),
        Slip("wrong-axis", "total / count", "x[mask].mean(axis=1)"),
        Slip("padding-added", "x * mask[:, :, None]", "x"),
        Slip("mask-inverted", "x * mask[", "x * ~mask["),
        Slip("one-mask", "    kept = ", "    mask = mask[[0] * len(x)]\n    kept = "),
        *instead("mask[:, :, None]", {"mask-misaligned": ("mask", "mask[:, None, :]")}),
        Slip("no-keepdims", ", keepdims=True", ""),
    ),
    laws=(
        Law("outside-the-tokens", _among_the_tokens),
        Law("uneven", lambda got, x, mask: agree(got[0][0], x[0, mask[0]].mean(axis=0))),
        Law("later-sentences", lambda got, x, mask: agree(got[0][1:], mean_pool(x, mask)[1:])),
    ),
    spot=("padding-counted", "padding-added", "wrong-axis", "no-division"),
)


NORMALISE = Code(
    "vectors.normalise",
    solution=normalise,
    reference=library.normalise,
    cases=given(
        ([[3.0, 4], [-5, 12]],),
        *(draws(shape, seed=2, size=3, decimals=1) for shape in [(2, 5), (3, 3), (4, 2)]),
    ),
    edges=(
        Edge("zeros", given(([[0.0, 2], [-3, 0]],), ([[0.0, 3, 4], [0, 1, -2]],))),
        Edge("all-negative", given(([[-3.0, -4], [-5, -12]],))),
        Edge("cancelling", given(([[2.0, -2], [3, 4]],), ([[1.0, 2, -3], [-1, -2, 3]],))),
        Edge("short", given(([[0.3, 0.4], [0.6, -0.8]],), ([[0.6, 0.799], [0.28, 0.959]],))),
        # The shortest is just above 1e-12, where torch's `normalize` stops being exact.
        Edge("tiny", given(([[3e-6, 4e-6], [-5, 12]],), ([[3e-12, 4e-12], [-5, 12]],))),
        Edge("integers", given(([[3, 4], [-5, 12]],))),
        Edge("size-one", given(([[3.0, 4]],), ([[2.0], [-3]],))),
        Edge("equal-rows", given(([[3.0, 3], [5, 12], [3, 3]],))),
        Edge("huge", given(([[3e12, 4e12], [-5, 12]],))),
        Edge("other-sizes", given(([[1e-13, 2], [3, 4]],)), scale=1e-13),
        many_entries([(70, 3)], [(2, 1100)]),
        column_order(given(([[3.0, 4], [-5, 12]],))),
        fourth_digit(given(([[0.5, 0.9], [3, 0.001]],))),
    ),
    slips=(
        Slip("no-root", "np.sqrt(totals)", "totals"),
        Slip("no-root", "np.sqrt(totals)", "totals / 2"),
        Slip("mean-square", "squares.sum(", "squares.mean("),
        Slip("largest-entry", "squares.sum(", "squares.max("),
        *instead("x**2", {"no-squares": ("abs(x)", "x", "x * 2")}),
        *instead(
            "np.sqrt(totals)",
            {
                "total": ("x.sum(axis=1, keepdims=True)", "abs(x).sum(axis=1, keepdims=True)"),
                "largest-entry": "x.max(axis=1, keepdims=True)",
                "root-twice": "totals**0.25",
                "len": ("x.shape[1]", "len(x)", "np.sqrt(x.shape[1])"),
                "one-row": ("np.sqrt(totals[0])", "np.sqrt(totals[-1])"),
                "carried-over": "np.sqrt(totals.cumsum(axis=0))",
                "each-entry": "abs(x)",
                "table-product": ("np.sqrt(x @ x)", "np.sqrt(x @ x.T)"),
            },
        ),
        *instead(
            "x / lengths",
            {
                "lengths-returned": ("lengths", "lengths.ravel()"),
                "multiplied": "x * lengths",
                "signs-lost": ("abs(x) / lengths", "squares / lengths", "squares / totals"),
                "centred": (
                    "(x - x.mean(1)[:, None]) / x.std(1)[:, None]",
                    "(x - x.mean(1)[:, None]) / lengths",
                    "(x - x.mean(1)[:, None]) / x.std(1)[:, None] / x.shape[1] ** 0.5",
                ),
            },
        ),
        Slip("whole-table", "axis=1, keepdims=True", ""),
        Slip("wrong-axis", "axis=1", "axis=0"),
        Slip("no-keepdims", ", keepdims=True", ""),
    ),
    laws=(
        Law("turned", lambda got, x: agree(normalise(got[0]), normalise(x))),
        Law("not-unit", lambda got, x: agree(np.linalg.norm(got[0], axis=1), 1)),
    ),
    spot=("whole-table", "no-root", "wrong-axis", "mean-square"),
)
