"""What a teacher should look into before an assignment's marks go in a gradebook."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from ..assignments import Assignment, normalised
from ..exercises.fresh import is_fresh
from ..exercises.registry import EXERCISES
from .paths import fits
from .students import Student

#: One seed in a hundred fits by chance, and in a large class two attempts may share a moment.
_ENOUGH = 2
#: In a smaller class, names that do not fit are pointed out even if they are most of them.
_SMALL_CLASS = 5


def note_doubts(assignment: Assignment, found: list[Student]) -> bool:
    """Add to each student's notes. False if typed names and the platform's cannot be compared."""
    for student in found:
        for content in (file.content for file in student.files):
            if not content.assignment:
                student.notes["no-assignment"] = []
            elif content.assignment.exercises != assignment.exercises:
                student.notes["other-exercises"] = []
            _note(student, "formerly", content.formerly)
        if len({file.place if file.origin.account else file for file in student.files}) > 1:
            student.notes["several-files"] = []
    _note_same_numbers(assignment, found)
    _note_same_attempts(found)
    return _note_misfits(found)


def _note(student: Student, key: str, others: Iterable[str]) -> None:
    if everyone := [*dict.fromkeys([*student.notes.get(key, []), *others])]:
        student.notes[key] = everyone


def _note_pair(key: str, one: Student, other: Student) -> None:
    if one is not other:
        _note(one, key, [other.name])
        _note(other, key, [one.name])


def _note_misfits(found: list[Student]) -> bool:
    """A class that types student numbers, or names in another script, has nothing to compare."""
    named = [(s, f) for s in found for f in s.files if f.origin.system and f.typed]
    misfits = [(s, f) for s, f in named if not fits(f.content.name, f.origin)]
    odd, everyone = (len({id(s) for s, _ in pairs}) for pairs in (misfits, named))
    if everyone >= _SMALL_CLASS and odd > everyone / 2:
        return False
    for student, file in misfits:
        _note(student, "misfit", [file.origin.names[-1]])
    return True


def _note_same_numbers(assignment: Assignment, found: list[Student]) -> None:
    """Two rows have one typed name, or one's answers were given on the other's numbers."""
    fresh = [id for id in assignment.exercises if is_fresh(EXERCISES[id])]
    owners = defaultdict[str, list[Student]](list)
    for student in found:
        for name in {normalised(file.content.name) for file in student.files} - {""}:
            for other in owners[name]:
                _note_pair("same-numbers", student, other)
            owners[name].append(student)
    seeds = {name: {(id, assignment.seed(name, id)) for id in fresh} for name in owners}
    for student in found:
        for content in (file.content for file in student.files):
            met = {(x.id, x.seed) for x in content.attempts if x.within == "assignment"}
            met = {(id, seed) for id, seed in met if id in fresh}
            others = met - seeds.get(normalised(content.name), set())
            names = {normalised(name) for name in content.formerly} & owners.keys()
            if len(others) >= _ENOUGH:
                names |= {name for name, theirs in seeds.items() if others <= theirs}
            for name in sorted(names):
                for other in owners[name]:
                    _note_pair("same-numbers", student, other)


def _note_same_attempts(found: list[Student]) -> None:
    """A copied file has the other's attempts, to the millisecond."""
    makers = defaultdict[tuple[str, str], list[int]](list)
    for at, student in enumerate(found):
        moments = {(attempt.id, attempt.at) for attempt in student.attempts if attempt.at}
        shared = Counter(other for moment in moments for other in makers[moment])
        for other in sorted(other for other, times in shared.items() if times >= _ENOUGH):
            _note_pair("same-attempts", student, found[other])
        for moment in moments:
            makers[moment].append(at)
