"""What a setting's numbers may have to meet together. `site/link-rules.js` has each one's twin."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .. import _checks as check


@dataclass(frozen=True)
class AddsUp:
    """Each row is a distribution over some `things`."""

    things: str

    def check(self, name: str, array: check.Floats) -> None:
        check.distribution(name, array, self.things)

    def rule(self) -> dict[str, Any]:
        return {"addsUp": check.LEEWAY}


@dataclass(frozen=True)
class Distinct:
    """No number comes twice. `wanted` says so in the figure's terms, after "must"."""

    wanted: str

    def check(self, name: str, array: check.Floats) -> None:
        if len(np.unique(array)) < array.size:
            raise ValueError(f"{name} must {self.wanted}, not {_spelt(array)}")

    def rule(self) -> dict[str, Any]:
        return {"distinct": True}


@dataclass(frozen=True)
class Between:
    """Each entry has a range of its own. `low` and `high` are shaped like the setting."""

    low: list[Any]
    high: list[Any]
    wanted: str

    def check(self, name: str, array: check.Floats) -> None:
        if ((array < self.low) | (array > self.high)).any():
            raise ValueError(f"{name} must {self.wanted}, not {_spelt(array)}")

    def rule(self) -> dict[str, Any]:
        return {"between": [np.ravel(self.low).tolist(), np.ravel(self.high).tolist()]}


Condition = AddsUp | Distinct | Between


def _spelt(array: check.Floats) -> str:
    return str((array if (array % 1).any() else array.astype(int)).tolist())
