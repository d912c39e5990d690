"""`transformer-math finetune`: a LoRA adapter, from someone's own examples or preferences."""

import math
import os
import shlex
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .. import _checks as check
from .._streams import harmless
from ..errors import CommandError
from ..training.devices import usable_device
from ..training.failing import plain_errors, room
from ..training.keeper import Trainee
from ..training.progress import follow
from ..training.run import Run, claim
from . import preparing, starting
from . import rows as reading
from .checkpoints import FILES, Length, Notes, Point, restore
from .examples import Tokeniser
from .recipe import Recipe
from .rows import Rows, some
from .trainer import Score, Trainer
from .watching import Watch

__all__ = ["Result", "finetune"]

MINUTES = 5.0
#: A run that is given only minutes makes at most so many passes, or if that is more, so many steps.
_PASSES, _STEPS = 5, 100
Place = str | os.PathLike[str]


@dataclass(frozen=True)
class Result:
    """The adapter in `folder` is that of this `step`, and took the held-out score to `after`."""

    folder: Path
    step: int
    before: Score
    after: Score
    #: The whole run's, with whatever came after that step.
    curve: tuple[Point, ...]


def finetune(
    chats: Place,
    out: Place,
    *,
    model: Place | None = None,
    adapter: Place | None = None,
    minutes: float | None = None,
    passes: int | None = None,
    steps: int | None = None,
    device: str = "cpu",
    overwrite: bool = False,
    resume: bool = False,
    encoding: str | None = None,
    since: float | None = None,
    **settings: Any,
) -> Result:
    """Train an adapter for `model` on the file `chats`, as the command does, and print progress.

    It ends after so many `passes`, `steps` or `minutes`, which count from the call, or `since` that
    reading of `time.monotonic`. Given minutes alone, it ends sooner if it gains no more. It starts
    from the `adapter`, if there is one. The `settings` are `rank`, `alpha`, `rate`, `batch`,
    `beta`, `seed`, `held_out` and `as_chat`. Whatever cannot be used raises `CommandError`.
    """
    since, out = since or time.monotonic(), Path(out).expanduser()
    settings = _given(**settings)
    with room("Shorter rows or a smaller model need less."), plain_errors():
        recipe, place = Recipe(**settings), usable_device(device)
        _check(out, adapter, settings, minutes=minutes, passes=passes, steps=steps)
        if not resume:
            _check_tokens(out, adapter)
        with claim(out, FILES, overwrite=overwrite, resume=resume) as run:
            rows = reading.read(Path(chats).expanduser(), encoding, recipe.as_chat)
            notes, asked = None, _given(passes=passes, steps=steps, rate=settings.get("rate"))
            if resume:
                if adapter is not None:
                    print("--adapter is not read again, since the run has its start within it.")
                notes = Notes.load(adapter := starting.resumed(run, rows.fingerprint, out))
                if notes.left:  # what it is told again does not start again
                    new = dict(asked.items() - notes.asked.items())
                    passes, steps, asked = new.get("passes"), new.get("steps"), notes.asked | new
                    settings = _given(**settings | {"rate": new.get("rate")})
                if not (minutes or passes or steps or notes.left):
                    return _confirm(run, notes, Path(adapter), out)
                if (recipe := starting.amended(notes.recipe, settings)).as_chat:
                    rows = reading.read(Path(chats).expanduser(), encoding, as_chat=True)
            _describe(rows, settings)
            start = starting.start(model, adapter, recipe, rows, place)
            examples = preparing.examples_of(rows, start.tokeniser, start.model)
            training, scored, recipe = preparing.split(examples, start.recipe, minutes or MINUTES)
            trainer = Trainer(start.model, training, scored, recipe)
            numbers = sum(parameter.numel() for parameter in trainer.parameters)
            print(
                f"The adapter has rank {recipe.rank} and {numbers:,} parameters. The learning rate "
                f"is {recipe.rate:.2g}.",
                flush=True,
            )
            length, scoring = _length(trainer, notes, minutes, passes, steps), time.monotonic()
            if notes:
                restore(trainer, Path(str(adapter)))
            curve = notes.curve if notes else (_first_point(trainer),)
            left = _after_preparing(length, since, time.monotonic() - scoring)
            notes = Notes(rows.fingerprint, rows.has_chats, len(scored), recipe, left, curve, asked)
            return _report(out, _train(run, trainer, start.tokeniser, notes))


def _given(**options: Any) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def _check(out: Path, adapter: Place | None, settings: dict[str, Any], **limits: Any) -> None:
    for name, limit in limits.items():
        if limit is not None and name == "minutes":
            check.real(name, limit, positive=True)
        elif limit is not None:
            check.whole(name, limit)
    if any((out / name).exists() for name in ("config.json", "model.safetensors")):
        raise CommandError(f"{out} holds a whole model. An adapter needs a folder of its own.")
    if adapter is not None and (own := sorted(settings.keys() & {"rank", "alpha"})):
        raise CommandError(f"The adapter has a {own[0]} already, so leave out --{own[0]}.")


