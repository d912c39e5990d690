"""The kinds of setting that a figure can have: traits that Python and the page both see."""

import copy
import sys
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import traitlets

from .. import _checks as check
from .conditions import Condition


def checked(read: Callable[..., Any], *arguments: Any) -> Any:
    """Use one of the library's input checks on a setting."""
    try:
        return read(*arguments)
    except ValueError as error:
        raise traitlets.TraitError(str(error)) from None


class _Text(traitlets.Unicode[str, str | bytes]):
    """Text of at most `longest` characters."""

    def __init__(self, default: str, longest: int) -> None:
        super().__init__(default)
        self.longest = longest

    def validate(self, obj: Any, value: Any) -> str:
        text = str(super().validate(obj, value))
        if len(text) > self.longest:
            raise traitlets.TraitError(
                f"{self.name} may have up to {self.longest:,} characters, not {len(text):,}"
            )
        return text


class _Numbers(traitlets.TraitType[Any, Any]):
    """A number, or lists of them, within a range. NumPy values are accepted, and stored plain."""

    def __init__(
        self,
        default: Any,
        low: float,
        high: float,
        whole: bool,
        rows: range | None,
        must: Condition | None,
    ) -> None:
        super().__init__()
        self.opening, self.low, self.high, self.whole, self.must = default, low, high, whole, must
        shape = np.shape(default)
        self.shapes = [(n, *shape[1:]) for n in rows] if rows else [shape]

    def make_dynamic_default(self) -> Any:
        return copy.deepcopy(self.opening)

    def validate(self, obj: object, value: Any) -> Any:
        array = checked(check.floats, str(self.name), value)
        if array.shape not in self.shapes:
            wanted = " or ".join(f"shape {each}" if each else "one number" for each in self.shapes)
            raise traitlets.TraitError(f"{self.name} must be {wanted}, not shape {array.shape}")
        if ((array < self.low) | (array > self.high) | (self.whole & (array % 1 != 0))).any():
            kind = "whole and " if self.whole else ""
            raise traitlets.TraitError(
                f"{self.name} must be {kind}from {self.low:g} to {self.high:g}, not {value!r}"
            )
        if self.must:
            checked(self.must.check, self.name, array)
        return array.astype(int if self.whole else float).tolist()


def setting(trait: traitlets.TraitType[Any, Any]) -> Any:
    return trait.tag(sync=True, setting=True)


def whole(
    default: Any, low: int, high: int, rows: range | None = None, must: Condition | None = None
) -> Any:
    """Like `real`, for whole numbers."""
    return setting(_Numbers(default, low, high, whole=True, rows=rows, must=must))


def real(
    default: Any, low: float, high: float, rows: range | None = None, must: Condition | None = None
) -> Any:
    """A number, or lists of them shaped like `default`. `rows` lets the length vary.

    What they `must` meet together goes here, and not in a validator, which a page could not run.
    """
    return setting(_Numbers(default, low, high, whole=False, rows=rows, must=must))


def one_of(default: object, options: Sequence[object]) -> Any:
    return setting(traitlets.Enum(options, default))


def switch(default: bool) -> Any:
    return setting(traitlets.Bool(default))


def text(default: str, longest: int) -> Any:
    return setting(_Text(default, longest))


def limits(trait: object) -> dict[str, Any]:
    """What a control needs to know about a setting."""
    if isinstance(trait, _Numbers):
        return {"min": trait.low, "max": trait.high}
    if isinstance(trait, _Text):
        return {"longest": trait.longest}
    if isinstance(trait, traitlets.Enum):
        return {"options": list(trait.values or ())}
    return {}


def rule(trait: Any) -> dict[str, Any]:
    """All that a setting allows, as `site/link-rules.js` reads it. It has to be bounded."""
    if isinstance(trait, _Numbers):
        own = {"shapes": trait.shapes, "range": [trait.low, trait.high], "whole": trait.whole}
        return own | (trait.must.rule() if trait.must else {})
    if isinstance(trait, _Text | traitlets.Enum):
        return limits(trait)
    if isinstance(trait, traitlets.Bool):
        return {"options": [False, True]}
    if isinstance(trait, traitlets.Int) and None not in (trait.min, trait.max):
        return {"shapes": [()], "range": [trait.min, trait.max], "whole": True}
    if isinstance(trait, traitlets.List) and trait._maxlen < sys.maxsize:
        return {"each": rule(trait._trait), "lengths": [trait._minlen, trait._maxlen]}
    raise TypeError(f"a link cannot carry {trait.name}, which is of no bounded kind")
