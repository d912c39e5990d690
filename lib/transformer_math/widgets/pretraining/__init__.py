"""Chapter 13's live figures. Every setting can be passed by name, set later, and read back."""

from typing import Any, ClassVar

import traitlets

from ... import scaling
from ...pretraining import small, sweep
from ..live import Figure
from ..settings import one_of, real, setting, text, whole
from .opening import STORY, TEMPERATURES, WEIGHTS, opening

__all__ = ["Bits", "Budget", "ByHeart", "Merges", "Polynomial", "Race", "Writing"]


def _presets(name: str, **values: Any) -> dict[str, Any]:
    """Presets that each set the one setting with this `name`."""
    return {"presets": {preset: {name: value} for preset, value in values.items()}}


def _writing() -> dict[str, Any]:
    others = {"foreign": "The gradient points uphill.", "korean": "옛날에 고양이가 살았다."}
    return opening() | _presets("text", story=STORY, blank="", **others)


class Writing(Figure):
    """The small decoder at a `temperature`, after some `text` and the ids `written` since."""

    _path = "pretraining/writing"
    _data = _writing
    _file = traitlets.Bytes().tag(sync=True)
    text = text(STORY, 500)
    written = setting(
        traitlets.List(
            traitlets.Int(min=0, max=small.config()["vocab_size"] - 1), maxlen=small.CONTEXT - 1
        )
    )
    temperature = one_of(1, TEMPERATURES)

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self._file = WEIGHTS.read_bytes()
        self._fixed = self._fixed | {"later": "small-decoder"}  # what the website fetches for it


_ENGLISH = (
    "the model reads the text and then the model writes the next token. "
    "the tokens that the model has written are the text that it reads next."
)
_KOREAN = (
    "모델이 글을 읽는다. 모델이 다음 토큰을 쓴다. 모델이 쓴 토큰은 모델이 다음에 읽는 글이 된다."
)


class Merges(Figure):
    """The bytes of a `text` after so many `merges`, or after all that it has."""

    _path = "pretraining/merges"
    _data: ClassVar[dict[str, Any]] = _presets("text", english=_ENGLISH, korean=_KOREAN)
    text = text(_ENGLISH, 300)
    merges = whole(3, 0, 200)


class Polynomial(Figure):
    """A singular value's way from its `start`, over so many `steps` of aσ + bσ³ + cσ⁵."""

    _path = "pretraining/polynomial"
    _data: ClassVar[dict[str, Any]] = {
        "presets": {
            "cubic": {"a": 1.5, "b": -0.5, "c": 0},
            "quintic": {"a": 3.4445, "b": -4.775, "c": 2.0315},
        }
    }
    a = real(1.5, 1, 4)
    b = real(-0.5, -6, 0)
    c = real(0, 0, 3)
    start = one_of(0.1, [0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 1])
    steps = whole(8, 0, 20)


_RACE = sweep.recorded("race")
_RATES = {rule: [run["rate"] for run in runs] for rule, runs in _RACE["runs"].items()}
_SHARED = 0.1


def _race() -> dict[str, Any]:
    best = {
        rule: min(runs, key=lambda run: run["bits"][-1])["rate"]
        for rule, runs in _RACE["runs"].items()
    }
    return _RACE | {"presets": {"shared": dict.fromkeys(best, _SHARED), "best": best}}


class Race(Figure):
    """Real runs, at one rate each for `momentum`, `adam` and `muon`, `against` steps or seconds."""

    _path = "pretraining/race"
    _data = _race
    momentum = one_of(_SHARED, _RATES["momentum"])
    adam = one_of(_SHARED, _RATES["adam"])
    muon = one_of(_SHARED, _RATES["muon"])
    against = one_of("steps", ["steps", "seconds"])


_BY_HEART = sweep.recorded("by-heart")
_STEPS = [moment["step"] for moment in _BY_HEART["moments"]]


def _by_heart() -> dict[str, Any]:
    best = min(_BY_HEART["moments"], key=lambda moment: moment["held_out"])
    return _BY_HEART | _presets("step", best=best["step"], last=_STEPS[-1])


class ByHeart(Figure):
    """A real run on a small text, at one of its recorded steps, with one `sample` from there."""

    _path = "pretraining/by-heart"
    _data = _by_heart
    step = one_of(_STEPS[-1], _STEPS)
    sample = one_of(1, [1, 2, 3])


def _budget() -> dict[str, Any]:
    stored = sweep.recorded("scaling")
    grid = [[run[key] for key in ("n", "d", "loss")] for run in stored["runs"]]
    ours = {
        "corner": [2.9, 4.4],
        "span": 2.5,
        "levels": [1.3, 1.4, 1.6, 1.9, 2.3, 3],
        "entropy": round(sweep.entropy(), 5),
    }
    pinned = {"runs": [*grid, sweep.larger()], "landmark": sweep.largest()}
    free = {"runs": [*grid, sweep.largest()], "landmark": sweep.larger()}
    published = {
        "corner": [7, 8.5],
        "span": 5.5,
        "levels": [1.8, 1.9, 2, 2.2, 2.5, 3, 4],
        "runs": [],
        "landmark": [70e9, 1.4e12],
    }
    laws = {"chinchilla": scaling.CHINCHILLA, "replication": scaling.REPLICATION}
    others = {name: published | {"law": law._asdict()} for name, law in laws.items()}
    fits = {"pinned": pinned, "free": free}
    maps = {name: ours | each | {"law": stored[name]["law"]} for name, each in fits.items()}
    return {"maps": maps | others}


class Budget(Figure):
    """A scaling `law`, with a `budget` and its `split`, each in per cent of its slider's length."""

    _path = "pretraining/budget"
    _data = _budget
    law = one_of("pinned", ["pinned", "free", "chinchilla", "replication"])
    budget = whole(50, 0, 100)
    split = real(75, 0, 100)


_FORMATS = ["float32", "float16", "bfloat16"]


class Bits(Figure):
    """A `number`, written as text, and the bits with which one `format` stores it."""

    _path = "pretraining/bits"
    _data: ClassVar[dict[str, Any]] = _presets(
        "number", tenth="0.1", odd="257", large="70,000", tiny="0.00000001"
    )
    _noted: ClassVar[dict[str, Any]] = {
        "usable": text("0.1", 60),
        "pattern": whole(0, 0, 2**32 - 1),
        "patternOf": one_of("bfloat16", _FORMATS),
    }
    number = text("0.1", 60)
    format = one_of("bfloat16", _FORMATS)
