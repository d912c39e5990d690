"""Promises that the whole package makes."""

import ast
import subprocess
import sys
import zipfile
from importlib.util import resolve_name

import numpy as np
import pytest

from transformer_math import (
    attention,
    cotangent,
    decoder,
    experts,
    fast,
    layers,
    learning,
    positional,
    probability,
    pullbacks,
    quantising,
    sampling,
    vectors,
)
from transformer_math._paths import PACKAGE, chapters, course_root

CALLS = {
    "mean_pool": vectors.mean_pool,
    "combine": lambda x: vectors.combine(np.array(x)[..., 0], x),
    "cosine": lambda x: vectors.cosine(np.add(x, 9), np.add(x, -9)),
    "normalise": lambda x: vectors.normalise(np.add(x, 9)),
    "coordinates": lambda x: vectors.coordinates(x, np.eye(4, dtype=np.float16)),
    "bayes": lambda x: probability.bayes(probability.softmax(x), probability.softmax(x)),
    "conditionals": lambda x: probability.conditionals(probability.softmax(x) / 3),
    "variance": lambda x: probability.variance(probability.softmax(x), x),
    "cross_entropy": lambda x: probability.cross_entropy(x, [[0, 1, 2]], smoothing=0.1),
    "read": lambda x: cotangent.read(x, x),
    "polar_rulers": lambda x: cotangent.polar_rulers(np.add(x, 9)[..., :2]),
    "log_step": lambda x: cotangent.log_step(np.exp(x), x, np.float64(0.1)),
    "pullback": lambda x: cotangent.pullback(lambda p: p * p, x, x),
    "softmax": probability.softmax,
    "log_softmax": probability.log_softmax,
    "sinusoidal": lambda x: positional.sinusoidal(x, 6),
    "add_positions": positional.add_positions,
    "attend": lambda x: attention.attend(x, x, x, bias=[0.0, 1, 2], scale=np.float64(2))[0],
    "split_heads": lambda x: attention.split_heads(x, 1),
    "join_heads": attention.join_heads,
    "layer_norm": layers.layer_norm,
    "feed_forward": lambda x: layers.feed_forward(
        x, np.transpose(x[0]), np.array(x)[0, :, 0], x[0], x[0][0]
    ),
    "cross_attend": lambda x: layers.cross_attend(x, x, *[np.transpose(x[0])] * 3)[0],
    "kl": lambda x: learning.kl(probability.softmax(x), probability.softmax(x[0][0])),
    "gaussian_kl": lambda x: learning.gaussian_kl(*[np.add(x, 9)[..., :2]] * 2),
    "adam_step": lambda x: learning.adam_step(x, x, np.abs(x), 2, np.float64(0.1), epsilon=1e-3)[0],
    "rope": lambda x: positional.rope(x, [0, 1, 2]),
    "tiled_attend": lambda x: attention.tiled_attend(x, x, x, causal=True, block=2),
    "cache_step": lambda x: fast.cache_step(*[x[0][0]] * 3, x[0], x[0])[0],
    "absorb": lambda x: fast.absorb(-np.inf, 0, [0] * 4, np.array(x)[..., 0], x)[2],
    "rms_norm": layers.rms_norm,
    "silu": layers.silu,
    "swiglu": lambda x: layers.swiglu(x, *[np.transpose(x[0])] * 2, x[0]),
    "grouped_attend": lambda x: decoder.grouped_attend(np.concatenate([x, x]), x, x),
    "turn": lambda x: decoder.turn(x, [0, 1, 2], 100),
    "block": lambda x: decoder.block(
        x, {name: x[0][0] if "gamma" in name else np.eye(4) for name in decoder.NAMES}, 2, 2, 100
    ),
    "top_k": lambda x: sampling.top_k(probability.softmax(x), 2),
    "top_p": lambda x: sampling.top_p(probability.softmax(x), 0.5),
    "tokens_a_pass": lambda x: sampling.tokens_a_pass(probability.softmax(x), 3),
    "quantise": lambda x: quantising.quantise(x, 4, 2)[1],
    "restore": lambda x: quantising.restore(np.ones((1, 3, 8), np.int8), x),
    "route": lambda x: experts.route(x, 2),
    "balancing_loss": lambda x: experts.balancing_loss(x, 2),
    "clip": learning.clip,
    "warm_up": lambda x: learning.warm_up(np.add(x, 9)),
    "linear's pullback": lambda x: pullbacks.linear(x, np.eye(4, dtype=np.float16), x)[0],
    "softmax's pullback": lambda x: pullbacks.softmax(x, x),
    "the loss's pullback": lambda x: pullbacks.cross_entropy(x, [[0, 1, 2]]),
    "layer_norm's pullback": lambda x: pullbacks.layer_norm(x, x[0][0], x)[0],
    "attend's pullback": lambda x: pullbacks.attend(x, x, x, x)[0],
}


@pytest.mark.parametrize("name", CALLS)
@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64])
def test_dtype_is_kept_and_inputs_are_left_alone(name, dtype):
    x = np.random.default_rng(0).normal(size=(1, 3, 4)).astype(dtype)
    x.flags.writeable = False
    result = CALLS[name](x)
    assert result.dtype == dtype
    assert not np.shares_memory(result, x)
    assert CALLS[name](x.astype(int).tolist()).dtype == np.float64


#: From the bottom up. Every other module is mathematics, or plumbing that is as low.
LAYERS = [
    {"model", "paragraphs"},
    {"training"},
    {"translation", "pretrained"},
    {"pretraining"},
    {"finetuning"},
    {"exercises"},
    {"assignments"},
    {"widgets", "notebooks", "page"},
    {"site"},
    {"report"},
    {"cli"},
]


def _imports(path):
    """The full name of all that a module imports, anywhere in it."""
    package = ".".join(path.parent.relative_to(PACKAGE.parent).parts)
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            home = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{home}.{alias.name}" for alias in node.names)


def test_imports_point_one_way():
    heights = {name: height for height, layer in enumerate(LAYERS, start=1) for name in layer}
    assert {path.parent.name for path in PACKAGE.glob("*/__init__.py")} - {*heights} == {"words"}
    for path in PACKAGE.rglob("*.py"):
        home = path.relative_to(PACKAGE).with_suffix("").parts[0]
        for top, name, *_ in (f"{name}.".split(".") for name in _imports(path)):
            if top == PACKAGE.name:
                assert heights.get(name, 0) <= heights.get(home, 0), (path, name)
                if home == "exercises":  # it runs in the page, where most layers below it cannot
                    allowed = home, "paragraphs", "translation", "pretraining"
                    assert name in allowed or name not in heights, (path, name)


def test_the_wheel_carries_the_book(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", str(tmp_path)]
    subprocess.run(build, cwd=course_root(), check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path)
    lister = "from transformer_math._paths import *; print(*chapters(), sep='\\n')"
    found = subprocess.check_output([sys.executable, "-c", lister], cwd=tmp_path, text=True)
    carried = tmp_path.resolve() / "transformer_math"
    assert found.splitlines() == [str(carried / "_course/book/en" / c.name) for c in chapters()]
    for needed in [
        "_course/_toc.yml",
        "widgets/link.js",
        "widgets/pretrained/recorded/lens.json",
        "site/static",
        *(path.relative_to(PACKAGE) for path in PACKAGE.glob("site/runtime/*.*")),
        "site/runtime/.npmrc",
    ]:
        assert (carried / needed).exists()
    translate = [sys.executable, "-m", "transformer_math.cli", "translate", "나는 너를 사랑해"]
    assert subprocess.check_output(translate, cwd=tmp_path).strip() == b"I love you"
