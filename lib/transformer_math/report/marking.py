"""One student's result in each exercise. Only for code is a stored verdict ever believed."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from ..assignments import Assignment
from ..exercises.fresh import SEEDS, is_fresh
from ..exercises.kinds import Claim, Code
from ..exercises.registry import EXERCISES
from .grading.grade import grade
from .hand_ins import Attempt
from .mistakes import explanations
from .students import Student

RIGHT, WRONG, OTHER_NUMBERS, NO_CODE = "right", "wrong", "other numbers", "not checked: no code"
SPOTTED, NOT_SPOTTED = "spotted", "not spotted"


class Result(NamedTuple):
    #: One of the words above, or "not checked:" and another reason.
    word: str
    #: Every named mistake that was made on the way.
    mistakes: tuple[str, ...] = ()
    at_first_try: bool = False


@dataclass
class Marks:
    student: Student
    #: For each exercise or claim that was tried.
    results: dict[str, Result] = field(default_factory=dict)
    #: The attempts, as stored, whose verdicts are not those found here.
    disputed: list[Attempt] = field(default_factory=list)
    #: How many attempts were left out, because they were not at the exercise as it was set.
    elsewhere: int = 0
    #: The exercises and mistakes that this version of the course does not have.
    unknown: set[str] = field(default_factory=set)

    def total(self, ids: list[str], *, at_first_try: bool = False) -> int:
        results = (self.results[id] for id in ids if id in self.results)
        return sum(x.at_first_try if at_first_try else x.word == RIGHT for x in results)


class _Try(NamedTuple):
    stored: Attempt
    #: The same, as it is marked here.
    marked: Attempt
    #: It was made on the numbers that this student was set.
    is_own: bool


def marks(
    student: Student, assignment: Assignment | None, checked: Mapping[str, Result] | None = None
) -> Marks:
    """`checked` has the checker's own verdicts on the student's code, if it was asked for any."""
    found, tries = Marks(student), defaultdict[str, list[_Try]](list)
    for each in _tries(student, assignment, found):
        tries[each.stored.id].append(each)
    for id in dict.fromkeys([*tries, *(checked or {})]):
        # A cell's output has no time, and is the latest verdict. Version 1 has none either.
        tried = sorted(tries[id], key=lambda x: x.stored.at or ("~" if x.stored.ran else ""))
        found.disputed += dict.fromkeys(x.stored for x in tried if x.stored.right != x.marked.right)
        if assignment and isinstance(EXERCISES[id], Claim):  # there it gets no verdict on screen
            tried = tried[-1:]
        if isinstance(EXERCISES[id], Code):
            result = _of_code(id, tried, checked, found)
        else:
            result = _of(tried)
        known = explanations(id).keys()
        found.unknown |= {f"{id} ({name})" for name in set(result.mistakes) - known}
        found.results[id] = result._replace(mistakes=tuple(sorted(known & result.mistakes)))
    return found


def _tries(student: Student, assignment: Assignment | None, found: Marks) -> Iterator[_Try]:
    for file in student.files:
        name = file.content.name or student.name
        for attempt in file.content.attempts:
            if attempt.id not in EXERCISES:
                found.unknown.add(attempt.id)
            elif attempt.within not in ("", "assignment" if assignment else ""):
                found.elsewhere += 1
            elif not assignment:
                yield _Try(attempt, _marked(attempt), True)
            elif attempt.id in assignment.exercises:
                seed = assignment.seed(name, attempt.id)
                yield _Try(attempt, _marked(attempt), seed in (0, attempt.seed))


def _marked(attempt: Attempt) -> Attempt:
    exercise = EXERCISES[attempt.id]
    if isinstance(exercise, Code) and attempt.ran:
        return attempt
    seed = attempt.seed if is_fresh(exercise) else 0
    typed = attempt.answer if seed == 0 or seed in SEEDS else ""
    verdict, mistake, _ = grade(exercise, seed if typed else 0, typed)
    if isinstance(exercise, Claim) and mistake in ("true", "false"):
        mistake = "doubted" if exercise.holds else "believed"
    return attempt._replace(right=verdict == RIGHT, mistakes=(mistake,) * bool(mistake), ran=False)


def _of(tried: list[_Try]) -> Result:
    """A miss on other numbers also spends the first try, so that a new name gives no second."""
    mistakes = tuple(name for each in tried for name in each.marked.mistakes)
    own = [each.marked.right for each in tried if each.is_own]
    if not any(own):
        return Result(WRONG if own else OTHER_NUMBERS, mistakes)
    first = tried[0]  # in version 1, it also has the mistakes of the tries before it
    return Result(RIGHT, mistakes, own[0] and first.marked.right and not first.stored.mistakes)


def _of_code(
    id: str, tried: list[_Try], checked: Mapping[str, Result] | None, found: Marks
) -> Result:
    """Writing the code outranks finding someone else's slip, which is a different question."""
    written = [each for each in tried if each.marked.ran]
    told = _of(written) if written else None
    if checked is not None and (verdict := checked.get(id)):
        if told and {told.word, verdict.word} == {RIGHT, WRONG}:
            found.disputed.append(Attempt(id, told.word == RIGHT, (), ran=True))
        at_first_try = verdict.word == RIGHT and (not told or told.at_first_try)
        return Result(
            verdict.word, (told.mistakes if told else ()) + verdict.mistakes, at_first_try
        )
    if told:
        return (
            Result(NO_CODE, told.mistakes) if checked is not None and told.word == RIGHT else told
        )
    return Result(SPOTTED if any(each.marked.right for each in tried) else NOT_SPOTTED)
