"""A checkpoint's model, run by the NumPy functions of chapters 4 to 6, for the page has no torch.

It is the twin of `model.Transformer` and `model.decoding.predictor`. A test holds them equal.
`shipped_parameters` lays the same numbers out for the functions that a reader wrote in chapter 6.
"""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from .._checks import Floats
from ..attention import attend, join_heads, split_heads
from ..layers import feed_forward, layer_norm
from ..positional import add_positions
from ..probability import log_softmax
from ..search import Predict
from ..sentences import PAD, SOS
from . import checkpoints
from .vocabulary import Vocabulary

Beginning = tuple[int, ...]


class Transformer:
    """`settings` and `tensors` are a checkpoint's, in which a matrix has a row for each output.

    Only the 2017 arrangement is here, which is the shipped translator's.
    """

    def __init__(self, settings: Mapping[str, Any], tensors: Mapping[str, Floats]) -> None:
        if settings["norm_first"]:
            raise ValueError("settings must be those of a post-norm model")
        self._settings, self._tensors = settings, tensors
        self._blocks = range(settings["n_layers"])

    def predictor(self, source: Sequence[int]) -> Predict:
        """The model as `search.beam_search` wants it. No beginning is worked out twice."""
        r = self._encode(source)
        answers = [self._keys_and_values(f"decoder.{n}.cross_attention", r) for n in self._blocks]
        log_p: dict[Beginning, Floats] = {}
        #: The keys and values of a beginning's last token, as (blocks, 2, 1, width).
        made: dict[Beginning, Floats] = {}

        def predict(beginnings: list[Beginning]) -> Floats:
            if new := [each for each in beginnings if each not in log_p]:
                y = self._embed([each[-1:] or (SOS,) for each in new], start=len(new[0]))
                earlier = [np.stack([made[each[:t]] for each in new]) for t in range(len(new[0]))]
                y, latest = self._decode(y, earlier, answers)
                log_p.update(zip(new, self._next_token(y[:, 0]), strict=True))
                made.update(zip(new, latest, strict=True))
            return np.array([log_p[each] for each in beginnings], dtype=float)

        return predict

    def _embed(self, ids: Sequence[Any], start: int = 0) -> Floats:
        x = self._tensors["embedding.weight"][np.array(ids)]
        return add_positions(math.sqrt(x.shape[-1]) * x, start)

    def _encode(self, source: Sequence[int]) -> Floats:
        x = self._embed(source)
        for block in (f"encoder.{n}" for n in self._blocks):
            own = self._keys_and_values(f"{block}.attention", x)
            x = self._norm(block, 0, x + self._attend(f"{block}.attention", x, own))
            x = self._norm(block, 1, x + self._feed_forward(block, x))
        return x

    def _decode(
        self, y: Floats, earlier: list[Floats], answers: list[Floats]
    ) -> tuple[Floats, Floats]:
        """One more token of each beginning: its row of the output, and its keys and values."""
        latest = []
        for n, block in enumerate(f"decoder.{n}" for n in self._blocks):
            latest.append(self._keys_and_values(f"{block}.attention", y))
            own = np.concatenate([*(token[:, n] for token in earlier), latest[n]], axis=-2)
            y = self._norm(block, 0, y + self._attend(f"{block}.attention", y, own))
            y = self._norm(block, 1, y + self._attend(f"{block}.cross_attention", y, answers[n]))
            y = self._norm(block, 2, y + self._feed_forward(block, y))
        return y, np.stack(latest, axis=1)

    def _next_token(self, y: Floats) -> Floats:
        """Log-probabilities. Padding and a second start are never on offer."""
        log_p = log_softmax(y @ self._tensors["embedding.weight"][: self._settings["n_outputs"]].T)
        log_p[:, [PAD, SOS]] = -np.inf
        return log_p

    def _layer(self, name: str) -> tuple[Floats, Floats]:
        return self._tensors[f"{name}.weight"].T, self._tensors[f"{name}.bias"]

    def _linear(self, name: str, x: Floats) -> Floats:
        w, b = self._layer(name)
        return x @ w + b

    def _keys_and_values(self, name: str, x: Floats) -> Floats:
        """(..., 2, tokens, width)."""
        return np.stack([self._linear(f"{name}.{part}", x) for part in ("key", "value")], axis=-3)

    def _attend(self, name: str, x: Floats, keys_and_values: Floats) -> Floats:
        tables = self._linear(f"{name}.query", x), *np.moveaxis(keys_and_values, -3, 0)
        q, k, v = (split_heads(table, self._settings["n_heads"]) for table in tables)
        z, _ = attend(q, k, v)
        return self._linear(f"{name}.output", join_heads(z))

    def _feed_forward(self, block: str, x: Floats) -> Floats:
        widen, narrow = (self._layer(f"{block}.feed_forward.{w}") for w in ("widen", "narrow"))
        return feed_forward(x, *widen, *narrow)

    def _norm(self, block: str, i: int, x: Floats) -> Floats:
        gamma, beta = (self._tensors[f"{block}.add.{i}.norm.{p}"] for p in ("gamma", "beta"))
        return layer_norm(x, gamma, beta)


class Attention(NamedTuple):
    #: Each head's `w_q`, `w_k` and `w_v`, whose last row is the bias.
    heads: list[tuple[Floats, ...]]
    w_o: Floats
    b_o: Floats


class Block(NamedTuple):
    attention: Attention
    #: An encoder's block has none.
    cross_attention: Attention | None
    #: `w_1`, `b_1`, `w_2` and `b_2`.
    network: tuple[Floats, ...]
    #: `gamma`, `beta` and `epsilon`, for each sublayer in turn.
    norms: list[tuple[Floats, Floats, float]]


class Parameters(NamedTuple):
    vocabulary: Vocabulary
    table: Floats
    encoder: list[Block]
    decoder: list[Block]


def shipped_parameters() -> Parameters:
    """The book's translator, in which every matrix has a column for each output.

    >>> shipped_parameters().decoder[1].cross_attention.heads[3][0].shape
    (65, 16)
    """
    about, stored = checkpoints.read(checkpoints.SHIPPED / checkpoints.FILE)
    settings, tensors = about["model"], {name: x.astype(float) for name, x in stored.items()}

    def layer(name: str) -> tuple[Floats, Floats]:
        return tensors[f"{name}.weight"].T, tensors[f"{name}.bias"]

    def attention(name: str) -> Attention:
        whole = (np.vstack(layer(f"{name}.{part}")) for part in ("query", "key", "value"))
        heads = zip(*(split_heads(w, settings["n_heads"]) for w in whole), strict=True)
        return Attention(list(heads), *layer(f"{name}.output"))

    def block(name: str, crosses: bool) -> Block:
        norms = (f"{name}.add.{i}.norm" for i in range(3 if crosses else 2))
        return Block(
            attention(f"{name}.attention"),
            attention(f"{name}.cross_attention") if crosses else None,
            (*layer(f"{name}.feed_forward.widen"), *layer(f"{name}.feed_forward.narrow")),
            [(tensors[f"{norm}.gamma"], tensors[f"{norm}.beta"], 1e-5) for norm in norms],
        )

    each = range(settings["n_layers"])
    return Parameters(
        Vocabulary(**about["vocabulary"]),
        tensors["embedding.weight"],
        [block(f"encoder.{n}", crosses=False) for n in each],
        [block(f"decoder.{n}", crosses=True) for n in each],
    )
