"""The book's parts, and each chapter's sittings."""

import json
import re
from itertools import pairwise

import pytest
import yaml

from tools.sittings import sittings
from transformer_math._chapters import notebook_of, parts, prose_of, topics
from transformer_math._paths import course_root
from transformer_math.exercises.registry import EXERCISES
from transformer_math.notebooks.places import EARLIER, in_reading_order, place
from transformer_math.words import LANGUAGES

MARKS = {
    "en": "> **Sitting {number} of {count}, about {minutes} minutes.** ",
    "ko": "> **{count}회 중 {number}회차, 약 {minutes}분.** ",
}


def test_the_contents_list_each_part_with_its_chapters_and_then_its_test():
    contents = yaml.safe_load((course_root() / "_toc.yml").read_bytes())["parts"]
    assert [about for part in parts() for about in part.chapters] == list(topics().values())
    for part, listed in zip(parts(), contents, strict=False):
        *globs, test = listed["chapters"]
        found = [path.name for x in globs for path in sorted(course_root().glob(x["glob"]))]
        assert listed["caption"] == part.caption("en")
        assert found == [about.name for about in part.chapters]
        assert test == {"file": f"book/en/test-{part.number}"}


@pytest.mark.parametrize("code", LANGUAGES)
def test_each_chapter_leads_on_and_each_part_to_its_test(code):
    def ending(about):
        prose = prose_of(json.loads(notebook_of(about.topic, code).read_bytes())["cells"])
        return prose[-4500:]

    every = list(topics().values())
    for about, after in pairwise(every):
        assert f"]({after.name}" in ending(about)
    for part in parts():
        assert f"](test-{part.number}.md)" in ending(part.chapters[-1])


@pytest.mark.parametrize("topic", topics())
def test_no_sitting_is_over_45_minutes_and_each_is_marked_with_its_length(topic):
    lengths = sittings(notebook_of(topic))
    assert max(map(round, lengths)) <= 45
    for code, mark in MARKS.items():
        cells = json.loads(notebook_of(topic, code).read_bytes())["cells"]
        marks = {x["id"]: "".join(x["source"]) for x in cells if x["id"].startswith("sitting-")}
        for number, (id, text) in enumerate(marks.items(), 2):
            minutes = int(re.search(r"(\d+)(?: minutes|분)", text)[1])
            assert id == f"sitting-{number}"
            assert text.startswith(mark.format(number=number, count=len(lengths), minutes=minutes))
            assert minutes <= 45 and abs(minutes - lengths[number - 1]) < 5


def test_every_exercise_has_its_section():
    assert sorted(in_reading_order()) == sorted(EXERCISES)
    english, korean = (place("vectors.cosine", code) for code in LANGUAGES)
    assert (english.page, english.anchor) == ("01-vectors.html", "length-and-angle")
    assert (korean.anchor, korean.heading) == (english.anchor, "길이와 각도")


def test_a_mistake_in_an_earlier_idea_leads_to_that_ideas_section():
    assert place("attention.attend", "en", "no-scale").anchor == "step-2-scale"
    assert place("attention.attend", "en", "mask-after-softmax").anchor == "masks"
    assert place("decoder.block", "ko", "no-residual").chapter == 6
    assert place("lowrank.lora", "en", "no-scale") == place("lowrank.lora", "en")
    for ids, _, _, heading in EARLIER:
        found = {place(id, "en", name).heading for id in ids for name in EXERCISES[id].explanations}
        assert heading in found
