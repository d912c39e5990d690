"""What a file's path suggests about whose it is. All of it is a guess, and is reported as one."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Mapping
from pathlib import PurePath
from typing import NamedTuple

from .._paths import chapters
from ..words import LANGUAGES
from .hand_ins import ENDING, HandIn


def _words(*patterns: str) -> re.Pattern[str]:
    """Any of these, but not within a longer word. An underscore parts words too."""
    return re.compile(rf"(?<![^\W_])(?:{'|'.join(patterns)})(?![^\W_])", re.I)


_GAP = r"[ _#-]?"
_TITLES = "|".join(path.stem[3:].replace("-", _GAP) for path in chapters())
_OURS = rf"(?:(?:[01]?\d{_GAP})?(?:{_TITLES})|progress)"
_TITLED = _words(_OURS)
_COPY = _words(
    r"\([^()]*conflicted copy[^()]*\)",
    r"copy[ _]of|copy ?\d{0,2}|복사본|(?:ipynb의[ _])?사본|kopie|copie|copia",
    r"(?<=-)(?:new(?:-\d\d?)?|checkpoint)",
)
#: What a browser, Canvas or Finder adds to the second file of one name, whoever made it.
_NUMBER = re.compile(rf" ?\(\d{{1,3}}\)|(?<![^\W_])({_OURS}|{_COPY.pattern})[ -]\d{{1,2}}$", re.I)
#: These say what the work is, or when it was done, and not whose it is.
_NOT_A_NAME = _words(
    r"transformer-math(?:-main|-master|(?!-))",
    rf"(?:transformer-math-)?{_OURS}(?:[_-](?-i:{'|'.join(LANGUAGES)})$)?",
    r"my-notebooks|(?-i:book|course)|untitled\d*|file responses",
    rf"week{_GAP}(?:one|two|three|four|five|six|seven|eight|nine|ten)",
    rf"(?:week|wk|w|hw|homework|assignment|lesson|lecture|chapter|ch|unit|lab|day|v){_GAP}\d\d?",
    rf"(?:ps|pset|problem{_GAP}set|version|attempt|solutions?){_GAP}\d\d?",
    r"submitted|attachment\(s\)|archive|아카이브|압축 ?파일",
    r"homework|hw|assignments?|submissions?|downloads?|handed[ _-]in|hand-?ins?|notebooks",
    r"final|late|answers|solutions?|backup",
    r"제?\d\d? ?(?:주차|주|장|차시|강)",
    r"(?:과제|숙제|실습) ?\d{0,2}|제출[물용]?|최종본?|수정본?|다운로드",
    r"20\d\d-\d\d-\d\d(?:[T _]\d\d[-:._]?\d\d(?:[-:._]?\d\d)?Z?)?",
)
#: Google Drive's ZIP of a folder, such as Classroom keeps for each assignment.
DRIVE = re.compile(r"(?P<folder>.*)-\d{8}T\d{6}Z(?:-\d+)+")
#: A folder of this kind names no student, but two Kims in two of them are two people.
_GROUP = re.compile(
    rf"(?:class|section|group|period|cohort){_GAP}(?:\d+[a-z]?|(?<![a-z])[a-z])"
    r"|(?:mon|tues|wednes|thurs|fri)day|(?:\d학년 ?)?(?:\d\d?|[a-z가나다라]) ?분?반|\d\d?조",
    re.I,
)
#: How each system names what it hands to a teacher. What follows is the student's own name for it.
_SYSTEMS = {
    "Moodle": re.compile(r"(?P<name>.+?)_(?P<account>\d+)_assignsubmission_file"),
    "Blackboard": re.compile(
        r"[^_]+(?:_\d\d?)*_(?P<account>(?P<name>.+?))_(?:attempt|시도)_\d{4}(?:-\d\d){5}"
    ),
    "Brightspace": re.compile(r"(?P<account>\d+)-\d+ - (?P<name>.+?) - [^-]*\b20\d\d(?!\d)"),
    "Canvas": re.compile(
        r"(?P<name>\S+?)_(?:(?:LATE|late)_)?(?P<account>[1-9]\d*)_(?P<upload>[1-9]\d\d+)_(?=.)"
    ),
}


class Origin(NamedTuple):
    #: What may be the student's name, a folder at a time. It is empty if nothing may be.
    names: tuple[str, ...]
    #: The folders of classes, such as "section 2".
    groups: tuple[str, ...] = ()
    #: The system that named the file, and the number or login by which it knows the student.
    system: str = ""
    account: str = ""
    #: Where accounts can be compared. Moodle numbers its students afresh for each assignment.
    realm: str = ""
    #: How many of the names come from folders.
    depth: int = 0
    #: True if it was renamed, as "(1)", because another file had its name.
    numbered: bool = False


def folded(name: str) -> str:
    """Equal for names that differ in case, spacing, hyphens or Unicode form. 1-2 is not 12."""
    letters = (c for c in unicodedata.normalize("NFKC", name) if c.isprintable())
    spaced = re.sub(r"[\s_.,'’-]+", " ", "".join(letters))
    return re.sub(r"(?<!\d) | (?!\d)", "", spaced).casefold()


def words_of(name: str) -> frozenset[str]:
    return frozenset(map(folded, re.split(r"[\s_,.]+", name))) - {""}


def are_one_name(names: Collection[str]) -> bool:
    """Is each a form of the longest, as Minji is of Kim Minji, and 민지 of 김민지?"""
    full = max(names, key=lambda name: len(folded(name)), default="")
    forms = {folded(full), re.sub("^[가-힣](?=[가-힣]{2}$)", "", folded(full))}
    return all(folded(name) in forms or words_of(name) <= words_of(full) for name in names)


def fits(typed: str, origin: Origin) -> bool:
    """Could a system know that student by this name, number or login?

    Canvas runs the names together, with the family name first. A login has only a part of them.
    """
    theirs, words = folded(origin.names[-1]), words_of(typed)
    found = [word in theirs for word in words]
    if origin.system == "Blackboard":
        return any(word in theirs for word in words if len(word) > 1)
    is_within = all(word in folded(typed) for word in words_of(origin.names[-1]))
    return all(found) or is_within or folded(origin.account) in words


def origins(files: Mapping[PurePath, HandIn]) -> dict[PurePath, Origin]:
    """Read the paths within the teacher's folder, each in the light of the others."""
    parts = {path: _parts(path) for path in files}
    false = _false_uploads([part for each in parts.values() for part in each])
    found = {
        path: _by_system(each, false) or _by_hand(each, files[path].name)
        for path, each in parts.items()
    }
    folders = defaultdict(list)
    for path, origin in found.items():
        if origin.depth:
            folders[origin.groups, origin.names[: origin.depth]].append(path)
    for (_, names), paths in folders.items():
        if _is_one_students(names[-1], {path: files[path] for path in paths}):
            kinds = [files[path].kind for path in paths]
            for path in paths:
                if kinds.count(files[path].kind) == 1:
                    found[path] = found[path]._replace(names=names)
    return found


