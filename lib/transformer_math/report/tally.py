"""How the class did, in numbers of students. Nothing here has a name in it."""

from collections import Counter, defaultdict
from typing import NamedTuple

from ..notebooks.places import Place, in_reading_order, place
from ..words import language
from .marking import RIGHT, WRONG, Marks

COMMONEST, MOST_SECTIONS = 10, 5


class Mistake(NamedTuple):
    id: str
    name: str
    made: int
    #: Of those who made it, how many went on to get the exercise right.
    mended: int


class Went(NamedTuple):
    """How one exercise went."""

    id: str
    first: int
    later: int
    wrong: int
    #: Not tried, or with no mark that counts.
    rest: int


class Section(NamedTuple):
    place: Place
    ids: list[str]
    tried: int
    #: How many got any of its exercises wrong at first, and how many still have one wrong.
    stumbled: int
    wrong: int


def commonest(rows: list[Marks]) -> list[Mistake]:
    made, mended = Counter[tuple[str, str]](), Counter[tuple[str, str]]()
    for id, result in (pair for row in rows for pair in row.results.items()):
        for name in result.mistakes:
            made[id, name] += 1
            mended[id, name] += result.word == RIGHT
    order = {id: at for at, id in enumerate(in_reading_order())}
    found = (Mistake(*pair, times, mended[pair]) for pair, times in made.items())
    return sorted(found, key=lambda x: (-x.made, order[x.id], x.name))[:COMMONEST]


def exercises(rows: list[Marks], ids: list[str]) -> list[Went]:
    found = []
    for id in ids:
        results = [row.results[id] for row in rows if id in row.results]
        first, words = sum(x.at_first_try for x in results), Counter(x.word for x in results)
        right, wrong = words[RIGHT], words[WRONG]
        found.append(Went(id, first, right - first, wrong, len(rows) - right - wrong))
    return found


def sections(rows: list[Marks], ids: list[str]) -> list[Section]:
    """Those in which most students still have something wrong come first."""
    within, found = defaultdict[Place, list[str]](list), []
    for id in ids:
        within[place(id, language())].append(id)
    for where, here in within.items():
        each = [[row.results[id] for id in here if id in row.results] for row in rows]
        each = [[x for x in results if x.word in (RIGHT, WRONG)] for results in each]
        stumbled = sum(not all(x.at_first_try for x in results) for results in each)
        wrong = sum(any(x.word == WRONG for x in results) for results in each)
        if stumbled:
            found.append(Section(where, here, sum(map(bool, each)), stumbled, wrong))
    return sorted(found, key=lambda x: (-x.wrong, -x.stumbled))[:MOST_SECTIONS]
