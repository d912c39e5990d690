"""Chapter 15: a quick model drafts some tokens, and the real one checks them all in one pass.

p is the real model's distribution for a token, and q is the draft's. Whatever q is, the text is
distributed as if the real model had written it alone. A poor draft costs only time.
"""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from torch import Tensor

from .. import sampling
from .choosing import Chooser
from .generating import Follower
from .pairing import cost_of_a_draft, insist_on_a_pair, resized

if TYPE_CHECKING:
    from .interface import LanguageModel

#: The most tokens that are drafted for one pass. torch's integer kernels take four rows at once.
MOST = 3


class Round(NamedTuple):
    """One pass of the real model. It yields the accepted drafts, and one more token."""

    drafted: int
    accepted: int


class Speculation:
    """Writes as `model` does, with the help of `draft`, and keeps the score in `rounds`.

    >>> from transformer_math.pretrained import GPT2
    >>> model = GPT2(vocab_size=10, context=16, d_model=4, n_heads=2, n_layers=1, d_ff=16)
    >>> speculation = Speculation(model, draft=model, choose=Chooser())
    >>> [*speculation.tokens([4, 5], 4)] == model.generate([4, 5], 4)[2:].tolist()
    True
    >>> speculation.rounds
    [Round(drafted=0, accepted=0), Round(drafted=1, accepted=1), Round(drafted=0, accepted=0)]
    """

    def __init__(
        self, model: "LanguageModel", draft: "LanguageModel", choose: Chooser, cache: bool = True
    ) -> None:
        insist_on_a_pair(model, draft)
        self._model, self._draft = Follower(model, cache), Follower(draft, cache)
        self._choose, self._ends, self._size = choose, model.ends, model.embedding.num_embeddings
        self._cost = cost_of_a_draft(model, draft)
        self.rounds: list[Round] = []
        #: Totals over the rounds. A draft that follows a rejected one is not judged.
        self.drafted = self.judged = self.accepted = 0

    def tokens(self, prompt: Sequence[int], limit: int) -> Iterator[int]:
        """Up to `limit` tokens after `prompt`, as they are settled. An end token is the last."""
        ids, full = [*prompt], len(prompt) + limit
        while len(ids) < full:
            # The prompt has a pass to itself, so that it is rounded as it is with no draft.
            count = 0 if len(ids) == len(prompt) else min(self._best_count(), full - len(ids) - 1)
            for token in self._checked(ids, *self._drafts(ids, count)):
                yield token
                if token in self._ends:
                    return
                ids.append(token)

    def _drafts(self, ids: list[int], count: int) -> tuple[list[int], list[Tensor]]:
        """The draft's tokens, one pass each, and the logits that each was chosen from."""
        drafts: list[int] = []
        logits: list[Tensor] = []
        while len(drafts) < count and not (drafts and drafts[-1] in self._ends):
            logits.append(resized(self._draft.logits(ids + drafts)[0], self._size))
            drafts.append(int(self._choose(logits[-1])))
        return drafts, logits

    def _checked(self, ids: list[int], drafts: list[int], theirs: list[Tensor]) -> list[int]:
        """The drafts up to the first that is rejected, and then a token of the real model's."""
        ours, kept = self._model.logits(ids + drafts, last=len(drafts) + 1), []
        for n, token in enumerate(drafts):
            kept.append(self._step(ours[n], theirs[n], token))
            if kept[-1] != token:  # the later drafts follow a token that is not in the text
                break
        else:  # all were accepted, and the pass has also given p for the token after them
            kept.append(int(self._choose(ours[-1])))
        self._note(Round(drafted=len(drafts), accepted=len(kept) - 1))
        return kept

    def _step(self, ours: Tensor, theirs: Tensor, token: int) -> int:
        """Accept with chance min(1, p/q), or else draw from the positive part of p − q."""
        if self._choose.is_greedy:  # p is all on one token, and that is where the rule leads
            return int(ours.argmax())
        p, q = self._choose.chances(ours), self._choose.chances(theirs)
        return int(sampling.speculative_step(p, q, token, self._choose.rng))

    def _note(self, latest: Round) -> None:
        self.rounds.append(latest)
        self.drafted += latest.drafted
        self.judged += min(latest.accepted + 1, latest.drafted)
        self.accepted += latest.accepted

    def _best_count(self) -> int:
        """The number of drafts that gives the most tokens for their cost, at the rate so far.

        It never looks at a clock, so that a seed gives the same text every time.
        """
        a, counts = (self.accepted + 1) / (self.judged + 2), range(1, MOST + 1)
        return max(counts, key=lambda k: float(sampling.tokens_a_pass(a, k)) / (1 + k * self._cost))
