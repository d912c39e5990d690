"""Where the book treats each exercise."""

import json
import re
from dataclasses import dataclass
from functools import cache

from docutils.nodes import make_id

from .._chapters import headings, notebook_of, topics
from ..exercises.registry import find
from ..words import LANGUAGES


@dataclass(frozen=True)
class Place:
    """A section of the book."""

    chapter: int
    #: The chapter's address on the website, within its edition's folder.
    page: str
    #: The section's id there, which is the same in both editions. The opening's is the title's.
    anchor: str
    heading: str


_ATTENDING = (
    "attention.attend",
    "transformer.cross_attend",
    "fast.cache_step",
    "decoder.grouped_attend",
    "decoder.block",
)
_BLOCKS = ("transformer.decoder_block", "pretrained.gpt_block", "decoder.block")
_LOSSES = ("probability.cross_entropy", "translator.padded_loss", "assistant.answer_loss")
#: These exercises put earlier ideas together. A mistake whose name has the pattern in it belongs
#: to the section of that topic and heading. The first row that fits counts.
EARLIER = (
    (_ATTENDING, "mask", "attention", "Masks"),
    (_ATTENDING, "scale|root|divisor|model-width", "attention", "Step 2: scale"),
    (_ATTENDING, "softmax|wrong-axis|keepdims|overflow", "attention", "Step 3: softmax each row"),
    (_ATTENDING, "no-transpose|keys-ask", "attention", "Step 1: score every pair"),
    (_BLOCKS, "residual", "transformer", "Add, do not replace"),
    (_BLOCKS, "rope|turned", "fast", "Turn, do not add"),
    (_LOSSES, "softmax|raw-logits", "probability", "From scores to probabilities"),
    (_LOSSES, "^sign$|no-log", "probability", "Sums of logarithms"),
)


@cache
def _outline(topic: str, code: str) -> tuple[list[str], dict[str, int]]:
    """A chapter's title and headings, and the one under which each of its exercises stands."""
    found, under = list[str](), {}
    for cell in json.loads(notebook_of(topic, code).read_bytes())["cells"]:
        source = "".join(cell["source"])
        if cell["cell_type"] == "markdown":
            found += headings(source, "##?")
        elif shown := re.match(r'exercise\("(.+)"\)', source):
            under[shown[1]] = len(found) - 1
    return found, under


def place(id: str, code: str, mistake: str = "") -> Place:
    """For an exercise or a claim, or one of its mistakes, with the heading in that language."""
    topic = find(id).id.partition(".")[0]
    at = _outline(topic, LANGUAGES[0])[1][id]
    for ids, pattern, earlier, heading in EARLIER:
        if id in ids and re.search(pattern, mistake):
            topic, at = earlier, _outline(earlier, LANGUAGES[0])[0].index(heading)
            break
    english, own = (_outline(topic, each)[0][at] for each in (LANGUAGES[0], code))
    about = topics()[topic]
    return Place(about.number, about.name.replace(".ipynb", ".html"), make_id(english), own)


def in_reading_order() -> list[str]:
    """The ids of all the exercises and claims."""
    return [id for topic in topics() for id in _outline(topic, LANGUAGES[0])[1]]
