"""Files as students hand them in, for the tests of `report`."""

import io
import json
import zipfile
from itertools import count

from transformer_math.assignments import Assignment, links
from transformer_math.exercises.fresh import asked
from transformer_math.exercises.registry import find
from transformer_math.report.hand_ins import FORMAT

NUMBER, CHOICE, CLAIM, CODE = (
    "fast.new-total",
    "fast.what-to-cache",
    "fast.only-a-basis",
    "fast.absorb",
)
_moments = count()


def link_to(ids, title="Week 5"):
    code = links.write(links.Content(b"abc", ids, title))
    return f"https://example.org/course/book/en/assignment.html?a={code}"


LINK = link_to([NUMBER, CHOICE, CLAIM, CODE])
SET = Assignment.from_link(LINK)


def saved(data):
    return json.dumps(data).encode()


def tried(answer=None, verdict="right", **more):
    """An attempt, which is later than any before it."""
    at = f"2026-12-01T09:00:00.{next(_moments):06}Z"
    typed = {"kind": "code"} if answer is None else {"kind": "box", "answer": answer}
    return {"at": at, "verdict": verdict, "mistakes": [], **typed, **more}


def worked(seed, mistake=None, **more):
    """An attempt at `NUMBER` with that seed's numbers: the right answer, or a mistake's."""
    number = asked(find(NUMBER), seed)
    value = number.mistakes[mistake] if mistake else number.answer
    verdict = "wrong" if mistake else "right"
    return tried(f"{value:.{number.decimals}f}", verdict, seed=seed, **more)


def own(student, mistake=None, assignment=SET):
    return worked(assignment.seed(student, NUMBER), mistake, **{"in": "assignment"})


def progress(attempts, code=None, **more):
    exercises = {id: {"attempts": each} for id, each in attempts.items()}
    for id, text in (code or {}).items():
        exercises.setdefault(id, {"attempts": []})["code"] = {"text": text}
    return {"format": FORMAT, "version": 2, "exercises": exercises, **more}


def hand_in(student, attempts, code=None, assignment=SET, **more):
    about = assignment.to_json(student) | more
    return saved(progress(attempts, code, name=student, assignment=about))


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", method) as archive:
        for name, content in files.items() if isinstance(files, dict) else files:
            archive.writestr(name, content)
    return buffer.getvalue()