def _is_one_students(folder: str, files: Mapping[PurePath, HandIn]) -> bool:
    """Something in it goes by the folder's name, and nothing points to two people."""
    stems = {path: _parts(path)[-1] for path in files}
    own = {path: _name_in(stem) for path, stem in stems.items()}
    signed = {own[path] for path in files if _TITLED.search(stems[path])}
    by_kind = defaultdict(set)
    for path, content in files.items():
        by_kind[content.kind].add(own[path])
    typed = {content.name for content in files.values()} - {""}
    is_owned = any(folded(name) in ("", folded(folder)) for name in own.values()) or any(
        are_one_name([folder, name]) for name in typed
    )
    return is_owned and all(map(are_one_name, [signed, typed, *by_kind.values()]))


def _parts(path: PurePath) -> list[str]:
    *folders, file = (unicodedata.normalize("NFC", part) for part in path.parts)
    folders = [re.sub(r"(?i)\.zip$", "", folder) for folder in folders]
    ours = {name for found in map(DRIVE.fullmatch, folders) if found for name in found.group(0, 1)}
    folders = [folder for folder in folders if folder not in ours]
    return [*folders, ENDING.sub(lambda ending: ending[3] or "", file)]


def _false_uploads(parts: list[str]) -> set[str]:
    """Canvas numbers each upload, so `cs_101_2026_kim` beside `cs_101_2026_lee` is not Canvas's."""
    uploads = defaultdict(set)
    for match in filter(None, map(_SYSTEMS["Canvas"].match, parts)):
        uploads[match["upload"]].add((match["name"], _name_in(match.string[match.end() :])))
    return {number for number, names in uploads.items() if len(names) > 1}


def _by_system(parts: list[str], false: set[str]) -> Origin | None:
    for at, part in enumerate(parts):
        for system, pattern in _SYSTEMS.items():
            match = pattern.match(part)
            if match and match.groupdict().get("upload") not in false and _name_in(match["name"]):
                name = _name_in(match["name"])
                realm = "/".join([system, *parts[:at]]) if system == "Moodle" else system
                account = name if match["account"] == match["name"] else match["account"]
                return Origin((name,), (), system, account, realm)
    return None


def _by_hand(parts: list[str], typed: str) -> Origin:
    groups, names = [], dict[str, str]()
    for at, part in enumerate(parts):
        name, depth = _name_in(part), len(names)
        if _GROUP.fullmatch(name):
            groups.append(name)
        elif names and at == len(parts) - 1 and name != part and folded(name) == folded(typed):
            pass  # kim/progress-Kim Minji.json belongs with the other files in kim
        elif name and not _is_edition(parts, at, bool(names)):
            names.setdefault(folded(name), name)
    numbered = any(map(_NUMBER.search, parts))
    return Origin(tuple(names.values()), tuple(groups), depth=depth, numbered=numbered)


def _name_in(part: str) -> str:
    rest = _NOT_A_NAME.sub("", _COPY.sub("", _NUMBER.sub(r"\1", part)))
    return re.sub(r"[ _-]*(\(\)|\[\])|(?<=[ _-])[ _-]{2,}", "", rest).strip(" _-.")


def _is_edition(parts: list[str], at: int, named: bool) -> bool:
    """Ko is a family name too, so `ko` is the edition only if the student is named elsewhere."""
    if parts[at] not in LANGUAGES or at == len(parts) - 1:
        return False
    return named or "my-notebooks" in parts[:at] or any(map(_name_in, parts[at + 1 :]))
