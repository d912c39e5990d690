"""What has to be installed, and what does not."""

import ast
import json
import re
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions, requires
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from transformer_math._paths import PACKAGE, course_root
from transformer_math.exercises.kinds import Claim, Code
from transformer_math.exercises.registry import EXERCISES
from transformer_math.words import catalogue

PROJECT = tomllib.loads((course_root() / "pyproject.toml").read_text("utf-8"))["project"]
DECLARED = {canonicalize_name(Requirement(line).name) for line in PROJECT["dependencies"]}


def _sources():
    for path in PACKAGE.rglob("*.py"):
        yield path, path.read_text("utf-8")
    for path in (course_root() / "book").glob("*/*.ipynb"):
        for cell in json.loads(path.read_bytes())["cells"]:
            if cell["cell_type"] == "code":
                yield path, "".join(cell["source"])


def _imported(source):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module.partition(".")[0]


def test_whatever_the_library_or_a_notebook_imports_is_declared():
    places = {module: path for path, source in _sources() for module in _imported(source)}
    assert {"numpy", "torch", "sphinx"} <= places.keys()
    makers = packages_distributions()
    for module in places.keys() - sys.stdlib_module_names - {"transformer_math"}:
        assert DECLARED & {*map(canonicalize_name, makers[module])}, (module, places[module])


def test_every_dependency_is_pinned_for_learners():
    lines = (course_root() / "requirements.txt").read_text("utf-8").splitlines()
    pins = dict(line.split("==") for line in lines if "==" in line)
    for wanted in map(Requirement, PROJECT["dependencies"]):
        assert pins[wanted.name] in wanted.specifier, wanted


def test_no_dependency_brings_the_peers():
    waiting, brought = [*map(Requirement, PROJECT["dependencies"])], set()
    while waiting:
        wanted = waiting.pop()
        for extra in {"", *wanted.extras}:
            if (key := (canonicalize_name(wanted.name), extra)) not in brought:
                brought.add(key)
                more = map(Requirement, requires(wanted.name) or [])
                waiting += [r for r in more if not r.marker or r.marker.evaluate({"extra": extra})]
    names = {name for name, _ in brought}
    assert names > DECLARED
    assert not names & {"scipy", "scikit-learn", "transformers", "peft", "trl", "fsrs"}


def test_the_checker_and_the_mathematics_need_only_numpy():
    program = Path(__file__).with_name("numpy_alone.py")
    found = json.loads(subprocess.check_output([sys.executable, "-P", program]))
    assert not {name.partition(".")[0] for name in found["refused"]} & {*packages_distributions()}
    for id, exercise in EXERCISES.items():
        if isinstance(exercise, Claim):
            assert found["said"][id] == exercise.printed()
        elif isinstance(exercise, Code):
            right, slip, crash = found["said"][id]
            assert right[:3] == [True, True, None], id
            assert slip[:3] == [False, False, exercise.slips[0].name], id
            assert crash[:2] == [False, False] and "ZeroDivisionError" in crash[3], id
            assert all(re.search("[가-힣]", each[3]) for each in (right, slip, crash)), id
    assert catalogue("exercises", "ko")["one-change"].split("}")[-1] in found["said"]["repair"]
    assert found["like-torch"] == "no-such"