def _check_tokens(out: Path, adapter: Place | None) -> None:
    """PEFT's folders may name special tokens, which whoever loads the new adapter would take up."""
    if adapter is not None and Path(adapter).expanduser().resolve() == out.resolve():
        return
    for name in ("tokenizer_config.json", "special_tokens_map.json"):
        if (out / name).exists():
            raise CommandError(
                f"{out} holds a {name}, which could change where the new adapter's turns end. "
                "Remove that file, or choose another folder."
            )


def _describe(rows: Rows, settings: dict[str, Any]) -> None:
    total = len(rows.rows) + sum(map(len, rows.left_out.lines.values()))
    remarks = [f"Read {some(total, 'row')}.", *rows.remarks()]
    if plain := sum(bool(row.prompt) and not row.is_chat for row in rows.rows):
        remarks.append(
            f"The prompt is plain text in {some(plain, 'row')}, and is read without a chat "
            "template, as generate reads it. To train for chat, add --as-chat."
        )
    if "beta" in settings and not rows.are_pairs:
        remarks.append("--beta changes nothing, since these rows are not pairs.")
    print(harmless("\n".join(remarks)), flush=True)


def _length(
    trainer: Trainer,
    notes: Notes | None,
    minutes: float | None,
    passes: int | None,
    steps: int | None,
) -> Length:
    a_pass = -(-trainer.size // trainer.recipe.batch)
    if passes or steps:
        return Length(min(filter(None, [steps, passes and passes * a_pass])), minutes)
    if notes and notes.left:
        return notes.left._replace(minutes=minutes or notes.left.minutes)
    return Length(max(_PASSES * a_pass, _STEPS), minutes or MINUTES, until_learnt=not notes)


def _first_point(trainer: Trainer) -> Point:
    if not math.isfinite((score := trainer.score()).loss):
        raise CommandError(f"This model's loss is {score.loss} before any training.")
    print(f"Before training, the loss is {score.loss:.3f}.", flush=True)
    return Point(0, 0, score)


def _after_preparing(length: Length, since: float, scoring: float) -> Length:
    """The minutes count from `since`, and must cover the last step and score. Half are safe."""
    if not length.minutes:
        return length
    spent = time.monotonic() - since + 3 * scoring
    return length._replace(minutes=max(length.minutes - spent / 60, length.minutes / 2))


def _loss(folder: Path) -> float:
    return Notes.load(folder).curve[-1].score.loss


def _train(run: Run, trainer: Trainer, tokeniser: Tokeniser, notes: Notes) -> tuple[Point, ...]:
    assert notes.left
    watch = Watch(trainer, tokeniser, notes)
    progress = trainer.run(steps=notes.left.steps, minutes=notes.left.minutes)
    run.train(
        follow(watch.steps(progress), watch.count, watch.remark),
        Trainee(watch.save, _loss, better=watch.better),
    )
    if trainer.seen < trainer.size:
        print(f"It has read only {trainer.seen:,} of the {trainer.size:,} rows so far.")
    elif watch.has_learnt:
        passes = trainer.seen / trainer.size
        print(f"It ended early: after {passes:.1f} passes, the loss had stopped falling.")
    return tuple(watch.curve)


def _confirm(run: Run, notes: Notes, folder: Path, out: Path) -> Result:
    """Save it again, since it may have been stopped before it could take its place."""
    print("That run has finished. To train it further, add --minutes or --passes.")
    contents = {name: (folder / name).read_bytes() for name in FILES}

    def save(draft: Path) -> None:
        for name, content in contents.items():
            (draft / name).write_bytes(content)

    run.train((point.step for point in notes.curve[-1:]), Trainee(save, _loss))
    return _report(out, notes.curve)


def _report(out: Path, curve: tuple[Point, ...]) -> Result:
    notes = Notes.load(out)
    kept, before = notes.curve[-1], notes.curve[0].score
    after, which = kept.score, "Held-out loss" if notes.recipe.held_out else "Loss on training rows"
    unit = "nats a token" if after.rewarded is None else "nats a pair"
    print(f"\nThe adapter in {out} is that of step {kept.step:,}.")
    print(f"{which}: {before.loss:.3f} before, {after.loss:.3f} after, in {unit}.")
    if after.rewarded is not None:
        print(
            f"Ranked rightly by DPO's reward: {after.rewarded:,} of {some(notes.scored, 'pair')} "
            f"({after.rewarded / notes.scored:.0%}), where at first all were ties.\n"
            f"The chosen answer is the likelier in {before.likelier:,} before, and "
            f"{after.likelier:,} after."
        )
    if not kept.step:
        print("No step did better than none. It needs more rows that are alike, or a lower --rate.")
    elif kept in curve and curve[-1].score.loss > after.loss + 0.02:
        print("Later steps were worse, as when rows are learnt by heart. More rows would help.")
    folder = f'"{out}"' if os.name == "nt" else shlex.quote(str(out))
    use = "chat" if notes.has_chats else "generate"
    print(f'To try it: transformer-math {use} --adapter {folder} "Your text"')
    return Result(out, kept.step, before, after, curve)
