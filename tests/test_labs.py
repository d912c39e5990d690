import base64
import dataclasses
import inspect
import io
import json
import re
import subprocess
import sys
from functools import partial

import numpy as np
import pytest
import torch

from transformer_math._chapters import notebook_of
from transformer_math.exercises.labs import plans
from transformer_math.exercises.panels import HeatMap, Line, Menu
from transformer_math.exercises.registry import TOPICS, find
from transformer_math.page.labs import plain, reply
from transformer_math.positional import sinusoidal
from transformer_math.pretrained import load
from transformer_math.site.labs import element
from transformer_math.translation import Translator
from transformer_math.widgets import labs
from transformer_math.widgets.labs.drawing import draw
from transformer_math.widgets.labs.lab import Lab
from transformer_math.words import speaking

from .small_models import save

PLANS = {plan.topic: plan for plan in plans().values()}


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    save(folder := tmp_path_factory.mktemp("gpt2"), "gpt2")
    return load(folder)


@pytest.fixture
def opener(topic, request):
    function = getattr(labs, PLANS[topic].name)
    if "model" in inspect.signature(function).parameters:
        return partial(function, model=request.getfixturevalue("small"))
    return function


def as_json(description):
    return json.dumps(plain(description), allow_nan=False).encode()


@pytest.fixture
def described(monkeypatch):
    """Nothing is drawn: a lab's image holds its description, under which this keeps the picture."""
    pictures = {}

    def keep(picture):
        pictures[text := as_json(picture)] = picture
        return text

    monkeypatch.setattr("transformer_math.widgets.labs.lab.png", keep)
    return pictures


def ends(control):
    if hasattr(control, "options"):
        values = [x[1] if isinstance(x, tuple) else x for x in control.options]  # less the labels
        return values[0], values[-1]
    if hasattr(control, "min"):
        return control.min, control.max
    return ("", "날씨가 $좋아$") if isinstance(control.value, str) else (False, True)


def sketch(picture):
    """Its pixels, small and without the search for a layout, which is most of the work."""
    figure, file = draw(picture), io.BytesIO()
    figure.set_layout_engine(None)
    figure.savefig(file, format="raw", dpi=50)
    return file.getvalue()


def test_every_topic_has_one_lab():
    assert tuple(plan.topic for plan in plans().values()) == TOPICS
    assert labs.__all__ == dir(labs) == sorted(plans())
    assert not hasattr(labs, "look_forward")


