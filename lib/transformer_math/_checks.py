"""Input checks, kept here so that the mathematics reads like its formulas.

They also settle precision. Every reader of floats widens them, so that a long sum or a square does
not outgrow a small dtype, and `keeps_dtype` rounds a function's results back, once, at the end.
"""

import inspect
import math
from collections.abc import Callable
from functools import wraps
from numbers import Integral, Real
from typing import Any, ParamSpec, TypeVar

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

Floats = NDArray[np.floating[Any]]
Mask = NDArray[np.bool_]
_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


def keeps_dtype(
    *names: str, each: bool = False
) -> Callable[[Callable[_Arguments, _Result]], Callable[_Arguments, _Result]]:
    """Give a function's float results the dtype that the named arguments have between them.

    With `each`, there is a name for each result, which takes the dtype of that argument alone.
    """

    def decorate(function: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
        signature = inspect.signature(function)

        @wraps(function)
        def rounding(*args: _Arguments.args, **kwargs: _Arguments.kwargs) -> Any:
            result: Any = function(*args, **kwargs)
            given = list(map(signature.bind(*args, **kwargs).arguments.get, names))
            results = result if isinstance(result, tuple) else (result,)
            dtypes = map(dtype_of, given) if each else [dtype_of(*given)] * len(results)
            rounded = tuple(_rounded(*pair, names) for pair in zip(results, dtypes, strict=True))
            return rounded if isinstance(result, tuple) else rounded[0]

        return rounding

    return decorate


def dtype_of(*values: Any) -> np.dtype[Any]:
    """The widest of their float dtypes. Lists and integers are float64, and a plain number fits."""
    found = [np.asarray(x).dtype for x in values if x is not None and type(x) not in (int, float)]
    return np.result_type(*[d if d.kind == "f" else np.float64 for d in found] or [np.float64])


def _rounded(result: NDArray[Any], dtype: np.dtype[Any], names: tuple[str, ...]) -> NDArray[Any]:
    if np.isnan(result).any():  # no input has one, so it comes of infinities that met
        raise ValueError(f"the numbers in {' or '.join(names)} are too large to work with")
    return result.astype(dtype, copy=False) if result.dtype.kind == "f" else result


def _array(name: str, value: ArrayLike) -> NDArray[Any]:
    try:
        return np.asarray(value)
    except (ValueError, TypeError, RuntimeError) as error:
        raise ValueError(f"{name} must be a rectangular array of numbers: {error}") from None


def _reals(name: str, value: ArrayLike) -> NDArray[Any]:
    array = _array(name, value)
    if array.dtype.kind not in "biuf":
        raise ValueError(f"{name} must hold real numbers, but it holds {array.dtype.name} values")
    return array


def floats(
    name: str,
    value: ArrayLike,
    *axes: str,
    minus_infinity: bool = False,
    least: DTypeLike = np.float64,
) -> Floats:
    """Read `value` as finite floats, at `least` so wide, whose last axes are the named ones."""
    array = _reals(name, value)
    array = array.astype(np.promote_types(dtype_of(array), least), copy=False)
    if array.ndim < len(axes):
        raise ValueError(f"{name} must have shape (..., {', '.join(axes)}), not {array.shape}")
    if not (array < np.inf if minus_infinity else np.isfinite(array)).all():
        found = "NaN" if np.isnan(array).any() else "+inf" if minus_infinity else "an infinity"
        raise ValueError(f"{name} contains {found}")
    return array


def any_floats(name: str, value: ArrayLike) -> Floats:
    """Read float64 where an infinity or NaN is a value like any other."""
    return _reals(name, value).astype(np.float64)


def unwidened(name: str, value: ArrayLike, *axes: str) -> Floats:
    """Read floats that will only be moved about, and so need no more precision than they have."""
    return floats(name, value, *axes, least=np.float16)


def amounts(name: str, value: ArrayLike, meaning: str, **options: Any) -> Floats:
    """Read floats where a mask might be given by mistake, and be taken for zeros and ones."""
    if _array(name, value).dtype == np.bool_:
        raise ValueError(f"{name} must hold {meaning}, but it is boolean, like a mask")
    return floats(name, value, **options)


def matrix(name: str, value: ArrayLike, rows: int) -> Floats:
    """Read a matrix that rows of width `rows` can be multiplied by."""
    array = floats(name, value)
    if array.ndim != 2 or len(array) != rows:
        raise ValueError(f"{name} must be a matrix with {rows} rows, not shape {array.shape}")
    return array


def large_matrix(name: str, value: ArrayLike) -> NDArray[Any]:
    """Read a matrix without copying it or looking at its entries, as a real model's must be."""
    array = _reals(name, value)
    if array.ndim != 2:
        raise ValueError(f"{name} must be a matrix, not shape {array.shape}")
    return array


def product(x: Floats, name: str, value: ArrayLike) -> Floats:
    """x W, naming W if it does not fit. W is searched for a NaN only if the product has one."""
    w, rows = large_matrix(name, value), x.shape[-1]
    if len(w) != rows:
        raise ValueError(f"{name} must be a matrix with {rows} rows, not shape {w.shape}")
    with np.errstate(over="ignore", invalid="ignore"):
        result: Floats = x @ w.astype(dtype_of(w), copy=False)
    if not np.isfinite(result).all():
        unwidened(name, w)
        raise ValueError(f"the product with {name} is too large for {result.dtype}")
    return result


def number_or_vector(name: str, value: ArrayLike, width: int) -> Floats:
    """Read a vector of a known width, or one number that stands for all its entries."""
    return vector(name, value, width) if _array(name, value).ndim else floats(name, value)


def vector(name: str, value: ArrayLike, width: int) -> Floats:
    """Read one vector of a known width."""
    array = floats(name, value)
    if array.shape != (width,):
        raise ValueError(f"{name} must be a vector of {width} entries, not shape {array.shape}")
    return array


def booleans(name: str, value: ArrayLike, meaning: str) -> Mask:
    """Read a mask. Numbers are refused, since libraries disagree on what 0 means in one."""
    array = _array(name, value)
    if array.dtype != np.bool_:
        raise ValueError(
            f"{name} must be boolean, with True {meaning}, but it holds {array.dtype.name} values"
        )
    return array


def indices(name: str, value: ArrayLike, count: int, ignored: int | None = None) -> NDArray[Any]:
    """Read whole numbers from 0 to `count` − 1. The one that is `ignored` may lie outside."""
    array = _array(name, value)
    if array.size and array.dtype.kind not in "iu":
        raise ValueError(f"{name} must hold whole numbers, but it holds {array.dtype.name} values")
    outside = ((array < 0) | (array >= count)) & (array != ignored)
    if outside.any():
        raise ValueError(f"{name} must be from 0 to {count - 1}, but has {array[outside].flat[0]}")
    return array.astype(np.intp)


def integers(name: str, value: ArrayLike, *axes: str) -> NDArray[Any]:
    """Read whole numbers without widening them. They may be floats, as `np.round` leaves them."""
    array = _reals(name, value)
    if array.ndim < len(axes):
        raise ValueError(f"{name} must have shape (..., {', '.join(axes)}), not {array.shape}")
    if array.dtype.kind == "f" and (broken := unwidened(name, array) != array.round()).any():
        raise ValueError(f"{name} must hold whole numbers, but has {array[broken].flat[0]}")
    return array


def non_negative(name: str, value: ArrayLike, *axes: str) -> Floats:
    """Read `value` as probabilities, which need not add up to anything."""
    array = floats(name, value, *axes)
    if (array < 0).any():
        raise ValueError(f"{name} contains {array.min():g}, but no probability is negative")
    return array


#: How far from 1 a distribution in float64 may add up to.
LEEWAY = 1e-5


def distribution(name: str, value: ArrayLike, *axes: str) -> Floats:
    """Read probabilities that add up to 1 over the named last axes, apart from rounding."""
    array = non_negative(name, value, *axes)
    totals = np.asarray(array.sum(axis=tuple(range(-len(axes), 0))))
    given, entries = np.finfo(dtype_of(value)), math.prod(array.shape[-len(axes) :])
    rounding = 4 * float(given.eps) + entries * float(given.smallest_subnormal) / 2
    wrong = abs(totals - 1) > max(LEEWAY, min(rounding, 0.5))
    if wrong.any():
        raise ValueError(f"{name} is no distribution: it adds up to {totals[wrong][0]:g}, not 1")
    return array


def invertible(name: str, value: ArrayLike, trouble: str) -> Floats:
    """Read a square matrix whose rows are independent. `trouble` says what it means if not."""
    array = floats(name, value, "width", "width")
    rows, columns = array.shape[-2:]
    if rows != columns or rows == 0:
        raise ValueError(f"{name} must be square, but has {rows} rows of width {columns}")
    # Units must not matter, so each row and column is brought to the same size first.
    even = array.astype(np.float64)
    for axis in (-1, -2):
        size = abs(even).max(axis=axis, keepdims=True)
        even = even / np.where(size, size, 1)
    if (np.linalg.matrix_rank(even, rtol=4 * float(np.finfo(dtype_of(value)).eps)) < rows).any():
        raise ValueError(f"{name} is singular: {trouble}")
    return array


def whole(name: str, value: object, least: int = 1) -> int:
    """Read a whole number that is at least `least`."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{name} must be a whole number, at least {least}, not {value!r}")
    return int(value)


def real(name: str, value: object, *, positive: bool = False) -> float:
    """Read one finite number."""
    if not isinstance(value, Real) or not math.isfinite(value) or (positive and value <= 0):
        kind = "positive, finite" if positive else "finite"
        raise ValueError(f"{name} must be a {kind} number, not {value!r}")
    return float(value)


def share(name: str, value: object) -> float:
    """Read one number that is at least 0 and less than 1."""
    if not 0 <= (number := real(name, value)) < 1:
        raise ValueError(f"{name} must be at least 0 and less than 1, not {value!r}")
    return number


def same_size(what: str, **sizes: int) -> None:
    """Insist that the named arguments agree on one size."""
    if len(set(sizes.values())) > 1:
        found = ", ".join(f"{name} has {size}" for name, size in sizes.items())
        raise ValueError(f"{' and '.join(sizes)} must have the same {what}, but {found}")


def batches_agree(**batches: tuple[int, ...]) -> None:
    """Insist that the named batch shapes broadcast together."""
    try:
        np.broadcast_shapes(*batches.values())
    except ValueError:
        found = ", ".join(f"{name} has {shape}" for name, shape in batches.items())
        raise ValueError(f"the batch axes do not broadcast together: {found}") from None


def _within(shape: tuple[int, ...], whole: tuple[int, ...]) -> bool:
    """Whether `shape` broadcasts to `whole`."""
    pairs = zip(reversed(shape), reversed(whole), strict=False)
    return len(shape) <= len(whole) and all(size in (1, wanted) for size, wanted in pairs)


def fits(name: str, shape: tuple[int, ...], whole: tuple[int, ...], *axes: str) -> None:
    """Insist that `shape` broadcasts to `whole`, whose last axes are named, in only one way."""
    if not _within(shape, whole):
        wanted = f"(..., {', '.join(axes)}) = {whole}" if axes else whole
        raise ValueError(f"{name} has shape {shape}, which does not fit {wanted}")
    if axes:
        unambiguous(name, shape, whole, *axes)


def unambiguous(name: str, shape: tuple[int, ...], whole: tuple[int, ...], *axes: str) -> None:
    """Refuse batch axes that fit earlier ones too, as when there are as many sentences as heads."""
    batch, last = shape[: -len(axes)], shape[-len(axes) :]
    for gap in range(1, len(whole) - len(shape) + 1):
        if math.prod(batch) > 1 and _within((*batch, *[1] * gap), whole[: -len(axes)]):
            raise ValueError(
                f"{name} has shape {shape}, which fits (..., {', '.join(axes)}) = {whole} in two "
                f"ways, such as by sentence and by head. Give it the shape "
                f"{(*batch, *[1] * gap, *last)} or {(*[1] * gap, *shape)}"
            )


def queries_keys_values(
    q: ArrayLike, k: ArrayLike, v: ArrayLike
) -> tuple[Floats, Floats, Floats, tuple[int, ...]]:
    """Read attention's three tables, and give the batch shape that they share.

    float32 is left as it is, since the scores of a long text fill the memory.
    """
    q = floats("q", q, "queries", "d_k", least=np.float32)
    k = floats("k", k, "keys", "d_k", least=np.float32)
    v = floats("v", v, "keys", "d_v", least=np.float32)
    whole("the width of q", q.shape[-1])
    same_size("width", q=q.shape[-1], k=k.shape[-1])
    same_size("number of rows", k=k.shape[-2], v=v.shape[-2])
    batches_agree(q=q.shape[:-2], k=k.shape[:-2], v=v.shape[:-2])
    return q, k, v, np.broadcast_shapes(q.shape[:-2], k.shape[:-2], v.shape[:-2])
