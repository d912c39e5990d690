"""`transformer-math pretrain`: a tokenizer and a decoder, from someone's own text."""

import os
import shlex
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from .. import _checks as check
from .._files import write_whole
from .._streams import harmless
from ..errors import CommandError, Diverged, Stopped
from ..pretrained import load
from ..training.failing import plain_errors, room
from ..training.keeper import Trainee
from ..training.progress import follow
from ..training.run import Run, claim
from ..training.team import Team, joined
from . import starting
from .checkpoints import FILES, PICTURE, Checkpoint, Length, Notes, Point
from .gathering import gather
from .recipe import Recipe
from .samples import sample
from .splitting import Split
from .tokenising import Ids, tokenised
from .trainer import Trainer
from .watching import Watch

__all__ = ["Result", "pretrain"]

MINUTES = 5.0
Place = str | os.PathLike[str]


@dataclass(frozen=True)
class Result:
    """The model in `folder` is that of this `step`. It and `gzip` are scored on held-out text."""

    folder: Path
    step: int
    bits_per_byte: float
    gzip: float
    #: The whole run's, with whatever came after that step.
    curve: tuple[Point, ...]


def pretrain(
    texts: Place | Sequence[Place],
    out: Place,
    *,
    minutes: float | None = None,
    steps: int | None = None,
    seed: int = 0,
    device: str = "cpu",
    overwrite: bool = False,
    resume: bool = False,
    encoding: str | None = None,
    recipe: Recipe | None = None,
    since: float | None = None,
) -> Result | None:
    """Train on `texts`, which are files or folders, as the command does, and print the progress.

    It ends after so many `steps` or `minutes`, which count from the call, or `since` that reading
    of `time.monotonic`. With `steps` alone, it can be repeated exactly. A `recipe` replaces the one
    that would be chosen for a new model. Whatever cannot be used raises `CommandError`. Under
    `torchrun`, only the first process has a result.
    """
    since, out = since or time.monotonic(), Path(out).expanduser()
    paths = [texts] if isinstance(texts, str | os.PathLike) else texts
    less = "Less text needs less, and fewer --minutes choose a smaller model."
    # Memory can run out in the middle of a step, when the team cannot meet, so that is outside it.
    with room(less), joined(device) as team, plain_errors():
        if not team.leads:
            _assist(team)
            return None
        seed, length = check.whole("seed", seed, least=0), _length(steps, minutes)
        with claim(out, FILES, overwrite=overwrite, resume=resume) as run:
            split = _split([Path(path).expanduser() for path in paths], out, encoding)
            if resume:
                start = starting.resumed(run, split, out)
                if not (length := length or start.notes.left):
                    return _report(out, split, _confirm(run, start))
                ids = tokenised(split, start.model._tokenizer())
            else:
                length = length or Length(None, MINUTES)
                start, ids = starting.afresh(split, length, since, seed, team, recipe)
            _describe(start, ids, team)
            trainer = _trainer(team, start, ids.training)
            left = team.share(starting.after_preparing(length, since))
            watch = Watch(trainer, replace(start.notes, left=left), split, ids)
            progress = trainer.run(steps=left.steps, minutes=left.minutes, clock=team.clock)
            try:
                run.train(
                    follow(watch.steps(progress), watch.count, watch.remark),
                    Trainee(watch.save, _loss, better=watch.better),
                )
            except (Stopped, CommandError):
                _draw(out, watch.curve, split.gzip)
                raise
            if watch.ended_early():
                passes = trainer.seen / len(ids.training)
                print(
                    f"It ended early: after {passes:.0f} passes, a text has little more to teach."
                )
            return _report(out, split, watch.curve)


def _length(steps: int | None, minutes: float | None) -> Length | None:
    if steps is not None:
        steps = check.whole("steps", steps)
    if minutes is not None:
        minutes = check.real("minutes", minutes, positive=True)
    return Length(steps, minutes) if steps or minutes else None


