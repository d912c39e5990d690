"""`finetune`, from a file to a folder: its quick path, its run, and what it refuses."""

import json
import math
import signal

import numpy as np
import pytest
import torch
from safetensors.torch import load_file

from tests import small_models
from tests import small_talkers as small
from transformer_math._paths import PACKAGE
from transformer_math.cli import main
from transformer_math.errors import CommandError, Stopped
from transformer_math.finetuning import quick
from transformer_math.finetuning.checkpoints import FILES, Notes
from transformer_math.finetuning.command import finetune
from transformer_math.finetuning.examples import Example, Text
from transformer_math.finetuning.packing import pack, portions
from transformer_math.finetuning.recipe import Recipe
from transformer_math.finetuning.splitting import split
from transformer_math.finetuning.trainer import Trainer
from transformer_math.pretrained import Chat, load
from transformer_math.pretrained.adapters import attach

pytestmark = pytest.mark.topic("assistant")

CPU = torch.device("cpu")


def chat(question, answer="the cat"):
    return [{"role": "user", "content": question}, {"role": "assistant", "content": answer}]


EXAMPLES = [{"messages": chat(f"hello {n}")} for n in range(20)]
PAIRS = [{"chosen": chat(f"hi {n}"), "rejected": chat(f"hi {n}", "milk")} for n in range(20)]


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    folder = tmp_path_factory.mktemp("base")
    small.save(folder, small.with_tokens(small.byte_level()), small.PLAIN + "\n")
    return folder


@pytest.fixture
def run(base, tmp_path):
    def run(rows=EXAMPLES, out="out", **options):
        (path := tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
        usual = {} if {"resume", "adapter"} & options.keys() else {"model": base}
        return finetune(path, tmp_path / out, **usual | options)

    return run


def weights(folder):
    newest = folder / "latest" if (folder / "latest").exists() else folder
    return torch.cat([x.flatten() for x in load_file(newest / FILES[0]).values()])


def at_step(monkeypatch, step, action):
    """Do this to the loss of that step."""
    loss = Trainer.loss

    def changed(trainer, rows):
        return action(loss(trainer, rows)) if trainer.steps + 1 == step else loss(trainer, rows)

    monkeypatch.setattr(Trainer, "loss", changed)


def random_examples(rng, versions):
    """Of few kinds of token, so that many begin alike, and some are the start of others."""

    def text():
        ids = rng.integers(0, 2, rng.integers(2, 12)).astype(np.int32)
        taught = rng.random(len(ids)) < 0.5
        taught[rng.integers(1, len(ids))], taught[0] = True, False
        return Text(ids, taught)

    return [
        Example(tuple([text() for _ in range(rng.integers(1, 3))] for _ in range(versions)))
        for _ in range(7)
    ]


def plain(model, version):
    total = 0
    for ids, taught in version:
        each = model(ids).log_softmax(-1)[np.arange(len(ids) - 1), ids[1:].tolist()]
        total = total + each[taught[1:]].sum()
    return total


@pytest.mark.parametrize("kind", ["gpt2", "llama", "qwen2", "qwen3"])
@pytest.mark.parametrize(("versions", "memory"), [(1, 1e9), (2, 1e9), (1, 1), (2, 1e5)])
def test_the_quick_loss_and_gradient_are_the_plain_ones(
    tmp_path, monkeypatch, kind, versions, memory
):
    small_models.save(tmp_path, kind)
    monkeypatch.setattr(quick, "MEMORY", memory)
    monkeypatch.setattr(quick, "_LOGITS", 50)
    model, examples = load(tmp_path).double(), random_examples(np.random.default_rng(0), versions)
    parameters = attach(model, rank=2)
    trainer = Trainer(model, examples, examples, Recipe(rate=1, beta=0.3))

    def chances():
        return torch.stack([torch.stack([plain(model, v) for v in x.versions]) for x in examples])

    reference = chances().detach()
    for parameter in parameters:
        torch.nn.init.normal_(parameter, std=0.1)
    if versions == 1:
        wanted = -chances().sum() / sum(example.taught() for example in examples)
    else:
        chosen, rejected = (chances() - reference).T
        wanted = -torch.sigmoid(0.3 * (chosen - rejected)).log().mean()
    slopes = torch.autograd.grad(wanted, parameters)
    if versions == 2:
        assert trainer.score().rewarded == (chosen > rejected).sum()
    (found := trainer.loss(list(range(7)))).backward()
    assert found.item() == pytest.approx(wanted.item()) == trainer.score().loss
    torch.testing.assert_close([p.grad for p in parameters], slopes)


def test_a_pack_has_each_start_once_and_portions_keep_to_their_size():
    for seed in range(20):
        examples = random_examples(np.random.default_rng(seed), 2)
        texts = [text for example in examples for text in example.texts()]
        starts = {(*t.ids[:n],) for t in texts for n in range(1, np.flatnonzero(t.taught)[-1] + 1)}
        assert len(pack(examples, CPU).ids) == len(starts)
        parts = [examples[part] for part in portions(examples, 25)]
        assert [id(x) for part in parts for x in part] == [*map(id, examples)]
        assert all(len(part) == 1 or len(pack(part, CPU).ids) <= 25 for part in parts)


def test_no_question_is_on_both_sides_of_the_split():
    for seed in range(50):
        rng = np.random.default_rng(seed)
        groups = [0, 1, *rng.integers(0, rng.integers(1, 30), 30)]
        sides = split([Example((), group) for group in groups], rng.integers(1, 32))
        training, held_out = ({example.group for example in side} for side in sides)
        assert training and held_out and not training & held_out and sum(map(len, sides)) == 32


def test_the_command_teaches_an_answer_that_chat_then_gives(base, tmp_path, capsys):
    (path := tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, EXAMPLES)))
    out = tmp_path / "out"
    assert main(["finetune", str(path), "--model", str(base), "--out", str(out), "--rate=.03"]) == 0
    said, curve = capsys.readouterr().out, Notes.load(out).curve
    assert "SFT on 18 examples" in said and "[[the cat<|im_end|>]]" in said
    assert f"{curve[0].score.loss:.3f} before, {curve[-1].score.loss:.3f} after" in said
    assert "It ended early" in said and {x.name for x in out.iterdir()} - {"latest"} == {*FILES}
    assert main(["chat", "--adapter", str(out), "hello 77"]) == 0
    assert capsys.readouterr().out == "the cat\n"


