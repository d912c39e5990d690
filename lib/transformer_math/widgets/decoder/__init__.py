"""Chapter 11's live figures. Every setting can be passed by name, set later, and read back."""

import json
from collections.abc import Mapping
from typing import Any, ClassVar

import traitlets

from ...pretrained import Chat, LanguageModel
from ...pretraining import small
from ...words import catalogue
from ..live import Figure
from ..settings import one_of, real, switch, text, whole
from . import long_texts, readings
from .configs import CONFIGS

__all__ = ["Config", "Conversation", "Gate", "PastTheEnd", "SharedKeys", "TwoMoves"]


def _as_file(config: Mapping[str, Any]) -> str:
    return json.dumps(dict(config), indent=2, ensure_ascii=False)


class TwoMoves(Figure):
    """LayerNorm and RMSNorm of the row `scale` × (`x` + `shift`), and of a `crowd` of others."""

    _path = "decoder/two-moves"
    x = real([-1, 1.5, 2.5], -4, 4)
    shift = real(0, -1.5, 1.5)
    scale = real(1, 0.2, 1.5)
    crowd = switch(False)
    turn = real(350, 0, 360)
    tilt = real(20, -90, 90)


class Gate(Figure):
    """The output of one kind of hidden `unit` over its two readings, and at one `point` (a, b)."""

    _path = "decoder/gate"
    unit = one_of("gated", ["plain", "gated", "pair"])
    point = real([2, 1.5], -3, 3)
    turn = real(333, 0, 360)
    tilt = real(30, -90, 90)


class PastTheEnd(Figure):
    """The small decoder's dials at one `offset`, and its loss, slowed by a `factor` and `rule`."""

    _path = "decoder/past-the-end"
    _file = traitlets.Bytes().tag(sync=True)
    offset = whole(100, 0, long_texts.LENGTH - 1)
    factor = one_of(1, long_texts.FACTORS)
    rule = one_of("all", long_texts.RULES)

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self._file = long_texts.RECORDING.read_bytes()
        self._fixed = self._fixed | {"file": long_texts.RECORDING.stem}


class Config(Figure):
    """The model that the `text` of a config.json describes, with one `part` opened.

    It can also be given the file as a dict: `Config(pretrained.read_config(name))`.
    """

    _path = "decoder/config"
    _data: ClassVar[dict[str, Any]] = {
        "presets": {name: {"text": _as_file(config)} for name, config in CONFIGS.items()}
    }
    _noted: ClassVar[dict[str, Any]] = {"preset": one_of("smollm2", list(CONFIGS))}
    text = text(_as_file(CONFIGS["smollm2"]), 50_000)
    part = one_of(
        "attention",
        ["table", "positions", "norm-1", "attention", "norm-2", "network", "norm", "head"],
    )

    def __init__(self, config: Mapping[str, Any] | None = None, **settings: Any) -> None:
        if config is not None:
            if not isinstance(config, Mapping):
                raise TypeError(
                    "config must be a dict, as from pretrained.read_config, not a "
                    f"{type(config).__name__}. Give a file's text as text=…"
                )
            if "text" in settings:
                raise TypeError("give a config or its text, not both")
            settings["text"] = _as_file(config)
        super().__init__(**settings)


class SharedKeys(Figure):
    """Query `heads` that are given `kv_heads` sets of keys by a `rule`, with one `head` traced.

    If `kv_heads` does not divide `heads`, the next number below it that does is drawn.
    """

    _path = "decoder/shared-keys"
    _data: ClassVar[dict[str, Any]] = {"blocks": 30, "d_k": 64, "tokens": 8192}
    heads = one_of(9, [4, 6, 8, 9, 12, 16])
    kv_heads = whole(3, 1, 16)
    head = whole(5, 0, 15)
    rule = one_of("divide", ["divide", "remainder"])


def _conversation() -> dict[str, Any]:
    cutting = json.loads((small.FOLDER / "tokenizer.json").read_bytes())["model"]
    tokenizer = {key: cutting[key] for key in ("vocab", "merges")}
    return {**json.loads(readings.RECORDING.read_bytes()), "tokenizer": tokenizer}


class Conversation(Figure):
    """One `exchange` of a conversation with SmolLM2, after the earlier ones or `alone`.

    The last one has your own `text`. Given a model, as in `Conversation(model)`, the figure cuts it
    with that model's tokenizer, and answers it once it has been `sent`.
    """

    _path = "decoder/conversation"
    _data = _conversation
    exchange = whole(2, 1, len(readings.QUESTIONS) + 1)
    alone = switch(False)
    ids = switch(False)
    sent = text("", 200)
    text = text("", 200)
    #: What the model made of the text. It is empty with no model.
    _answer = traitlets.Dict().tag(sync=True)

    def __init__(self, model: LanguageModel | None = None, **settings: Any) -> None:
        if not (model is None or isinstance(model, LanguageModel)):
            raise TypeError(
                f"give a language model from pretrained.load, not a {type(model).__name__}"
            )
        chat = None if model is None else Chat(model)
        if "text" in settings:
            last = len(readings.QUESTIONS) + 1
            settings = {"exchange": last, "sent": settings["text"]} | settings
        super().__init__(**settings)
        if chat is not None:
            self.observe(lambda _change: self._work_out(chat), ["text", "sent"])
            self._work_out(chat)

    def _work_out(self, chat: Chat) -> None:
        found = {"problem": catalogue("widgets/decoder")["conversation"]["interrupted"]}
        earlier, answered = self._fixed["data"]["messages"], self.sent == self.text != ""
        try:
            found = readings.both_ways(chat, earlier, self.text, answered)
        except ValueError as problem:
            found = {"problem": str(problem)}
        finally:  # the figure is waiting, even if the kernel was interrupted
            self._answer = {"text": self.text, **found}