def _split(paths: Sequence[Path], out: Path, encoding: str | None) -> Split:
    gathered = gather(paths, out, encoding)
    for remark in gathered.remarks():
        print(harmless(remark))
    split, count = Split(gathered.texts), len(gathered.texts)
    print(
        f"Read {split.size:,} bytes of text in {count:,} file{'s' * (count > 1)}, "
        f"and held out {split.held_out_size:,}.",
        flush=True,
    )
    if split.repeats_itself:
        print("The text repeats itself, so the model will have seen copies of the held-out part.")
    return split


def _describe(start: Checkpoint, ids: Ids, team: Team) -> None:
    config, parameters = start.model.config, sum(p.numel() for p in start.model.parameters())
    print(f"Training on {len(ids.training):,} tokens, of {config.vocab_size:,} kinds.")
    print(
        f"The model has {parameters:,} parameters: {config.n_layers} "
        f"block{'s' * (config.n_layers > 1)} of width {config.d_model}, "
        f"with a context of {config.context:,} tokens."
        + f" {team.size} processes share each step."
        * (team.size > 1)
    )


def _trainer(
    team: Team, start: Checkpoint | None = None, ids: NDArray[Any] | None = None
) -> Trainer:
    """The same one in every process, from what the leader gives."""
    start, ids = team.share(start), team.share_array(ids)
    trainer = Trainer(start.model.to(team.device), ids, start.notes.recipe, start.notes.seed)
    if start.state:
        trainer.load_state_dict(start.state)
    return trainer


def _assist(team: Team) -> None:
    """All that a process does if it does not lead."""
    with team.following(), suppress(Diverged):
        trainer = _trainer(team)
        left: Length = team.share()
        for _ in trainer.run(steps=left.steps, minutes=left.minutes, clock=team.clock):
            pass


def _loss(folder: Path) -> float:
    return Notes.load(folder).curve[-1].held_out


def _confirm(run: Run, finished: Checkpoint) -> Sequence[Point]:
    """Save it again, since it may have been stopped before it could take its place."""
    print("That run has finished. To train it further, add --minutes.")
    run.train((point.step for point in finished.notes.curve[-1:]), Trainee(finished.save, _loss))
    return finished.notes.curve


def _draw(out: Path, points: Sequence[Point], gzip: float) -> bool:
    """Unless the model in `out` is another run's, as it is until a replacement has finished."""
    from . import curve  # matplotlib takes a second to import, and only the leader needs it

    with suppress(ValueError):
        if (kept := Notes.load(out).curve[-1]) in points:
            try:
                write_whole(out / PICTURE, curve.png(points, kept, gzip))
                return True
            except OSError as error:
                print(f"Cannot write {out / PICTURE}: {error.strerror}.", file=sys.stderr)
    return False


def _report(out: Path, split: Split, points: Sequence[Point]) -> Result:
    kept, gzip = Notes.load(out).curve[-1], split.gzip
    print(f"\nThe model in {out} is that of step {kept.step:,}. It writes:")
    print(sample(load(out), split.held_out))
    print(f"\nHeld-out text: {kept.held_out:.3f} bits per byte, where gzip needs {gzip:.3f}.")
    if split.repeats_itself:
        print("That says little, since the held-out text is also in the training text.")
    elif kept in points and points[-1].held_out > 1.02 * kept.held_out:
        print("Later steps were worse, as when a text is learnt by heart. It needs more text.")
    elif kept.held_out >= gzip:
        print("That is no better than gzip. It needs more --minutes, or more text.")
    if _draw(out, points, gzip):
        print(f"The curve is in {out / PICTURE}.")
    folder = f'"{out}"' if os.name == "nt" else shlex.quote(str(out))
    print(f'To try it: transformer-math generate --model {folder} --temperature 0.8 "Your text"')
    return Result(out, kept.step, kept.held_out, gzip, tuple(points))
