"""Chapter 10: exact attention, one tile of scores at a time. It is `attention.tiled_attend`."""

import math

import numpy as np
from numpy.typing import ArrayLike

from . import _checks as check
from ._checks import Floats


@check.keeps_dtype("q", "k", "v")
def tiled_attend(
    q: ArrayLike, k: ArrayLike, v: ArrayLike, causal: bool = False, block: int = 512
) -> Floats:
    """Chapter 10's way to the output of `attend`, which holds only `block` × `block` scores.

    The shapes are those of `attend`. If `causal`, the mask is `causal_mask(queries, keys)`.

    >>> tiled_attend(np.zeros((3, 1)), np.zeros((3, 1)), [[1], [2], [6]], causal=True, block=2)
    array([[1. ],
           [1.5],
           [3. ]])
    """
    q, k, v, batch = check.queries_keys_values(q, k, v)
    block, n_queries, n_keys = check.whole("block", block), q.shape[-2], k.shape[-2]
    if causal and n_keys < n_queries:
        raise ValueError(f"k has {n_keys} rows, but causal needs at least q's {n_queries}")

    output = np.zeros((*batch, n_queries, v.shape[-1]), np.result_type(q, k, v))
    q, k, v = (np.broadcast_to(x, (*batch, *x.shape[-2:])) for x in (q, k, v))
    for head in np.ndindex(batch if n_keys else 0):
        for start in range(0, n_queries, block):
            rows = slice(start, min(start + block, n_queries))
            seen = slice(n_keys - n_queries + rows.stop if causal else n_keys)
            output[head][rows] = _strip(q[head][rows], k[head][seen], v[head][seen], causal, block)
    return check.unwidened("the product of q and k, or the sum of v,", output)


@np.errstate(over="ignore", invalid="ignore")  # scores that overflow are reported by the caller
def _strip(q: Floats, k: Floats, v: Floats, causal: bool, block: int) -> Floats:
    """An online softmax for a few queries, which if `causal` are the last of the keys.

    A tile has a row for each key, since NumPy is quicker down columns than along rows. The tiles
    are taken from the last to the first, so that only the first to be taken needs the mask.
    """
    dtype = np.result_type(q, k, v)
    queries = q.T.astype(dtype) / math.sqrt(q.shape[-1])
    top = np.full(len(q), -np.inf, dtype)
    total, mixed = np.zeros(len(q)), np.zeros((len(q), v.shape[-1]))  # float64, for many tiles

    for stop in range(len(k), 0, -block):
        keys = slice(max(0, stop - block), stop)
        scores = k[keys] @ queries
        if causal and stop == len(k):
            np.copyto(scores[-len(q) :], -np.inf, where=np.tri(len(q), k=-1, dtype=bool))
        new_top = np.maximum(top, scores.max(axis=0))
        shrink = np.exp(top - new_top)
        scores -= new_top
        powers = np.exp(scores, out=scores)
        total = shrink * total + powers.sum(axis=0)
        mixed = shrink[:, None] * mixed + powers.T @ v[keys]
        top = new_top
    return mixed / total[:, None]
