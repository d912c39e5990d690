"""Where a run starts: a model with new adapters, another run's, or its own from before."""

import os
import warnings
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import torch

from .._paths import USUAL_MODEL
from .._streams import harmless
from ..errors import CommandError
from ..pretrained import LanguageModel, load
from ..pretrained.adapters import adapters, attach
from ..pretrained.formats import plan_of
from ..pretrained.peft_files import Adapter, base_of
from ..training.run import Run
from .checkpoints import NOTES, Notes
from .examples import Tokeniser
from .recipe import Recipe
from .rows import Rows

#: What a run may change when it goes on. The seed is that of its start.
_FREE = {"rate", "batch"}


class Start(NamedTuple):
    model: LanguageModel
    tokeniser: Tokeniser
    #: With its rate, and with the rank and α of any adapter that it starts from.
    recipe: Recipe


def start(
    name: str | os.PathLike[str] | None,
    adapter: str | os.PathLike[str] | None,
    recipe: Recipe,
    rows: Rows,
    device: torch.device,
) -> Start:
    """Without a `name`, the model is the `adapter`'s, or else the usual one."""
    earlier = None if adapter is None else Adapter(adapter)
    if name is None:
        name = USUAL_MODEL if adapter is None else base_of(adapter)
    model = _decoder(name)
    if earlier:
        recipe = _go_on_from(model, earlier, recipe)
    else:
        _afresh(model, recipe)
    tokeniser = Tokeniser(model.to(device), rows.has_chats, earlier.files if earlier else None)
    if tokeniser.is_spare:
        print(
            harmless(f"{name} has no chat template, so turns begin with User: and Assistant:. ")
            + "That template is saved with the adapter, where chat finds it."
        )
    return Start(model, tokeniser, recipe.with_rate(model.embedding.embedding_dim, rows.are_pairs))


def _decoder(name: str | os.PathLike[str]) -> LanguageModel:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".* suggests writing with")  # nothing is written here
        model = load(name)
    if not isinstance(model, LanguageModel):
        raise ValueError(
            f"{name} is an encoder, which reads text and cannot be taught to write any"
        )
    if model.tokenizer is None:
        raise ValueError(f"{name} has no tokenizer.json, so it cannot read the rows")
    return model


def _afresh(model: LanguageModel, recipe: Recipe) -> None:
    if recipe.rank > (width := model.embedding.embedding_dim):
        raise ValueError(f"A rank of {recipe.rank:,} is more than the model's width, {width:,}.")
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(recipe.seed)
        attach(model, recipe.rank, recipe.alpha)


@torch.no_grad()
def _go_on_from(model: LanguageModel, adapter: Adapter, recipe: Recipe) -> Recipe:
    """Give `model` adapters that do what `adapter` does. The recipe takes its rank and its α."""
    assert model.files
    with warnings.catch_warnings(record=True) as remarks:
        adapter.fit(model.files, plan_of(model.files.json(model.files.need("config.json"))), model)
    for remark in remarks:
        print(harmless(str(remark.message)))
    for name, parameter in model.named_parameters():
        adapter.insist_on_same(name, parameter)
    model.ends, changes = adapter.ends(model), adapter.changes
    is_plain = not (adapter.replaced or adapter.added or adapter.settings.is_dora)
    if not is_plain or not all(name.startswith("blocks.") for name in changes):
        raise adapter.settings.refusal("only a plain LoRA on the blocks can be trained further")
    widest = max(changes.values(), key=lambda change: len(change.right))
    recipe = replace(recipe, rank=len(widest.right), alpha=widest.scale * len(widest.right))
    _afresh(model, recipe)
    for name, ours in adapters(model).items():
        if change := changes.get(f"{name}.weight"):  # elsewhere B stays 0, and adds nothing
            ours.a[:, : len(change.right)] = change.right.T
            ours.b[: len(change.right)] = change.left.T * (change.scale / widest.scale)
    return recipe


def amended(recipe: Recipe, settings: dict[str, Any]) -> Recipe:
    """The `recipe` of a run that is to go on, with those of the `settings` that may change."""
    for name in sorted(settings.keys() - _FREE - {"seed"}):
        if settings[name] != getattr(recipe, name):
            raise CommandError(
                f"This run began with --{name.replace('_', '-')} at {getattr(recipe, name)}, and "
                "that cannot change. Leave it out, or start a new run."
            )
    return replace(recipe, **{name: settings[name] for name in settings.keys() & _FREE})


def resumed(run: Run, fingerprint: str, out: Path) -> Path:
    """The folder of the newest work in `out` on these very rows."""

    def fits(folder: Path) -> bool:
        return (folder / NOTES).exists() and Notes.load(folder).rows == fingerprint

    if folder := run.resume(fits):
        return folder
    if not (out / NOTES).exists():
        raise CommandError(f"The adapter in {out} has no {NOTES}, so it was not left by finetune.")
    raise CommandError(
        f"The adapter in {out} was trained on other rows. Give the same ones to go on with it, or "
        f"start a new run from it, with --adapter {out} and another --out."
    )
