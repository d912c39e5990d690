"""Every figure, and seeded values for its settings: allowed ones, and near misses."""

import copy
from contextlib import suppress
from importlib import import_module

import numpy as np
import traitlets

from transformer_math._chapters import topics
from transformer_math.widgets.conditions import AddsUp
from transformer_math.widgets.settings import limits

_MODULES = [import_module(f"transformer_math.widgets.{topic}") for topic in topics()]
FIGURES = {
    topic: [getattr(m, name) for name in m.__all__]
    for topic, m in zip(topics(), _MODULES, strict=True)
}
ODD = [None, "", "1", "x", True, 0, 1, -1, 0.5, 1e300, [], [[]], [1], ["1"], [None], {}, {"0": 1}]


def _pick(rng, options):
    return options[rng.integers(len(options))]


def likely(trait, rng):
    """Of the right kind and range, often at its ends. It may still break a condition."""
    bounds = limits(trait)
    if "options" in bounds:
        return _pick(rng, bounds["options"])
    if "longest" in bounds:
        length = _pick(rng, [0, 9, min(300, bounds["longest"])])
        return "".join(rng.choice([*"a나 .<😀"], length))
    if isinstance(trait, traitlets.Bool):
        return bool(rng.integers(2))
    if isinstance(trait, traitlets.Int):
        return int(rng.integers(trait.min, trait.max + 1))
    if isinstance(trait, traitlets.List):
        length = rng.integers(trait._minlen, min(trait._maxlen, 30) + 1)
        return [likely(trait._trait, rng) for _ in range(length)]
    shape, ends = _pick(rng, trait.shapes), [bounds["min"], bounds["max"]]
    if isinstance(trait.must, AddsUp):
        shares = rng.dirichlet(np.ones(shape[-1]), shape[:-1])
        return (ends[0] + (1 - shape[-1] * ends[0]) * shares).tolist()
    values = np.where(rng.random(shape) < 0.3, rng.choice(ends, shape), rng.uniform(*ends, shape))
    if trait.must:  # so that some of these meet it
        values = np.where(rng.random(shape) < 0.8, trait.opening, values)
    return (values.round().astype(int) if trait.whole else values).tolist()


def allowed(trait, rng):
    """A likely value that meets the setting's condition."""
    while getattr(trait, "must", None):
        with suppress(traitlets.TraitError):
            return trait.validate(None, likely(trait, rng))
    return likely(trait, rng)


def spoilt(value, trait, rng):
    """With one small thing changed, which may or may not be one too many."""
    if isinstance(value, str):
        return "😀" * (limits(trait).get("longest", 0) + int(rng.integers(2)))
    if not isinstance(value, list):
        return _pick(rng, [*ODD[:5], *(value + step for step in (1, -1, 0.5, 3e-5, -3e-6))])
    value, change = copy.deepcopy(value), rng.integers(6)
    if change < 3 or not value:
        return [value[:-1], [value], value + value[-1:] * _pick(rng, [1, 500])][change % 3]
    at = rng.integers(len(value))
    value[at] = spoilt(value[at], trait, rng)
    return value


def takes(figure, name, value):
    """Whether Python does. It is left with the value."""
    try:
        setattr(figure, name, value)
    except traitlets.TraitError:
        return False
    return True
