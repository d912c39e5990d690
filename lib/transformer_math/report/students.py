"""Which files are one student's. Whatever is guessed, or in doubt, is noted on the row."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations, product
from pathlib import PurePath
from typing import TypeVar

from .hand_ins import Attempt, HandIn
from .paths import Origin, are_one_name, folded, origins, words_of

T = TypeVar("T")


@dataclass(eq=False)
class File:
    #: Within the teacher's folder.
    path: PurePath
    content: HandIn
    origin: Origin

    @cached_property
    def typed(self) -> str:
        return folded(self.content.name)

    @cached_property
    def place(self) -> tuple[str, ...]:
        """Equal for files that came from one account, or under one name."""
        if self.origin.account:
            return self.origin.realm, self.origin.account, folded(self.origin.names[0])
        named = self.origin.names and self.origin.groups + self.origin.names
        return tuple(map(folded, named)) or ("", self.path.as_posix())

    @cached_property
    def history(self) -> set[tuple[str, ...]]:
        """What every later copy of this file holds too. A cell's output forgets its mistakes."""
        facts, first = set[tuple[str, ...]](), dict[str, str]()
        for each in self.content.attempts:
            facts |= {(each.id,), (each.id, "right")} if each.right else {(each.id,)}
            if each.at:
                facts.add((each.id, "first tried", first.setdefault(each.id, each.at)))
            if each.at or not each.ran:
                facts |= {(each.id, "made", name) for name in each.mistakes}
        return facts

    def contradicts(self, other: "File") -> bool:
        """Both hold the same exercise, and neither can be a later copy of the other."""
        mine, theirs = self.history, other.history
        alike = self.content.kind == other.content.kind
        return alike and bool(mine & theirs) and not (mine <= theirs or theirs <= mine)


@dataclass
class Student:
    files: list[File]
    #: Unique in the class.
    name: str = ""
    #: For the teacher to check: a key among the report's words, and any other rows concerned.
    notes: dict[str, list[str]] = field(default_factory=dict)

    @property
    def attempts(self) -> list[Attempt]:
        return [attempt for file in self.files for attempt in file.content.attempts]


def students(handed_in: Mapping[PurePath, HandIn]) -> list[Student]:
    """Every file goes to exactly one student."""
    files = [File(path, handed_in[path], origin) for path, origin in origins(handed_in).items()]
    bundles = [
        bundle for here in _grouped(files, lambda file: file.place) for bundle in _part(here)
    ]
    typed = {file.typed for file in files}
    found: list[Student] = []
    for namesakes in _grouped(bundles, lambda bundle: _known_as(bundle, typed)):
        if any(_are_two(a, b) for a, b in combinations(namesakes, 2)):
            found += map(Student, namesakes)
        else:
            found.append(Student([file for bundle in namesakes for file in bundle]))
    _name(found)
    for student in found:
        student.notes = {key: [] for key in _doubts(student.files)}
    _note_alike(found)
    return sorted(found, key=lambda student: student.name.casefold())


def _grouped(items: Iterable[T], key: Callable[[T], Hashable]) -> list[list[T]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return list(groups.values())


def _part(files: list[File]) -> list[list[File]]:
    """The files of one place are one student's, unless what is in them says that they are not."""
    numbered = [file for file in files if file.origin.numbered]
    typed = [file for file in files if file.typed]
    shared = (
        not are_one_name({file.content.name for file in typed})
        or any(
            a.typed != b.typed and a.content.kind == b.content.kind
            for a, b in combinations(typed, 2)
        )
        or any(a.contradicts(b) for a, b in product(numbered, files))
    )
    if files[0].origin.account or not shared:
        return [files]
    return _grouped(files, lambda file: file.typed or (file if file.origin.numbered else None))


def _typed_name(files: list[File]) -> str:
    names = Counter(file.content.name for file in files if file.typed)
    return max(names, key=lambda name: (len(folded(name)), names[name]), default="")


def _known_as(bundle: list[File], typed: set[str]) -> Hashable:
    """What joins bundles from different places. A guess joins nothing, unless someone typed it."""
    if name := _typed_name(bundle):
        return folded(name)
    first = bundle[0]
    name = folded(first.origin.names[-1]) if first.origin.names else ""
    if name and (name in typed or first.origin.system == "Moodle"):
        return name
    return first


def _are_two(these: list[File], those: list[File]) -> bool:
    """Is there evidence that two bundles with one name are two people?"""
    a, b = these[0].origin, those[0].origin
    if a.realm and a.realm == b.realm:
        return a.account != b.account
    if a.groups and b.groups and list(map(folded, a.groups)) != list(map(folded, b.groups)):
        return True
    if a.system == b.system == "Moodle" or not (a.names and b.names):
        return False
    return any(this.contradicts(that) for this, that in product(these, those))


def _from_path(file: File) -> str:
    named = file.origin.names and file.origin.groups + file.origin.names
    return "/".join(named) or file.path.as_posix()


def _name(found: list[Student]) -> None:
    """The typed name, or else the path's. Rows that would have one name get their places too."""
    for student in found:
        student.name = _typed_name(student.files) or _from_path(student.files[0])
    details: list[Callable[[File], str]] = [
        lambda file: file.origin.account or _from_path(file),
        lambda file: file.path.as_posix(),
    ]
    for namesakes in _grouped(found, lambda student: folded(student.name)):
        if len(namesakes) > 1:
            for detail in details:
                told = [detail(student.files[0]) for student in namesakes]
                if len(set(told)) == len(told):
                    break
            for student, where in zip(namesakes, told, strict=True):
                student.name += f" ({where})" if where != student.name else ""
    for student in found:
        student.name = unicodedata.normalize("NFC", student.name)


def _doubts(files: list[File]) -> Iterator[str]:
    typed = [bool(file.typed) for file in files]
    if not any(typed):
        yield "guessed" if files[0].origin.names else "nameless"
    elif not all(typed):
        yield "partly-guessed"
    if len({file.typed for file in files} - {""}) > 1:
        yield "several-names"
    if len({file.place for file in files if file.origin.names}) > 1:
        yield "several-places"
    for a, b in combinations(files, 2):
        same = a.content.kind == b.content.kind
        if a.contradicts(b) or (same and a.history != b.history and not (a.typed and b.typed)):
            yield "differing"


def _note_alike(found: list[Student]) -> None:
    """Rows may be one student if they share a place, or if one's name is within the other's."""
    names = [_spellings(student) for student in found]
    places = [{file.place for file in _telling(student)} for student in found]
    for i, j in combinations(range(len(found)), 2):
        if places[i] & places[j] or any(a <= b or b <= a for a, b in product(names[i], names[j])):
            found[i].notes.setdefault("alike", []).append(found[j].name)
            found[j].notes.setdefault("alike", []).append(found[i].name)


def _telling(student: Student) -> list[File]:
    """The files whose paths may say whose they are. An assignment's may all be named alike."""
    return [file for file in student.files if not file.content.assignment]


def _spellings(student: Student) -> set[frozenset[str]]:
    """Each name that the student goes by, as one word and as a set of words."""
    names = {file.content.name for file in student.files}
    names |= {
        name for f in _telling(student) for name in (" ".join(f.origin.names), *f.origin.names[-1:])
    }
    spelt = {words_of(name) for name in names}
    return (spelt | {frozenset([folded(name)]) - {""} for name in names}) - {frozenset()}