def test_finding_the_labs_does_not_import_torch():
    program = """
import sys
from transformer_math.widgets import labs
labs.look_back(None)
print(*{"torch"} & sys.modules.keys())
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == ""


@pytest.mark.parametrize("topic", PLANS)
def test_a_lab_runs_the_learners_function_once_it_passes(topic, opener, described):
    exercises, calls = PLANS[topic].exercises, []

    def mine(exercise, *arguments):
        calls.append(exercise)
        return exercise.solution(*arguments)

    borrowed = opener(*(each.version(each.slips[0]) for each in exercises))
    own = opener(**{each.name: partial(mine, each) for each in exercises})
    assert borrowed.caption.value.count("the book’s") == len(exercises) and not borrowed.yours
    assert own.caption.value.count("Running on your") == len(exercises) == len(own.yours)
    assert own.image.value == borrowed.image.value
    assert PLANS[topic].controls.keys() == own.controls.keys()
    sketches = {}
    for control in own.controls.values():
        pictures, before = set(), len(calls)
        for value in (*ends(control), control.value):
            control.value = value
            assert "Running on your" in own.caption.value
            if (text := bytes(own.image.value)) not in sketches:
                sketches[text] = sketch(described[text])
            pictures.add(sketches[text])
        assert len(pictures) > 1
        assert set(calls[before:]) == set(exercises)


@pytest.mark.parametrize("topic", PLANS)
def test_a_lab_opens_on_a_picture(topic, opener):
    shown = opener(*[None] * len(PLANS[topic].exercises))
    assert "the book’s" in shown.caption.value
    assert bytes(shown.image.value).startswith(b"\x89PNG")
    assert opener.__doc__ and inspect.signature(opener).return_annotation is type(shown)


@pytest.mark.topic("positional")
@pytest.mark.parametrize(
    ("spoil", "problem"),
    [
        (lambda codes: getattr(codes, "<too wide>"), "&lt;too wide&gt;"),
        (lambda codes: codes * np.nan, "NaN or an infinity"),
        (lambda codes: codes.T, "(50,64) (64,50)"),
    ],
)
def test_a_lab_explains_a_function_that_fails_only_there(spoil, problem, described):
    def small_only(positions, d_model):
        codes = find("positional.sinusoidal").solution(positions, d_model)
        return spoil(codes) if codes.shape == (50, 64) else codes  # the lab's opening settings

    shown = labs.read_positions_back(small_only)
    assert "fails with these settings" in shown.caption.value
    assert problem in shown.caption.value
    shown.controls["length"].value = 49
    assert "Running on your" in shown.caption.value


@pytest.mark.topic("translator")
def test_the_beam_ends_on_the_translation_of_a_model_that_is_still_training(described):
    translator = Translator.load()
    for part in translator.model.train().modules():
        if isinstance(part, torch.nn.Dropout):
            part.p = 0.9
    sentence = labs.follow_the_beam(None, translator).controls["sentence"].value
    (picture,) = described.values()
    assert picture.panels[1].lines[0].endswith(f"  {Translator.load().translate(sentence)}")
    assert translator.model.training


@pytest.mark.topic("translator")
def test_a_sentence_that_is_too_long_is_not_blamed_on_the_function(described):
    shown = labs.follow_the_beam(None)
    shown.controls["sentence"].value = "곰" * 301
    *_, refused = described.values()
    assert "up to 300 characters" in refused.remark
    assert "Running on the book’s" in shown.caption.value


@pytest.mark.topic("pretrained")
def test_a_real_head_agrees_with_attend_up_to_the_models_last(small, described):
    shown = labs.run_a_real_head(None, small)
    for name in ("block", "head"):
        shown.controls[name].value = 99
        assert shown.controls[name].value == 2
    shown.controls["sentence"].value = "cat " * 21
    *agreeing, refused = described.values()
    assert [picture.remark[:17] for picture in agreeing] == ["The outputs agree"] * 2
    assert "21 tokens" in refused.remark


@pytest.mark.topic("learning")
def test_the_three_rules_train_as_torchs_own_do():
    plan, rate = PLANS["learning"], 0.1
    race, _ = plan.picture({}, plan.words(), offset=2, rate=rate).panels
    rules = [
        partial(torch.optim.SGD, lr=rate),
        partial(torch.optim.SGD, lr=rate * 0.1, momentum=0.9),  # its mean leaves out the 1 − β
        partial(torch.optim.Adam, lr=rate, betas=(0.9, 0.98), eps=1e-9),
    ]
    P = torch.tensor(sinusoidal(range(6), 8, base=10))
    for curve, rule in zip(race.marks, rules, strict=True):
        rng = np.random.default_rng(7)
        W = torch.tensor(rng.normal(size=(3, 8, 8)) / np.sqrt(8), requires_grad=True)
        optimiser = rule([W])
        for ours in curve.y[:20]:
            tokens = torch.tensor(rng.integers(8, size=(8, 6)))
            Z = torch.softmax(P @ W[0] @ (P @ W[1]).T / 8**0.5, -1) @ torch.eye(8).double()[tokens]
            loss = torch.nn.functional.cross_entropy((Z @ W[2]).mT, tokens.roll(2, 1))
            assert ours == pytest.approx(loss.item(), rel=1e-6)
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()


@pytest.mark.topic("attention")
def test_a_menu_hands_its_text_to_the_lab(described):
    def choose(attend, words, key):
        return PLANS["attention"].describe(attend, {**words, "weights": key}, 1, 20, True)

    choose.__module__ = PLANS["attention"].describe.__module__
    menu = {"key": Menu("b", ["a", "b"])}
    shown = Lab(dataclasses.replace(PLANS["attention"], describe=choose, controls=menu), None)
    shown.controls["key"].value = "a"
    assert [picture.panels[0].title for picture in described.values()] == ["b", "a"]


@pytest.mark.topic("lowrank")
def test_a_menu_is_shown_in_the_readers_language():
    plan = PLANS["lowrank"]
    with speaking("ko"):
        korean = plan.words()["question-1"]
        menu = Lab(plan, None).controls["question"]
        (data,) = re.findall(r"<script[^>]*>(.*)</script>", element(plan, ""), re.DOTALL)
    assert (menu.label, menu.value) == (korean, plan.controls["question"].value)
    assert menu.label != menu.value
    assert json.loads(data)["_fixed"]["data"]["controls"]["question"]["labels"][1] == korean


def test_json_holds_numbers_that_are_not_finite_and_a_byte_for_each_shade():
    line = plain(Line(range(3), np.array([1 / 3, np.nan, -np.inf]), "ink"))
    assert (line["kind"], line["x"], line["y"]) == ("Line", [0, 1, 2], [0.33333, None, None])
    table = np.random.default_rng(0).normal(size=(5, 7)).T
    table[0, :2] = np.nan, np.inf
    sent = plain(HeatMap(table, "signed", reach=2))
    shades = np.frombuffer(base64.b64decode(sent["shades"]), np.int8)
    back = 2 / 127 * shades.reshape(sent["rows"], sent["columns"])
    np.testing.assert_allclose(back, np.nan_to_num(table).clip(-2, 2), atol=1 / 127)


@pytest.mark.parametrize("topic", PLANS)
def test_the_opening_picture_weighs_less_than_half_of_its_image(topic):
    (cell,) = (c for c in json.loads(notebook_of(topic).read_bytes())["cells"] if c["id"] == "lab")
    image = base64.b64decode("".join(cell["outputs"][0]["data"]["image/png"]))
    stored = element(PLANS[topic], "<i>")
    assert len(stored.encode()) < len(image) / 2
    assert '"panels":[{' in stored and "<p>&lt;i&gt;</p>" in stored


@pytest.mark.topic("vectors")
def test_the_page_gets_the_readers_picture_only_if_their_function_passes(capsys):
    name, calls = "find_the_words", []

    def mine(a, b):
        print("each time")
        calls.append(a)
        return find("vectors.cosine").solution(a, b)

    books = reply(name, {}, {"width": 8})
    assert not books["yours"] and books != reply(name, {}, {})
    for wrong in (np.dot, 3):
        assert reply(name, {"cosine": wrong}, {"width": 8}) == books
        assert reply(name, {"cosine": wrong}, None) == {"yours": []}
    assert reply(name, {"cosine": mine}, {"width": 8}) == books | {"yours": ["cosine"]}
    assert reply(name, {"cosine": mine}, None) == {"yours": ["cosine"]}
    calls.clear()
    assert reply(name, {"cosine": mine}, {}, passed=True)["yours"]
    assert len(calls) == 300  # one for each word, and none for grading
    assert capsys.readouterr().out == ""


@pytest.mark.topic("positional")
@pytest.mark.parametrize(
    ("spoil", "problem"),
    [
        (lambda codes: codes.size / 0, "ZeroDivisionError"),
        (lambda codes: sys.exit(), "SystemExit"),
        (lambda codes: codes * np.nan, "not-finite"),
        (lambda codes: codes.T, "(50,64) (64,50)"),
        (lambda codes: 0.0, "dimensions"),
    ],
)
def test_the_page_is_told_of_a_function_that_fails_only_in_the_lab(spoil, problem):
    def small_only(positions, d_model):
        codes = find("positional.sinusoidal").solution(positions, d_model)
        return spoil(codes) if codes.shape == (50, 64) else codes

    failed = reply("read_positions_back", {"sinusoidal": small_only}, {})
    assert problem in failed.pop("problem")
    assert failed == {"yours": ["sinusoidal"], "suspects": ["sinusoidal"]}
    assert "picture" in reply("read_positions_back", {"sinusoidal": small_only}, {"length": 49})
