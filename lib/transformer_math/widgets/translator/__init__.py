"""Chapter 8's live figures. Every setting can be passed by name, set later, and read back."""

import math
import re
import time
from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np
import traitlets
from IPython.display import DisplayHandle

from ... import _checks as check
from ...translation import Pair, Translator, generate, recorded_run
from ...words import catalogue
from ..live import Figure
from ..settings import one_of, switch, text, whole
from .menus import menus
from .moments import moment

__all__ = ["Blocks", "Curves", "Forming", "Translate"]


def _block(initial: int, vowel: int, final: int) -> dict[str, int]:
    return {"initial": initial, "vowel": vowel, "final": final}


class Blocks(Figure):
    """The Hangul block that has the numbers `initial`, `vowel` and `final`."""

    _path = "translator/blocks"
    _data: ClassVar[dict[str, Any]] = {
        "letters": {
            "initial": list("ㄱㄲㄴㄷㄸㄹㅁㅂㅃㅅㅆㅇㅈㅉㅊㅋㅌㅍㅎ"),
            "vowel": [chr(ord("ㅏ") + vowel) for vowel in range(21)],
            "final": ["", *"ㄱㄲㄳㄴㄵㄶㄷㄹㄺㄻㄼㄽㄾㄿㅀㅁㅂㅄㅅㅆㅇㅈㅊㅋㅌㅍㅎ"],
        },
        "sounds": {  # in the Revised Romanization, for a block that stands alone
            "initial": re.split(",", "g,kk,n,d,tt,r,m,b,pp,s,ss,,j,jj,ch,k,t,p,h"),
            "vowel": re.split(",", "a,ae,ya,yae,eo,e,yeo,ye,o,wa,wae,oe,yo,u,wo,we,wi,yu,eu,ui,i"),
            "final": re.split(",", ",k,k,k,n,n,n,t,l,k,m,l,l,l,p,l,m,p,p,t,t,ng,t,t,k,t,p,t"),
        },
        "presets": {
            "na": _block(2, 0, 0),
            "neo": _block(2, 4, 0),
            "gom": _block(0, 8, 16),
            "chaek": _block(14, 1, 1),
        },
    }
    initial = whole(18, 0, 18)
    vowel = whole(0, 0, 20)
    final = whole(4, 0, 27)


class Translate(Figure):
    """A translator that runs in the page, on some `text`: the shipped one, or one that you pass.

    `view` shows one `head`, or the beam of one `width` after `step` tokens.
    """

    _path = "translator/translate"
    _data: ClassVar[dict[str, Any]] = {
        "menus": menus(),
        "presets": {
            "shuffled": {"text": "생선을 부엌에서 고양이가 어제 먹었어요."},
            "counted": {"text": "학생이 세 시에 비싼 책 두 권을 샀어요?"},
            "withheld": {"text": "사슴이 소녀를 만났어."},
            "outside": {"text": "오늘 날씨가 정말 좋네요."},
        },
    }
    _noted: ClassVar[dict[str, Any]] = {"built": whole([0] * 8, 0, 999)}
    _file = traitlets.Bytes().tag(sync=True)
    text = text("나는 너를 사랑해", 60)
    view = one_of("plain", ["plain", "heads", "beam"])
    head = whole(4, 0, 63)
    width = whole(4, 1, 6)
    step = whole(200, 1, 200)
    normalise = switch(True)

    def __init__(self, translator: Translator | None = None, **settings: Any) -> None:
        super().__init__(**settings)
        if not isinstance(translator, Translator | None):
            raise TypeError(f"translator must be a Translator, not {type(translator).__name__}")
        self._file = (translator or Translator.load())._bytes()
        self._fixed = self._fixed | {"file": "translator"}  # what the website runs in its place


class Forming(Figure):
    """One `head`'s cross-attention on one `sentence`, at each `moment` that was recorded.

    `pairs` are the sentences on which the heads are scored, and three of them are shown. With
    none, it has a single moment: the shipped translator.
    """

    _path = "translator/forming"
    moment = whole(100, 0, 100)
    sentence = one_of(0, [0, 1, 2])
    head = whole(4, 0, 63)

    def __init__(self, pairs: Sequence[Pair] | None = None, **settings: Any) -> None:
        super().__init__(**settings)
        self._scored = list(generate(size=1, held_out=50).dev if pairs is None else pairs)
        self._shown = [pair for pair in self._scored if 5 <= len(pair.korean.split()) <= 6][:3]
        self._shown = self._shown or self._scored[:3]
        self._moments: list[dict[str, Any]] = []
        if pairs is None:
            shipped = Translator.load()
            self.record(shipped.notes["steps"], shipped)

    def record(self, step: int, translator: Translator) -> None:
        """Add a moment: how `translator` attends, after so many steps of training."""
        step = check.whole("step", step, least=0)
        self._moments = [moment for moment in self._moments if moment["step"] < step]
        self._moments.append(moment(step, translator, self._shown, self._scored))
        pairs = [
            {"korean": pair.korean.split(), "english": pair.english.split(), "links": pair.links}
            for pair in self._shown
        ]
        heads = translator.model.settings["n_heads"]
        self._show({"moments": self._moments[-101:], "pairs": pairs, "heads": heads})


class Curves(Figure):
    """Loss curves of `steps` steps each, read after a `share` of them, in per cent.

    Showing it is left to `record`. With no `steps`, it is the recorded run on Tatoeba.
    """

    _path = "translator/curves"
    share = whole(100, 0, 100)

    def __init__(self, steps: int | None = None, **settings: Any) -> None:
        super().__init__(**settings)
        self._steps = None if steps is None else check.whole("steps", steps)
        self._losses: dict[str, list[float]] = {}
        self._handle, self._drawn = DisplayHandle(), -math.inf
        if steps is None:
            record = recorded_run()
            names = catalogue("widgets/translator")["curves"]["recorded"]
            runs = [{"name": names[key], "points": record["curves"][key]} for key in names]
            self._show({"unit": "seconds", "end": record["seconds"], "runs": runs})

    def record(self, name: str, step: int, loss: float, last: bool = False) -> None:
        """Add one step's loss to the curve of that name. `last` ends the curve early."""
        if self._steps is None or not 1 <= step <= self._steps:
            raise ValueError(f"step must be from 1 to the figure's {self._steps} steps, not {step}")
        if not math.isfinite(loss):
            raise ValueError(f"the loss is {loss} at step {step}. Try a lower learning rate.")
        first = not self._losses
        self._losses[name] = [*self._losses.pop(name, [])[: step - 1], loss]
        running = step < self._steps and not last
        if not running or time.monotonic() > self._drawn + 0.5:
            self._drawn = time.monotonic()
            runs = [{"name": n, "points": self._points(x)} for n, x in self._losses.items()]
            self._show({"unit": "steps", "end": self._steps, "runs": runs, "running": running})
            if first:
                self._handle.display(self)
            if not running:
                self._handle.update(self)  # so that a saved notebook keeps the finished curve

    def _points(self, losses: list[float]) -> list[list[float]]:
        """The first loss, and then the mean of each hundredth of the run."""
        every = math.ceil((self._steps or 1) / 100)
        ends = sorted({1, *range(every, len(losses), every), len(losses)})
        return [[end, round(float(np.mean(losses[max(0, end - every) : end])), 3)] for end in ends]
