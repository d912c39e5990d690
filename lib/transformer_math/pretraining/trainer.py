"""Teaching a decoder to predict the next token of a text."""

import math
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import repeat
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, distributed, nn

from ..pretrained import Decoder
from ..training.loop import descend
from ..training.progress import Progress
from ..training.schedules import paced, rise_hold_fall
from ..training.stacked_muon import StackedMuon
from . import batches, copying, quick, spelling
from .recipe import Recipe


@torch.no_grad()
def new_model(recipe: Recipe, seed: int = 0) -> Decoder:
    """A decoder whose blocks add nothing yet, and that finds all tokens about equally likely."""
    scale = recipe.config.d_model**-0.5
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(seed)
        model = Decoder(recipe.config)
        for name, parameter in model.named_parameters():
            if name.endswith(("output.weight", "narrow.weight")):
                parameter.zero_()
            elif name.endswith("weight"):
                parameter.normal_(std=0.6 * scale if name.startswith("blocks") else 0.2)
    # With one table at both ends, a γ of one sign would have every token predict itself.
    model.get_parameter("norm.gamma").fill_(1.75 * scale)[::2] *= -1
    if recipe.copying:
        copying.wire(model)
    return model


def optimisers(model: Decoder, recipe: Recipe) -> list[torch.optim.Optimizer]:
    """For the table of tokens, the vectors, and the blocks' matrices."""
    adam = partial(torch.optim.AdamW, betas=(0.9, 0.98), weight_decay=recipe.decay, fused=True)
    tables = [model.embedding.weight, *(model.head.parameters() if model.head else [])]
    matrices = [p for p in model.blocks.parameters() if p.ndim == 2]
    rules: list[torch.optim.Optimizer] = [
        adam(tables, 3 * recipe.rate),
        adam([p for p in model.parameters() if p.ndim == 1], recipe.rate, weight_decay=0),
        StackedMuon(matrices, recipe.muon_rate, recipe.decay, momentum=0.9)
        if recipe.muon_rate
        else adam(matrices, recipe.rate),
    ]
    if recipe.spelling and model.tokenizer:
        tokens = model.pieces(range(recipe.config.vocab_size))
        spelling.share_steps(rules[0], model.embedding.weight, tokens)
    if recipe.copying:
        held = copying.held(model)
        for rule in rules:
            copying.hold(rule, held)
    return rules


class NextToken(nn.Module):
    """The mean loss of `model` on rows of ids, each of which predicts the one after it.

    Anywhere but on a CPU, the products are made in bfloat16.
    """

    def __init__(self, model: Decoder, dropout: float = 0.0) -> None:
        super().__init__()
        self.model, self.dropout = model, dropout
        self.autocast = not model.unembedding.is_cpu

    def forward(self, rows: Tensor, seed: int = 0) -> Tensor:
        with torch.autocast(rows.device.type, torch.bfloat16, enabled=self.autocast):
            return quick.loss(self.model, rows, quick.dropout(self.dropout, seed, rows.device))


class Trainer:
    """Trains `model` in place, on the device where it is, on windows of `ids`.

    If `torch.distributed` is at work, each process takes an equal share of every batch.
    """

    def __init__(self, model: Decoder, ids: NDArray[Any], recipe: Recipe, seed: int = 0) -> None:
        if ids.ndim != 1 or len(ids) < 2:
            raise ValueError(f"ids must be one row of at least 2, but it has shape {ids.shape}")
        self.model, self.ids, self.recipe, self.seed = model, ids, recipe, seed
        #: The steps taken, the tokens predicted in them, and the share of the schedule gone by.
        self.steps, self.seen, self.done = 0, 0, 0.0
        self.optimisers = optimisers(model, recipe)
        self.loss: nn.Module = NextToken(model, recipe.dropout)
        # Once it has freed a block this large, glibc keeps a step's memory for the next step.
        torch.empty(31 << 20, dtype=torch.uint8)
        self._rank, self._processes = 0, 1
        if distributed.is_available() and distributed.is_initialized():
            self._rank, self._processes = distributed.get_rank(), distributed.get_world_size()
            self.loss = nn.parallel.DistributedDataParallel(self.loss)

    def batch(self, step: int) -> Tensor:
        """This process's share of the next windows. The `step` seeds their renaming."""
        config, done = self.recipe.config, self.done % 1
        count, length = batches.sizes(self.recipe, done)
        count += -count % self._processes
        rows = batches.windows(self.ids, self.seen, count, length, config.context, self.seed)
        # Renaming fades out before the end, or the model would write stray tokens itself.
        if (share := self.recipe.renaming * min(1, (0.9 - done) / 0.3)) > 0:
            rng = np.random.default_rng([self.seed, step, 1])
            rows = batches.renamed(rows, share, config.vocab_size, rng)
        return torch.tensor(
            rows[self._rank :: self._processes], device=self.model.unembedding.device
        )

    def run(
        self,
        *,
        steps: int | None = None,
        minutes: float | None = None,
        clock: Callable[[], float] = time.monotonic,
    ) -> Iterator[Progress]:
        """Go through the rest of the schedule in so many `steps` or `minutes`.

        If none of it is left, start it again.
        """
        if steps is None and minutes is None and self.recipe.most_passes is None:
            raise ValueError("give steps or minutes, or the run would never end")
        left = 1 - self.done % 1
        most = left * len(self.ids) * (self.recipe.most_passes or math.inf)
        endless = (self.batch(self.steps) for _ in repeat(None))
        pace = paced(
            endless,
            self._size,
            most_seen=most,
            steps=steps,
            minutes=minutes,
            clock=clock,
            left=left,
        )
        return self._descend(pace)

    def _size(self, rows: Tensor) -> int:
        return self._processes * rows[:, 1:].numel()

    def _descend(self, pace: Iterator[tuple[Tensor, float]]) -> Iterator[Progress]:
        size = 0

        def batch_loss(rows: Tensor) -> Tensor:
            nonlocal size
            size = self._size(rows)
            return self.loss(rows, hash((self.seed, self.steps, self._rank)))

        schedule = partial(rise_hold_fall, fall=0.8)
        for _, loss, done in descend(self.model, batch_loss, pace, self.optimisers, schedule):
            self.steps, self.seen, self.done = self.steps + 1, self.seen + size, done
            yield Progress(self.steps, loss, done)

    def state_dict(self) -> dict[str, Tensor]:
        """A copy of all that it needs to go on besides the model, as safetensors can store it."""
        state = {"counts": torch.tensor([self.steps, self.seen, self.done], dtype=torch.float64)}
        for n, optimiser in enumerate(self.optimisers):
            for index, kept in optimiser.state_dict()["state"].items():
                state |= {f"{n}.{index}.{name}": x.to("cpu", copy=True) for name, x in kept.items()}
        return state

    def load_state_dict(self, state: dict[str, Tensor]) -> None:
        steps, seen, self.done = state["counts"].tolist()
        self.steps, self.seen = int(steps), int(seen)
        for n, optimiser in enumerate(self.optimisers):
            kept: dict[int, dict[str, Tensor]] = {}
            for key, x in state.items():
                if key.startswith(f"{n}."):
                    _, index, name = key.split(".")
                    kept.setdefault(int(index), {})[name] = x.clone()
            optimiser.load_state_dict(optimiser.state_dict() | {"state": kept})