def test_a_model_with_no_template_gets_one(run, tmp_path, capsys):
    small.save(tmp_path, small.with_tokens(small.byte_level()), template=None, ends=["</s>"])
    folder = run(model=tmp_path, rate=0.03, steps=60).folder
    assert "has no chat template" in capsys.readouterr().out
    talk = Chat(load(tmp_path, adapter=folder))
    assert talk.document(chat("a", "b")) == "<s>User:\na\n\nAssistant:\nb</s>\nAssistant:\n"
    assert (talk.say("hello 77"), talk.reason) == ("the cat", "end")


def test_dpo_goes_on_from_an_adapter_which_is_its_reference(run, base, capsys):
    first = run(out="first", steps=5, rate=0.01, rank=3).folder
    unmoved = run(out="unmoved", adapter=first, steps=1, rate=1e-9)
    assert unmoved.before == Notes.load(first).curve[-1].score
    result = run(PAIRS, adapter=first, steps=10, rate=0.01)
    assert result.before.loss == pytest.approx(math.log(2)) and result.after.loss < 0.3
    assert (result.before.rewarded, result.after.rewarded) == (0, 2)
    assert "2 of 2 pairs (100%)" in capsys.readouterr().out
    assert Notes.load(result.folder).recipe.rank == 3


@pytest.mark.parametrize("rows", [EXAMPLES, PAIRS], ids=["sft", "dpo"])
def test_a_stopped_run_goes_on_to_the_weights_of_an_unbroken_one(run, tmp_path, monkeypatch, rows):
    whole = run(rows, out="whole", passes=2)
    assert whole.curve[-1][:2] == (10, 36)
    with monkeypatch.context() as patch, pytest.raises(Stopped):
        at_step(patch, 3, lambda loss: signal.raise_signal(signal.SIGTERM) or loss)
        run(rows, passes=2)
    assert run(rows, resume=True).before == whole.before
    torch.testing.assert_close(weights(tmp_path / "out"), weights(whole.folder), atol=1e-6, rtol=0)
    finished = weights(tmp_path / "out")
    assert run(rows, resume=True).curve[-1].step == 10
    assert weights(tmp_path / "out").equal(finished)
    assert run(rows, resume=True, passes=1).curve[-1].step == 15


def test_the_same_command_with_resume_does_only_what_is_left(run, tmp_path, monkeypatch):
    command = {"adapter": run(out="first", steps=1).folder, "passes": 2, "rate": 0.002}
    with monkeypatch.context() as patch, pytest.raises(CommandError, match="NaN"):
        at_step(patch, 3, lambda loss: loss * math.nan)
        run(**command)
    with monkeypatch.context() as patch, pytest.raises(Stopped):
        at_step(patch, 5, lambda loss: signal.raise_signal(signal.SIGTERM) or loss)
        run(resume=True)
    assert run(**command, resume=True).curve[-1].step == 10
    assert Notes.load(tmp_path / "out").recipe.rate == 0.001


