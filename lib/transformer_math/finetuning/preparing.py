"""From a file's rows to the examples that are trained on and scored, saying what became of each."""

from dataclasses import replace
from itertools import groupby

from tqdm import tqdm

from .._streams import harmless
from ..pretrained import LanguageModel, memory
from ..training.progress import pause
from . import quick, splitting
from .examples import Example, Text, Tokeniser
from .forms import Unusable
from .recipe import Recipe
from .rows import Rows, some

#: Characters that are shown at each end of a part of the first example.
_SHOWN = 40


def examples_of(rows: Rows, tokeniser: Tokeniser, model: LanguageModel) -> list[Example]:
    """Those that can be used. The others are counted, with their lines and the reason."""
    examples: list[tuple[int, Example]] = []
    for row in tqdm(rows.rows, "Tokenising", delay=3, mininterval=pause()):
        try:
            examples.append((row.line, tokeniser.example(row, splitting.group(row))))
        except Unusable as reason:
            rows.left_out.add(row.line, reason)
    remarks = [harmless(remark) for remark in rows.left_out.remarks()]
    if not examples:
        raise ValueError("\n".join(["No row can be trained on.", *remarks]))
    _insist_on_room(model, *max(examples, key=lambda each: each[1].tokens()))
    line, first = examples[0]
    remarks.append(
        f"The loss is on what is in [[ ]]. Line {line}: {_shown(model, first.texts()[0])}"
    )
    print("\n".join(remarks), flush=True)
    return [example for _, example in examples]


def _insist_on_room(model: LanguageModel, line: int, longest: Example) -> None:
    needed, room = quick.bytes_for(model, longest), memory.limit() - memory.used()
    if model.unembedding.is_cpu and needed > room:
        raise ValueError(
            f"The row on line {line} has {longest.tokens():,} tokens, and training on it would "
            f"take about {needed / 1e9:,.1f} GB more memory, where there is {room / 1e9:,.1f} GB. "
            "Shorten the longest rows, or choose a smaller model."
        )


def _shown(model: LanguageModel, text: Text) -> str:
    parts = []
    for is_taught, run in groupby(zip(text.ids, text.taught, strict=True), lambda each: each[1]):
        part = model.text([int(id) for id, _ in run])
        part = part if len(part) < 2 * _SHOWN + 9 else f"{part[:_SHOWN]} ... {part[-_SHOWN:]}"
        parts.append(f"[[{part}]]" if is_taught else part)
    return harmless("".join(parts[:4]).replace("\n", "\\n")) + " ..." * (len(parts) > 4)


def split(
    examples: list[Example], recipe: Recipe, minutes: float
) -> tuple[list[Example], list[Example], Recipe]:
    """The examples to train on, those to score, and the recipe that makes the same split again."""
    name, size = "pair" if len(examples[0].versions) == 2 else "example", recipe.held_out
    if size == 0:
        training, in_any_order = examples, sorted(examples, key=lambda example: example.group)
        scored = in_any_order[: max(8, splitting.usual_size(examples, minutes=5))]
        rest = f"None is held out, so {len(scored):,} of them are scored."
    else:
        size = size or splitting.usual_size(examples, minutes)
        training, scored = splitting.split(examples, size)
        rest = f"{len(scored):,} more {'is' if len(scored) == 1 else 'are'} held out."
    method, taught = "DPO" if name == "pair" else "SFT", sum(x.taught() for x in training)
    print(f"{method} on {some(len(training), name)}, with loss on {some(taught, 'token')}. {rest}")
    return training, scored, replace(recipe, held_out=size)
