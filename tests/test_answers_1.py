"""Answers to the code exercises of chapters 1 to 5, written unlike the worked solutions."""

import math

import numpy as np
import pytest
import torch

from transformer_math import positional, probability
from transformer_math.exercises.checker import grade
from transformer_math.exercises.registry import EXERCISES

SCORES = "s = q @ k.T / q.shape[1] ** 0.5"
MIX = "return w @ v, w"
WAVES = "torch.stack([a.sin(), a.cos()], -1).flatten(1)"

# `single` makes a float32 tensor, so these show that the edges leave room for its rounding.
RIGHT = [
    ("vectors.cosine", "return a @ b / np.sqrt((a @ a) * (b @ b))"),
    ("vectors.normalise", "return x * np.sqrt((x**2).sum(1) / (x**2).sum(1) ** 2)[:, None]"),
    ("vectors.cosine", "return torch.cosine_similarity(single(a), single(b), dim=0)"),
    ("vectors.coordinates", "return single(vector) @ single(basis).inverse()"),
    (
        "vectors.mean_pool",
        "m = mask.unsqueeze(-1).float(); return (x * m).sum(dim=1) / m.sum(dim=1).clamp(min=1e-9)",
    ),
    ("vectors.normalise", "return torch.nn.functional.normalize(single(x), dim=1)"),
    ("probability.conditionals", "return torch.nn.functional.normalize(single(joint), p=1)"),
    ("probability.bayes", "return (single(prior).log() + single(likelihood).log()).softmax(0)"),
    ("probability.log_softmax", "return single(x) - single(x).logsumexp(-1, keepdim=True)"),
    (
        "probability.cross_entropy",
        "return torch.nn.functional.cross_entropy(single(logits), torch.tensor(targets))",
    ),
    (
        "cotangent.polar_rulers",
        "polar = lambda p: torch.stack([p.norm(), torch.atan2(p[1], p[0])]); "
        "return torch.autograd.functional.jacobian(polar, single(point))",
    ),
    (
        "cotangent.change_coordinates",
        "J = single(jacobian); return J @ single(vector), single(covector) @ J.inverse()",
    ),
    ("cotangent.log_step", "s = single(sigma).log(); return (s - rate * slope * s.exp()).exp()"),
    ("positional.binary", "return (positions[:, None] & (1 << np.arange(n_bits))) > 0"),
    (
        "positional.sinusoidal",
        "omega = torch.exp(torch.arange(0, d_model, 2) * -math.log(10000) / d_model); "
        f"a = single(positions)[:, None] * omega; return {WAVES}",
    ),
    (
        "positional.add_positions",
        "_, n, d = x.shape; a = torch.arange(n)[:, None] / 10000 ** (torch.arange(0, d, 2) / d); "
        f"return single(x) + {WAVES}",
    ),
    (
        "positional.shift_matrix",
        "return np.linalg.matrix_power(positional.shift_matrix(1, d_model), offset)",
    ),
    ("attention.softmax", "return x.softmax(dim=-1)"),
    (
        "attention.softmax",
        "e = (x - x.amax(dim=-1, keepdim=True)).exp(); return e / e.sum(dim=-1, keepdim=True)",
    ),
    ("attention.causal_mask", "return np.tril(np.ones((n_keys, n_keys), bool))[-n_queries:]"),
    ("attention.attend", f"{SCORES}; w = s.float().masked_fill(~mask, -1e9).softmax(-1); {MIX}"),
    ("attention.attend", f"{SCORES}; w = probability.softmax(s - 1e9 * ~mask); {MIX}"),
    ("attention.split_heads", "return x.view(len(x), n_heads, -1).transpose(0, 1)"),
    ("vectors.cosine", "a, b = single(a), single(b); return a @ b / (a @ a * (b @ b)).sqrt()"),
    ("vectors.coordinates", "return single(vector) @ single(basis).pinverse()"),
    ("vectors.mean_pool", "return (single(mask).log().softmax(1)[:, None] @ single(x))[:, 0]"),
    ("positional.binary", "return np.floor(positions[:, None] / 2.0 ** np.arange(n_bits)) % 2"),
    ("attention.softmax", "return single(x).log_softmax(1).exp()"),
]

