"""The box that shows an exercise or a tempting claim."""

from typing import Any

import traitlets

from ..exercises.fresh import SEEDS, asked, is_fresh
from ..exercises.kinds import Choice, Claim, Code, Exercise, Number, Slip, body
from ..exercises.registry import NUMBERS, find
from ..words import LANGUAGES, catalogue, comments_in, language, speaking
from . import markup
from .live import Live
from .recorder import Recorder
from .settings import setting, whole


class Box(Live):
    """`answer` is what was submitted. `verdict` is then "right" or "wrong", or "" if unclear.

    A `seed` other than 0 means that the reader has asked for new numbers.
    """

    answer = setting(traitlets.Unicode())
    verdict = setting(traitlets.Unicode())
    mistake = setting(traitlets.Unicode())
    seed = whole(0, 0, SEEDS[-1])
    _answer = traitlets.Dict().tag(sync=True)

    @traitlets.observe("seed")
    def _ask_again(self, _change: object) -> None:
        with speaking(self._fixed["words"]["code"]):
            self._answer = question(self._fixed["name"], self.seed)

    @traitlets.observe("verdict")
    def _answered(self, _change: object) -> None:
        Recorder.refresh()


def exercise(id: str) -> Box:
    """Show the exercise or tempting claim with this id."""
    found, words = find(id), catalogue("widgets/exercise")["box"]
    data = question(id)
    if isinstance(found, Claim):
        title = words["claim"]
    else:
        title = f"{words['exercise'].format(number=data['number'])}: {data['title']}"
    text = found.words.get("prompt") or found.words["claim"]
    fixed = {"module": "exercise/box.js", "attribute": "data-exercise", "name": id}
    about = markup.paragraphs(f"**{title}.** {text}")
    Recorder.refresh()
    return Box(fixed | {"words": words, "data": data}, about, {})


def question(id: str, seed: int = 0) -> dict[str, Any]:
    """All that a box needs to ask an exercise or a claim, and to grade it."""
    found = find(id)
    if isinstance(found, Number) and seed:
        return _question(asked(found, seed)) | {"seed": seed}
    if seed:
        raise ValueError(f"{id!r} has no numbers to change, so its seed must be 0")
    return _claim(found) if isinstance(found, Claim) else _question(found)


def values(number: Number) -> dict[str, Any]:
    """Its answer and mistakes. They are rounded, so that every machine stores the same notebook."""
    mistakes = {name: round(float(value), 9) for name, value in number.mistakes.items()}
    return {"answer": round(float(number.answer), 9), "values": mistakes}


def _claim(claim: Claim) -> dict[str, Any]:
    return {
        "kind": "claim",
        "prompt": markup.paragraphs(claim.words["claim"]),
        "answer": "true" if claim.holds else "false",
        "solution": markup.paragraphs(claim.words["explanation"])
        + markup.python(comments_in(language(), body(claim.evidence), claim.folder))
        + markup.printed(claim.printed()),
    }


def _question(found: Exercise) -> dict[str, Any]:
    words = found.words
    data = {"number": NUMBERS[found.id], "title": words["title"], "level": words["level"]}
    data |= {key: markup.paragraphs(words[key]) for key in ("prompt", "hint", "solution")}
    if isinstance(found, Code):
        solution = markup.python(found.shown()) + data["solution"]
        return data | _spot_the_slip(found) | {"kind": "code", "solution": solution}

    data["mistakes"] = {name: markup.paragraphs(text) for name, text in words["mistakes"].items()}
    if isinstance(found, Choice):
        options = [[name, markup.phrase(text)] for name, text in words["options"].items()]
        return data | {"kind": "choice", "answer": found.answer, "options": options}
    assert isinstance(found, Number)
    return data | {
        "kind": "number",
        **values(found),
        "fresh": is_fresh(found),
        "decimals": found.decimals,
        "units": _units(found),
    }


def _units(number: Number) -> list[str]:
    """What may follow the typed number, in the reader's language and then in the original."""
    listed = ", ".join(number.words_in(c).get("units", "") for c in (language(), LANGUAGES[0]))
    return list(dict.fromkeys(filter(None, listed.split(", "))))


def _spot_the_slip(code: Code) -> dict[str, Any]:
    """For whoever cannot write code just now: which slip was made in this function?"""
    words = catalogue("widgets/exercise")["spot"]
    made, *others = (next(s for s in code.slips if s.name == name) for name in code.spot)
    found = words["found-slip"].format(**_changed_line(code, made))
    return {
        "spot": markup.paragraphs(words["question"]) + markup.python(code.shown(made)),
        "answer": made.name,
        "options": [[name, markup.phrase(code.words["spot"][name])] for name in sorted(code.spot)],
        "praise": markup.paragraphs(found),
        "mistakes": {
            slip.name: markup.paragraphs(
                words["other-slip"].format(**_changed_line(code, slip, made))
            )
            for slip in others
        },
    }


def _changed_line(code: Code, slip: Slip, *made: Slip) -> dict[str, str]:
    """The first line that `slip` changes. Slips already `made` stay in, so as not to mend them."""
    made = made if slip.right in code.source(*made) else ()
    before, after = code.shown(*made), code.shown(*made, slip)
    lines = zip(before.splitlines(), after.splitlines(), strict=False)
    right, wrong = next(pair for pair in lines if pair[0] != pair[1])
    return {"right": right.strip(), "wrong": wrong.strip()}
