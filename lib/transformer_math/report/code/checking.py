"""Checking a class's code: each distinct answer once, and never beside another student's.

Code can change the Python that it runs in. So two answers share a process only if exactly the same
students handed in both: whatever one does to the other's verdict, it does only to its own authors.
"""

import sys
import threading
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor, as_completed
from typing import Any

import proclimits
import psutil
from tqdm import tqdm

from ...errors import CommandError
from ...exercises.kinds import Code
from ...exercises.registry import EXERCISES
from ...words import catalogue
from ..marking import RIGHT, WRONG, Result
from ..sheets import Sheet
from .confined import MOST_BYTES, Confined, Ended
from .questions import TooLong, questions
from .supplies import Supplies, supplies

MOST_PROCESSES = 8
#: For finding the answers in one file, and what they need.
SECONDS_TO_READ = 30.0
#: What a forged reply can raise, as it is read.
_MISSHAPEN = LookupError, TypeError, AttributeError, ValueError, RecursionError


def checked(sheet: Sheet) -> list[dict[str, Result]]:
    """For each student, the best verdict on each exercise for which they handed in code."""
    exercises = [each for each in map(EXERCISES.get, sheet.ids) if isinstance(each, Code)]
    found: list[dict[str, Result]] = [{} for _ in sheet.students]
    authors, ids = defaultdict[str, set[int]](set), dict[str, str]()
    for at, student in enumerate(sheet.students):
        for file in student.files:
            deadline = time.monotonic() + SECONDS_TO_READ
            for exercise in exercises:
                try:
                    for question in questions(file.content, exercise, sheet.assignment, deadline):
                        authors[question].add(at)
                        ids[question] = exercise.id
                except TooLong:
                    found[at][exercise.id] = _unchecked("too long")
    batches = defaultdict[frozenset[int], list[str]](list)
    for question, theirs in authors.items():
        batches[frozenset(theirs)].append(question)

    results = _all_of([*batches.values()]) if batches else {}
    for question, theirs in authors.items():
        if result := results[question]:
            for at in theirs:
                both = result, found[at].get(id := ids[question], result)
                found[at][id] = max(both, key=lambda x: (x.word == RIGHT, x.word == WRONG))
    return found


def processes() -> int:
    """How many to run at once. The checker has clocks of its own, so each needs a whole core."""
    cores = min(psutil.cpu_count(logical=False) or 1, proclimits.get_cpu_limit() or MOST_PROCESSES)
    budget = proclimits.get_memory_budget()
    memory = budget.limit if budget else psutil.virtual_memory().available
    return max(1, int(min(MOST_PROCESSES, cores, memory // MOST_BYTES)))


def _all_of(batches: list[list[str]]) -> dict[str, Result | None]:
    given, stop, results = supplies(), threading.Event(), dict[str, Result | None]()
    pool = ThreadPoolExecutor(processes())
    title, total = catalogue("report")["code"]["checking"], sum(map(len, batches))
    try:
        with tqdm(desc=title, total=total, unit="", disable=None, file=sys.stderr) as bar:
            for done in as_completed(pool.submit(_one_batch, x, given, stop) for x in batches):
                results |= done.result()
                bar.update(len(done.result()))
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)
    return results


def _one_batch(
    batch: list[str], given: Supplies, stop: threading.Event
) -> dict[str, Result | None]:
    """An answer that ends the process, or spoils it, costs only itself: the rest get another."""
    results = dict[str, Result | None]()
    while len(results) < len(batch) and not stop.is_set():
        try:
            with Confined(given, stop) as python:
                python.start()
                for question in batch[len(results) :]:
                    results[question] = _answered(python, question)
                    if python.is_spent:
                        break
        except (Ended, OSError) as error:
            raise CommandError(
                catalogue("report")["code"]["not-started"].format(problem=error)
            ) from None
    return results


def _answered(python: Confined, question: str) -> Result | None:
    """A wrong answer's verdict comes before its diagnosis, and stands if that is cut short."""
    told: dict[str, Any] = {}
    try:
        try:
            for each in python.ask(question):
                told |= each
        except Ended as ended:
            told["ended"] = ended.reason
        return _result(told)
    except _MISSHAPEN:
        return _unchecked("crashed")


def _result(reply: dict[str, Any]) -> Result | None:
    """None for a stub that was never touched."""
    if verdict := reply.get("verdict"):
        mistakes = tuple(name for name in verdict["mistakes"] if isinstance(name, str))
        return (
            Result(RIGHT if verdict["passed"] else WRONG, mistakes)
            if verdict["attempted"]
            else None
        )
    if ended := reply.get("ended"):
        return _unchecked(ended if ended in ("time", "memory") else "crashed")
    raised = reply["raised"]
    is_elsewhere = raised.get("jupyter") or raised["kind"] == "ModuleNotFoundError"
    return _unchecked("needs Jupyter") if is_elsewhere else Result(WRONG)


def _unchecked(reason: str) -> Result:
    return Result(f"not checked: {reason}")