def test_the_usual_recipe_teaches_the_small_decoder(run):
    names, pets = ["Tom", "Lily", "Ben", "Mia"], ["cat", "dog", "bird", "fox", "duck", "frog"]
    rows = [{"messages": chat(f"{x} has a {y}.", f"A {y}.")} for x in names for y in pets]
    model = PACKAGE / "pretraining" / "shipped"
    talk = Chat(load(model, bits=8, adapter=run(rows, model=model, steps=50).folder))
    assert talk.say("Sam has a fox.", 9) == "A fox."


def test_a_model_and_an_adapter_in_each_others_places_are_named(run, base, tmp_path):
    folder = run(steps=1).folder
    with pytest.raises(ValueError, match="it is an adapter"):
        load(folder)
    with pytest.raises(ValueError, match="it is a whole model"):
        load(base, adapter=base)
    for kind in ("gpt2", "llama"):
        small_models.save(tmp_path / kind, kind)
        with pytest.raises(ValueError, match=f"made for .*{base.name}"):
            load(tmp_path / kind, adapter=folder)


def test_nan_keeps_the_best_adapter_and_halves_the_rate(run, tmp_path, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(CommandError, match="NaN after step 3"):
        at_step(patch, 4, lambda loss: loss * math.nan)
        run(steps=8, rate=0.002)
    notes = Notes.load(tmp_path / "out")
    assert (notes.curve[-1].step, notes.recipe.rate) == (3, 0.001)
    assert run(resume=True).curve[-1].step == 8


def test_a_run_that_only_does_harm_leaves_the_model_as_it_was(run, base, monkeypatch, capsys):
    loss = Trainer.loss
    monkeypatch.setattr(Trainer, "loss", lambda *given: -loss(*given))
    result = run(steps=6)
    assert result.step == 0 and "No step did better" in capsys.readouterr().out
    assert load(base, adapter=result.folder)([1, 2]).equal(load(base)([1, 2]))
    assert Notes.load(result.folder / "latest").curve[-1].step == 6


def test_one_row_needs_none_to_be_held_out(run, capsys):
    with pytest.raises(CommandError, match="--held-out 0"):
        run(EXAMPLES[:1])
    result = run(EXAMPLES[:1], held_out=0, steps=2)
    assert result.after < result.before and "Loss on training rows" in capsys.readouterr().out


def test_an_old_adapters_tokenizer_cannot_end_a_new_ones_turns(run, base):
    folder = run(steps=1).folder
    ends = load(base, adapter=folder).ends
    (folder / "tokenizer_config.json").write_text('{"eos_token": "a"}')
    assert load(base, adapter=folder).ends != ends
    with pytest.raises(CommandError, match=r"tokenizer_config\.json"):
        run(steps=1, overwrite=True)
    assert run(steps=1, overwrite=True, adapter=folder).folder == folder  # it is its own start's


def test_work_that_is_there_is_never_lost(run, base, tmp_path, monkeypatch):
    before = weights(run(steps=2).folder)
    small.save(tmp_path / "other", small.with_tokens(small.sentence_piece()))
    for options, message in [
        ({}, "already holds"),
        ({"out": base, "overwrite": True}, "holds a whole model"),
        ({"resume": True, "rows": EXAMPLES[1:]}, "other rows"),
        ({"resume": True, "steps": 1, "rank": 2}, "--rank at 8"),
        ({"resume": True, "steps": 1, "model": tmp_path / "other"}, "weights of .*other"),
        ({"overwrite": True, "rows": [{"question": "?"}]}, "line 1"),
        ({"overwrite": True, "rank": 17}, "width"),
        ({"overwrite": True, "minutes": 0}, "minutes"),
        ({"overwrite": True, "device": "abacus"}, "abacus"),
    ]:
        with pytest.raises(CommandError, match=message):
            run(**options)
    with monkeypatch.context() as patch, pytest.raises(Stopped):
        at_step(patch, 2, lambda loss: signal.raise_signal(signal.SIGTERM) or loss)
        run(PAIRS, overwrite=True, steps=4)
    assert weights(tmp_path / "out").equal(before)
    assert run(PAIRS, resume=True).after.rewarded is not None
    (tmp_path / "out" / "optimiser.safetensors").write_text("damaged")
    with pytest.raises(CommandError, match="damaged"):
        run(PAIRS, resume=True, steps=1)


def test_a_row_too_long_for_the_memory_is_named_at_once(run, monkeypatch):
    monkeypatch.setattr(quick, "bytes_for", lambda *_: 1e15)
    with pytest.raises(CommandError, match="row on line 21"):
        run([*EXAMPLES, {"messages": chat("a much longer question than the others")}])
