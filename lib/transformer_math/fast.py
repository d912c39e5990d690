"""Chapter 10: the same answers, for less work and memory.

Its other two functions are `attention.tiled_attend` and `positional.rope`.
"""

import numpy as np
from numpy.typing import ArrayLike

from . import _checks as check
from ._checks import Floats
from .attention import attend

__all__ = ["absorb", "cache_bytes", "cache_step"]


def cache_step(
    q: ArrayLike, k: ArrayLike, v: ArrayLike, keys: ArrayLike, values: ArrayLike
) -> tuple[Floats, Floats, Floats]:
    """One head's output for one new token, and then its `keys` and `values` with a row added.

    The new token's q and k are (..., d_k), and its v is (..., d_v). `keys` and `values` have a row
    for each earlier token, of which there may be none.

    >>> output, keys, values = cache_step([0], [0], [6], keys=[[0], [0]], values=[[1], [2]])
    >>> output, values.T
    (array([3.]), array([[1., 2., 6.]]))
    """
    keys, values = _extended("keys", keys, "k", k), _extended("values", values, "v", v)
    output, _ = attend(check.unwidened("q", q, "d_k")[..., None, :], keys, values)
    return output[..., 0, :], keys, values


@check.keeps_dtype("top", "total", "scores", "values")
def absorb(
    top: ArrayLike, total: ArrayLike, mixed: ArrayLike, scores: ArrayLike, values: ArrayLike
) -> tuple[Floats, Floats, Floats]:
    """One step of an online softmax: the new `top`, `total` and `mixed`, after some more keys.

    `top` is the highest score so far, `total` is Σ exp(s − top), and `mixed` is Σ exp(s − top) v.
    They start at −∞, 0 and zeros, and the output is `mixed / total`. The first two are (...),
    `mixed` is (..., d_v), `scores` is (..., keys) and `values` is (..., keys, d_v). A hidden key
    has the score −∞, and a tile of nothing else changes nothing.

    >>> top, total, mixed = absorb(-np.inf, 0, [0], scores=[5, 5], values=[[1], [3]])
    >>> print(top, total, mixed)
    5.0 2.0 [4.]
    """
    scores = check.floats("scores", scores, "keys", minus_infinity=True)
    values = check.floats("values", values, "keys", "d_v")
    top = check.floats("top", top, minus_infinity=True)
    total = check.floats("total", total)
    mixed = check.floats("mixed", mixed, "d_v")
    check.same_size("number of keys", scores=scores.shape[-1], values=values.shape[-2])
    check.same_size("width", mixed=mixed.shape[-1], values=values.shape[-1])
    check.batches_agree(scores=scores.shape[:-1], values=values.shape[:-2])
    batch = np.broadcast_shapes(scores.shape[:-1], values.shape[:-2])
    check.fits("top", top.shape, batch)
    check.fits("total", total.shape, batch)
    check.fits("mixed", mixed.shape, (*batch, values.shape[-1]))

    new_top = np.maximum(top, scores.max(axis=-1, initial=-np.inf))
    level = np.where(new_top == -np.inf, 0, new_top)  # every key so far may have been hidden
    shrink, powers = np.exp(top - level), np.exp(scores - level[..., None])
    total = shrink * total + powers.sum(axis=-1)
    mixed = shrink[..., None] * mixed + (powers[..., None, :] @ values)[..., 0, :]
    return new_top, total, mixed


def cache_bytes(tokens: int, n_layers: int, kv_heads: int, d_k: int, entry: int = 4) -> int:
    """The size of one text's cache, when `kv_heads` heads have keys and values of their own.

    `entry` is the number of bytes in one number.

    >>> cache_bytes(1024, n_layers=6, kv_heads=12, d_k=64) / 2**20
    36.0
    """
    rows = check.whole("tokens", tokens, least=0) * check.whole("n_layers", n_layers)
    width = check.whole("kv_heads", kv_heads) * check.whole("d_k", d_k)
    return 2 * rows * width * check.whole("entry", entry)


def _extended(name: str, table: ArrayLike, row_name: str, row: ArrayLike) -> Floats:
    table = check.unwidened(name, table, "tokens", "width")
    row = check.unwidened(row_name, row, "width")
    wanted = (*table.shape[:-2], table.shape[-1])
    if row.shape != wanted:
        raise ValueError(f"{row_name} must have shape {wanted} to join {name}, not {row.shape}")
    return np.concatenate([table, row[..., None, :]], axis=-2)
