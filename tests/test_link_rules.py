"""A link may say of a setting just what Python would take, for every figure."""

import json

import numpy as np
import pytest
import traitlets

from transformer_math.site.links import rules
from transformer_math.site.runtime.programs import find_node, run
from transformer_math.widgets.live import SCRIPTS
from transformer_math.widgets.settings import rule

from .link_values import FIGURES, ODD, likely, spoilt, takes

KINDS = [kind for kinds in FIGURES.values() for kind in kinds]
JUDGE = """
const cases = JSON.parse((await import("node:fs")).readFileSync(0, "utf8"));
console.log(JSON.stringify(cases.map(([rule, values]) => values.map((v) => allows(rule, v)))));
"""


def mixes_truth_and_number(trait, value):
    """Python takes True for 1, and 1 for True. A link does not."""
    if isinstance(value, list):
        return any(mixes_truth_and_number(trait, each) for each in value)
    return isinstance(value, bool) != isinstance(trait, traitlets.Bool)


@pytest.mark.every_topic
def test_the_page_and_python_agree_on_every_setting_of_every_figure():
    rng, cases, wanted = np.random.default_rng(0), [], []
    for kind in KINDS:
        twin = kind()
        for name, trait in kind.class_traits(setting=True).items():
            values = [getattr(twin, name), *(likely(trait, rng) for _ in range(12))]
            values += [*ODD, *(spoilt(value, trait, rng) for value in values * 3)]
            taken = [takes(twin, name, v) and not mixes_truth_and_number(trait, v) for v in values]
            assert len(set(taken)) == 2, (kind, name)
            cases.append((rules(kind)[name], values))
            wanted += [(kind._path, name, *each) for each in zip(values, taken, strict=True)]
        twin.close()
    program = (SCRIPTS / "site" / "link-rules.js").read_text(encoding="utf-8") + JUDGE
    command = find_node().node, "--input-type=module", "-e", program
    said = json.loads(run(*command, cwd=SCRIPTS, given=json.dumps(cases).encode()))
    allowed = [verdict for verdicts in said for verdict in verdicts]
    assert [case for case, got in zip(wanted, allowed, strict=True) if got != case[-1]] == []


@pytest.mark.parametrize("kind", KINDS)
def test_a_figure_has_no_rule_that_a_page_cannot_know(kind):
    members = [member for base in kind.__mro__ for member in vars(base).values()]
    validators = [m for m in members if isinstance(m, traitlets.ValidateHandler)]
    ours = [m for m in validators if m.func.__module__.startswith("transformer_math")]
    assert ours == [], "give the setting a condition, with must="
    assert not kind._noted.keys() & kind.class_traits(setting=True).keys()


@pytest.mark.parametrize("trait", [traitlets.List(traitlets.Bool()), traitlets.Int(min=0)])
def test_a_setting_with_no_bound_is_refused(trait):
    with pytest.raises(TypeError, match="no bounded kind"):
        rule(trait)
