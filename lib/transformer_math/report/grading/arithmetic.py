"""`arithmetic.js`: a small parser for arithmetic. The text is never run as code."""

import re
from collections.abc import Callable

import numpy as np

_TOKEN = re.compile(r"(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|sin|cos|exp|ln|log|\S", re.ASCII)
_FUNCTIONS: dict[str, Callable[[float], float]] = {
    "√": np.sqrt,
    "sin": np.sin,
    "cos": np.cos,
    "exp": np.exp,
    "ln": np.log,
    "log": np.log,
}
_CONSTANTS = {"π": np.pi, "e": np.e}


class Unclear(Exception):
    """Raised with the name of the question that the box would put to the reader."""


def power(base: float, exponent: float) -> float:
    """JavaScript, unlike C, has no value for 1 to an infinite or unknown power."""
    if abs(base) == 1 and not np.isfinite(exponent):
        return np.float64("nan")
    return np.float64(base) ** exponent


def evaluate(text: str) -> float:
    """The value of `text`, which is in lower case, with `*`, `/`, `^`, `√` and decimal points."""
    parser = _Parser(text)
    value = parser.sum()
    if parser.is_at_number():
        raise Unclear("spaces")
    if parser.next:
        raise Unclear("brackets" if parser.next == "(" else "unreadable")
    return value


class _Parser:
    def __init__(self, text: str) -> None:
        self._tokens: list[str] = _TOKEN.findall(text)

    @property
    def next(self) -> str:
        return self._tokens[0] if self._tokens else ""

    def is_at_number(self) -> bool:
        return bool(re.match(r"\.?[0-9]", self.next))

    def _take(self, *wanted: str) -> str:
        return self._tokens.pop(0) if self.next in wanted else ""

    def sum(self) -> float:
        value = self._product()
        while sign := self._take("+", "-"):
            value += self._product() if sign == "+" else -self._product()
        return value

    def _product(self) -> float:
        value, divided = self._signed(), False
        while (sign := self._take("*", "/")) or self.next in [*_CONSTANTS, *_FUNCTIONS]:
            if not sign and divided:  # 1/2π
                raise Unclear("brackets")
            divided = sign == "/"
            value = value / self._signed() if divided else value * self._signed()
        return value

    def _signed(self) -> float:
        if sign := self._take("+", "-"):
            return -self._signed() if sign == "-" else self._signed()
        base = self._atom()
        value = power(base, self._signed()) if self._take("^") else base
        return value / 100 if self._take("%") else value

    def _atom(self) -> float:
        if self.is_at_number():
            return np.float64(self._take(self.next))
        if name := self._take(*_CONSTANTS):
            return np.float64(_CONSTANTS[name])
        if name := self._take(*_FUNCTIONS):
            bracketed = self.next == "("
            value = _FUNCTIONS[name](self._atom())
            # √2π and cos π/4 can be read in two ways, but √2/2 cannot.
            if not bracketed and self.next in [*_CONSTANTS, *("" if name == "√" else "/*^")]:
                raise Unclear("brackets")
            return value
        if not self._take("("):
            raise Unclear("unreadable")
        value = self.sum()
        if not self._take(")"):
            raise Unclear("unreadable")
        return value
