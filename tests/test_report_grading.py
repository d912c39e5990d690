"""`report`'s grader against the box's own JavaScript, on typed texts of every kind."""

import json
import random
import subprocess
from collections import Counter

from transformer_math._paths import PACKAGE
from transformer_math.exercises.fresh import SEEDS, is_fresh
from transformer_math.exercises.kinds import Claim, Number
from transformer_math.exercises.registry import EXERCISES
from transformer_math.report.grading.grade import Grade, grade
from transformer_math.site.runtime.programs import find_node
from transformer_math.widgets.boxes import question
from transformer_math.words import speaking

PROGRAM = """
import { readFileSync } from "node:fs";
const { gradeChoice, gradeNumber } = await import(process.argv[1]);
const graded = JSON.parse(readFileSync(0, "utf8")).map(([data, texts]) =>
  texts.map((typed) => (data.kind === "number" ? gradeNumber : gradeChoice)(data, typed)));
console.log(JSON.stringify(graded));
"""
SIGNS = "+ - − – * ** × · x / ÷ ⁄ ^ % ( ) [ ] , . _ ' ’ = ≈ ~ … ... √ π e E ² ⁻³ ½ ⅞ ０ ． ％"
WORDS = "sqrt pi PI sin cos exp ln log percent 퍼센트 m GiB 개 İ ΑΣ 𝐦 😀 ٣ Ⅳ 1e400 1e-400 0x1"
ODD = " \t\n\r\v\f\x1c\x85\xa0\u2009\u2028\u202f\u3000\ufeff\u200b\u2060\ud800"
PIECES = [*SIGNS.split(), *WORDS.split(), *ODD, " per cent", ", ", *"0011223456789", "000"]
FIXED = ["", " ", "1^1e400", "(-1)^(0/0)", "1/(1/0)", "0^0", "(-8)^(1/3)", "1/ln 0", "1/exp 999"]
FIXED += ["0.0e999", "1.0e-999", "1" * 80, "1" * 81, "1" + "𝐦" * 40, "(" * 39 + "1" + ")" * 39]


def spelt(rng, data):
    """A value that means something in the question, or is near one, as someone might write it."""
    value, decimals = (
        rng.choice([data["answer"]] * 5 + [*data["values"].values()]),
        data["decimals"],
    )
    value += rng.choice([*[0] * 7, 1, -1, 0.5, -0.5, 2, 0.05, 4e-4]) * 10**-decimals
    value *= rng.choice([1] * 6 + [1.0009, 0.9989, 1.009, -1, 100])
    places = max(0, decimals + rng.choice([0, 0, 0, -2, -1, 1, 2, 6]))
    plain, commas = f"{value:.{places}f}", f"{value:,.{places}f}"
    return rng.choice(
        [
            *[plain] * 4,
            f"{value:.9f}"[: -9 + places or None],
            f"{value:.{places}e}".replace("e", rng.choice(["e", "E", " x 10^", "×10**"])),
            f"{value * 100:.{max(0, places - 2)}f}{rng.choice(['%', ' percent', ''])}",
            commas,
            commas.replace(",", rng.choice(" _'’\u202f")),
            commas.translate(str.maketrans(",.", ".,")),
            f"{round(value * 840)}/840",
            f"{plain}{rng.choice(['', ' '])}{rng.choice([*data['units'], 'km']).upper()}",
            plain.translate({ord(c): ord(c) + 0xFEE0 for c in "0123456789."}),
            rng.choice(["ln(exp({}))", "√({0}*{0})", "{}π/pi", "{}cos 0", "= {}..."]).format(plain),
        ]
    )


def texts(rng, data):
    for _ in range(100):
        yield (text := spelt(rng, data))
        if rng.random() < 0.5:
            at = rng.randint(0, len(text))
            yield text[:at] + rng.choice(PIECES) + text[at + rng.randint(0, 1) :]
    yield from ("".join(rng.choices(PIECES, k=rng.randint(1, 6))) for _ in range(50))
    yield from FIXED


def test_every_grade_is_the_boxs():
    rng, cases = random.Random(0), []
    with speaking("ko"):  # whose boxes take the units of both editions
        for at, (id, exercise) in enumerate(EXERCISES.items()):
            if isinstance(exercise, Number):
                for seed in [0, rng.choice(SEEDS)] if is_fresh(exercise) else [0]:
                    cases.append((exercise, seed, data := question(id, seed), [*texts(rng, data)]))
            elif at % (16 if isinstance(exercise, Claim) else 4) == 0:
                data = question(id)
                options = [name for name, _ in data.get("options", [])]
                cases.append((exercise, 0, data, [*options, "true", "false", "True", ""]))
    script = (PACKAGE / "widgets" / "exercise" / "grade.js").as_uri()
    said = subprocess.check_output(
        [find_node().node, "--input-type=module", "-e", PROGRAM, script],
        input=json.dumps([case[2:] for case in cases]).encode(),
    )
    seen = Counter()
    for (exercise, seed, _, typed), grades in zip(cases, json.loads(said), strict=True):
        for text, theirs in zip(typed, grades, strict=True):
            assert grade(exercise, seed, text) == Grade(**theirs), (exercise.id, seed, text)
            seen["mistake" if "mistake" in theirs else theirs.get("verdict") or theirs["ask"]] += 1
    asks = "choose empty too-long not-finite unit several comma unreadable brackets spaces whole"
    assert seen.keys() == {*asks.split(), "close", "percent", "right", "wrong", "mistake"}
    assert seen.total() > 10_000 and min(seen[x] for x in ("right", "wrong", "mistake")) > 1000