WRONG = [
    ("vectors.cosine", "return a @ b / (np.linalg.norm(a) * np.linalg.norm(b) + 1e-8)", "tiny"),
    ("vectors.cosine", "return a * b / math.sqrt(a @ a * (b @ b))", "not-summed"),
    ("vectors.cosine", "return a @ b / abs(a.sum()) / abs(b.sum())", "entries-added"),
    ("vectors.coordinates", "return vector @ basis**-1.0", "divided"),
    (
        "vectors.coordinates",
        "(a, b), (c, d) = basis; return vector @ [[d, -b], [-c, a]] / (a * d - b * c)",
        "any-width",
    ),
    (
        "vectors.mean_pool",
        "return [rows[: real.sum()].mean(0) for rows, real in zip(x, mask)]",
        "padding-anywhere",
    ),
    ("vectors.normalise", "return x / abs(x).sum(axis=1)", "total no-keepdims"),
    ("vectors.normalise", "return (x - x.min()) / np.ptp(x)", "turned"),
    ("probability.conditionals", "return joint / (joint.sum(1)[:, None] + 1e-12)", "rare-row"),
    ("probability.bayes", "return probability.softmax(prior * likelihood)", "exponentials"),
    ("probability.log_softmax", "return np.log(probability.softmax(x).clip(1e-300))", "far-apart"),
    (
        "probability.cross_entropy",
        "p = probability.softmax(logits)[range(len(targets)), targets]; "
        "return -np.log(p.prod()) / len(p)",
        "long-text",
    ),
    (
        "cotangent.polar_rulers",
        "r, t = np.hypot(*point), np.arctan(point[1] / point[0]); c, s = np.cos(t), np.sin(t); "
        "return [[c, s], [-s / r, c / r]]",
        "negative",
    ),
    (
        "cotangent.change_coordinates",
        "return np.linalg.inv(jacobian) @ vector, jacobian.T @ covector",
        "new-to-old arrow-inverted",
    ),
    (
        "cotangent.log_step",
        "return max(sigma * math.exp(-rate * sigma * slope), 1e-8)",
        "long-step",
    ),
    (
        "positional.binary",
        "return np.unpackbits(np.uint8(positions)[:, None], 1, bitorder='little')[:, :n_bits]",
        "many-bits",
    ),
    (
        "positional.sinusoidal",
        "return positional.sinusoidal(np.arange(5000), d_model)[positions]",
        "late",
    ),
    (
        "positional.shift_matrix",
        "return np.linalg.matrix_power(positional.shift_matrix(1, d_model), max(offset, 0))",
        "negative",
    ),
    ("attention.softmax", "e = np.exp(x - x.max()); return e / e.sum(1)[:, None]", "one-top"),
    ("attention.softmax", "e = np.exp(x - x.max()); return e / e.sum()", "whole-table"),
    (
        "attention.softmax",
        "e = np.exp(x.clip(-700, 700)); return e / e.sum(1)[:, None]",
        "overflow",
    ),
    ("attention.causal_mask", "return np.tri(n_queries, n_keys) == 0", "inverted queries-first"),
    (
        "attention.attend",
        f"{SCORES}; e = np.exp(s) * mask; w = e / e.sum(1)[:, None]; {MIX}",
        "overflow",
    ),
    *(
        (
            "attention.attend",
            f"{SCORES}; w = probability.softmax(np.where(mask, s, {fill})); {MIX}",
            mistake,
        )
        for fill, mistake in [(-5, "hidden-weight"), (-20, "very-low"), (-1e4, "finite-fill")]
    ),
    (
        "attention.attend",
        f"{SCORES}; w = probability.softmax(s - 1e4 * ~mask); {MIX}",
        "hidden-far-above",
    ),
    (
        "attention.attend",
        f"{SCORES}; w = probability.softmax(np.where(s * mask == 0, -np.inf, s)); {MIX}",
        "zero-score",
    ),
    ("attention.split_heads", "return np.squeeze(np.hsplit(x, n_heads))", "size-one"),
    (
        "vectors.cosine",
        "return a @ b / (math.hypot(*a) + 1e-12) / (math.hypot(*b) + 1e-12)",
        "tiny",
    ),
    ("vectors.coordinates", "return vector @ np.linalg.pinv(basis, rcond=0.01)", "narrow"),
    (
        "vectors.mean_pool",
        "return (x * mask[..., None]).sum(1) / mask.sum(1, np.uint8)[:, None]",
        "many-entries",
    ),
    ("vectors.normalise", "return x / (np.linalg.norm(x, axis=1)[:, None] + 1e-12)", "tiny"),
    (
        "vectors.normalise",
        "return [row / math.hypot(*row) if row.sum() else row for row in x]",
        "cancelling",
    ),
    ("probability.conditionals", "return (joint / joint.sum(1)[:, None]).round(6)", "rare-cell"),
    ("probability.bayes", "p = prior.clip(1e-12) * likelihood; return p / p.sum()", "rare-cause"),
    (
        "probability.log_softmax",
        "return x if (x < 0).all() else probability.log_softmax(x)",
        "all-negative",
    ),
    (
        "probability.cross_entropy",
        "rows = dict(zip(targets, probability.log_softmax(logits))); "
        "return -np.mean([rows[t][t] for t in rows])",
        "repeats",
    ),
    (
        "probability.cross_entropy",
        "hot = np.eye(max(targets) + 1)[targets]; "
        "return -(hot * probability.log_softmax(logits)).sum(1).mean()",
        "unused-tokens",
    ),
    (
        "cotangent.polar_rulers",
        "x, y = point; r = np.hypot(x, y) + 1e-12; return [[x / r, y / r], [-y / r**2, x / r**2]]",
        "near-the-origin",
    ),
    (
        "cotangent.change_coordinates",
        "return jacobian @ vector, np.linalg.solve(jacobian.T, covector).round(10)",
        "other-sizes",
    ),
    (
        "cotangent.log_step",
        "return sigma * np.exp(-rate * sigma * slope * (abs(slope) > 1e-8))",
        "lopsided",
    ),
    (
        "positional.binary",
        "return np.float32(positions)[:, None] // 2 ** np.arange(n_bits) % 2",
        "huge",
    ),
    (
        "positional.sinusoidal",
        "return positional.sinusoidal(positions % (2e4 * np.pi), d_model)",
        "late",
    ),
    (
        "positional.add_positions",
        "return x + positional.sinusoidal(np.arange(x.shape[1]), x.shape[2]).round(4)",
        "fourth-digit",
    ),
    (
        "positional.shift_matrix",
        "return positional.shift_matrix(math.fmod(offset, 200 * np.pi), d_model)",
        "far",
    ),
    (
        "attention.softmax",
        "e = np.exp(x - x.max(1)[:, None]); return e / (e.sum(1)[:, None] + 1e-4)",
        "fourth-digit",
    ),
    (
        "attention.causal_mask",
        "return np.tri(512, dtype=bool)[n_keys - n_queries : n_keys, :n_keys]",
        "long",
    ),
    (
        "attention.attend",
        f"{SCORES}; w = probability.softmax(np.where(mask, s, s.min() - 30)); {MIX}",
        "hidden-value",
    ),
    (
        "attention.split_heads",
        "return x.ravel('K').reshape(len(x), n_heads, -1).swapaxes(0, 1)",
        "column-order",
    ),
]


def verdict_on(id, body):
    names = {"__name__": "__main__", "math": math, "np": np, "torch": torch}
    names |= {"positional": positional, "probability": probability}
    exec("def single(x): return torch.tensor(np.array(x), dtype=torch.float32)", names)
    exec(f"def {EXERCISES[id].signature}: {body}", names)
    return grade(id, names[EXERCISES[id].name])


@pytest.mark.parametrize(("id", "body"), RIGHT, ids=[id for id, _ in RIGHT])
def test_a_right_answer_passes(id, body):
    verdict = verdict_on(id, body)
    assert verdict.passed, verdict.message


@pytest.mark.parametrize(("id", "body", "mistakes"), WRONG, ids=[row[0] for row in WRONG])
def test_a_wrong_answer_is_named(id, body, mistakes):
    assert set(verdict_on(id, body).mistakes) == set(mistakes.split())
