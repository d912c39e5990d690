"""A few lines of what a model writes, fit for a terminal."""

import re
import textwrap

from .._streams import harmless
from ..pretrained import Decoder

TOKENS, TEMPERATURE = 60, 0.8


def sample(model: Decoder, held_out: str) -> str:
    """The first few words of the `held_out` text, and what the model draws after them."""
    opening = re.sub(r"(?<=\S)\s+\S*\Z", "", held_out.lstrip()[:20]) or held_out[:1]
    prompt = model.ids(opening)[: max(1, model.context // 2)]
    more = min(TOKENS, model.context - len(prompt))
    ids = model.generate(prompt, more, temperature=TEMPERATURE, seed=0)
    text = harmless(model.text(ids).rstrip("\ufffd\n"))  # the last character may be unfinished
    return textwrap.indent(text, "  | ", lambda _: True)
