"""The losses that chapter 14's first figure shows are the real models'."""

import json

import pytest
import torch
import transformers
from numpy.testing import assert_allclose
from traitlets import TraitError

from transformer_math import preferences, pretrained
from transformer_math.widgets.assistant import RECORDING, Mask, Scores, Tilt, readings

from .plugins.downloads import why_not

pytestmark = pytest.mark.topic("assistant")

RECORDED = json.loads(RECORDING.read_bytes())
IDS = [token["id"] for token in RECORDED["tokens"]]


def written(*parts):
    return "".join(token["text"] for token in RECORDED["tokens"] if token["part"] in parts)


def test_the_answers_are_what_the_assistant_said_and_the_ends_of_its_turns():
    said = {
        role: [message["content"] for message in readings.MESSAGES if message["role"] == role]
        for role in ("user", "assistant")
    }
    assert written("user") == "".join(said["user"])
    assert written("answer", "end") == "".join(f"{text}<|im_end|>" for text in said["assistant"])


@pytest.mark.parametrize("kind", readings.NAMES)
@torch.no_grad()
def test_the_recording_is_current(kind):
    if reason := why_not(name := readings.NAMES[kind]):
        pytest.skip(reason)
    model, losses = pretrained.load(name), RECORDED["losses"][kind]
    logits = model(IDS)
    assert_allclose(readings.losses(logits, IDS), losses, atol=5e-3)
    counted = torch.tensor(Mask().counted).bool()
    wanted = preferences.answer_loss(logits.numpy(), IDS, counted.numpy())
    assert torch.tensor(losses)[counted].mean() == pytest.approx(wanted, abs=2e-3)
    if kind == "instruct":
        assert readings.tokens(pretrained.Chat(model)) == RECORDED["tokens"]
        theirs = transformers.AutoTokenizer.from_pretrained(name)
        assert theirs.apply_chat_template(readings.MESSAGES, return_dict=False) == IDS


@pytest.mark.parametrize(
    ("figure", "settings", "message"),
    [
        (Mask, {"counted": [1] * len(IDS)}, "leave out the first token"),
        (Scores, {"wins": [[1] * 4] * 4}, "zeros on its diagonal"),
        (Tilt, {"reference": [0.5, 0.5, 0.5]}, "reference is no distribution"),
    ],
)
def test_a_setting_that_means_nothing_is_refused(figure, settings, message):
    with pytest.raises(TraitError, match=message):
        figure(**settings)
