"""What the page runs for chapters 6, 8 and 9, against torch, `tokenizers` and `safetensors`."""

import json
import random
import subprocess
import sys
import unicodedata
from pathlib import Path

import numpy as np
import pytest
import safetensors.torch
import torch
from numpy.testing import assert_allclose, assert_array_equal
from tokenizers import Tokenizer, normalizers

from transformer_math import _tensors, page, search, translation
from transformer_math._chapters import notebook_of
from transformer_math._paths import PACKAGE
from transformer_math.attention import causal_mask
from transformer_math.exercises.pretrained import lab as head_lab
from transformer_math.exercises.pretrained import recording
from transformer_math.exercises.registry import find
from transformer_math.exercises.translator import lab as beam_lab
from transformer_math.model import Transformer
from transformer_math.model.decoding import predictor
from transformer_math.page import contents
from transformer_math.sentences import EOS, SOS
from transformer_math.site.cells import cells_of
from transformer_math.translation import (
    Pair,
    Translator,
    Vocabulary,
    checkpoints,
    in_numpy,
    merging,
)
from transformer_math.translation.bpe import Cutter
from transformer_math.translation.pairs import tidy
from transformer_math.translation.vocabulary import SPECIAL, _learn
from transformer_math.widgets import labs
from transformer_math.words import catalogue

translator, pretrained = pytest.mark.topic("translator"), pytest.mark.topic("pretrained")

ODD = [
    *["", " ", "  ", "\t", "\n", "\u3000", "\u200b", "▁", "▁▁", ".", "?", "…", "'", "$", "、"],
    *["<eos>", "<unk>", "ㄱ", "ㅏ", "ᄀ", "ᅡ", "😀", "👩‍👧", "é", "날씨", "aaa", "ㅋㅋㅋ", "3.5"],
]


@pytest.fixture(scope="module")
def corpus():
    return translation.generate(2000, 100)


@pytest.fixture(scope="module")
def shipped():
    return Translator.load()


def odd_texts(corpus, count):
    rng = random.Random(0)
    words = [word for pair in corpus.dev for word in f"{pair.korean} {pair.english}".split()]
    for _ in range(count):
        parts = [rng.choice(rng.choice([ODD, words, " "])) for _ in range(rng.randrange(12))]
        yield unicodedata.normalize(rng.choice(["NFC", "NFC", "NFD"]), "".join(parts))


@translator
def test_a_file_is_read_as_safetensors_wrote_it():
    x = 50 * torch.rand(2, 3, generator=torch.manual_seed(0))
    names = "float64 float32 float16 bfloat16 int64 int32 int16 int8 uint8 bool"
    saved = {name: x.to(getattr(torch, name), copy=True) for name in names.split()}
    saved |= {"하나": torch.tensor(1.5), "none": torch.ones(0, 4)}
    data = safetensors.torch.save(saved, {"about": "곰"})
    found = _tensors.tensors(data)
    assert (_tensors.metadata(data), found.keys()) == ({"about": "곰"}, saved.keys())
    for name, tensor in (saved | {"bfloat16": saved["bfloat16"].float()}).items():
        assert_array_equal(found[name], tensor.numpy(), strict=True)
    for damaged in [b"", data[:20], data[:-1], data + b"\0", data.replace(b"[2,3]", b"[2,2]", 1)]:
        with pytest.raises(ValueError, match=r"^data "):
            _tensors.tensors(damaged)


@translator
def test_text_is_cut_as_tokenizers_cuts_it(shipped, corpus):
    odd = [*odd_texts(corpus, 1500), "곰" * 400]
    untidy = Vocabulary.learn([Pair(text, text[::-1]) for text in odd[:500]], 600, 600)
    texts = [*odd, *(text for pair in corpus.train for text in pair[:2])]
    for vocabulary in (shipped.vocabulary, untidy):
        for language in ("korean", "english"):
            stored = vocabulary._stored()[language]
            ours, theirs = Cutter(stored), Tokenizer.from_str(stored)
            theirs.encode_special_tokens = True  # "<eos>" in a sentence is only text
            assert ours.tokens == [*map(theirs.id_to_token, range(theirs.get_vocab_size()))]
            for text in texts:
                assert ours.ids(text) == theirs.encode(text).ids, text


@translator
def test_a_tokenizer_with_other_settings_is_still_followed(shipped):
    stored = shipped.vocabulary._stored()
    other = Tokenizer.from_str(stored["english"])
    other.normalizer = normalizers.Lowercase()
    ids = Vocabulary(**stored | {"english": other.to_str()}).english("BEAR")
    assert ids == shipped.vocabulary.english("bear") != shipped.vocabulary.english("BEAR")


@translator
def test_merges_are_learnt_as_tokenizers_learns_them(corpus):
    rng = random.Random(0)
    cases = [([pair[side] for pair in corpus.train], 700) for side in (0, 1)]
    cases += [([*odd_texts(corpus, 300)], size) for size in (1, 500, 5000)]
    for _ in range(50):  # with so few letters, there are many ties and overlaps
        cases.append(
            (["".join(rng.choices("aab. ", k=40)) for _ in range(5)], rng.randrange(5, 60))
        )
    for texts, size in cases:
        ours = json.loads(merging.learn(map(tidy, texts), size, SPECIAL))["model"]
        theirs = json.loads(stored := _learn(tuple(texts), size))["model"]
        assert ours == {key: theirs[key] for key in {*ours, "vocab", "merges"}}
        cutter, library = Cutter(stored), Tokenizer.from_str(stored)
        for text in texts[:5]:
            assert cutter.ids(text[::-1]) == library.encode(text[::-1]).ids


@translator
@pytest.mark.parametrize("sizes", [(30, 12, 3, 1, 7), (30, 8, 2, 3, 16)])
def test_the_numpy_model_predicts_as_torch_does_in_any_order_of_widths(sizes):
    torch.manual_seed(0)
    model = Transformer(*sizes, n_outputs=20).eval().double()
    for tensor in model.parameters():
        torch.nn.init.normal_(tensor, std=0.5)
    tensors = {name: tensor.numpy() for name, tensor in model.state_dict().items()}
    ours = in_numpy.Transformer(model.settings, tensors).predictor([25, 3, 9, 4])
    theirs = predictor(model, torch.tensor([[25, 3, 9, 4]]), cache=False)

    def both(beginnings):
        assert_allclose(log_p := ours(beginnings), theirs(beginnings), atol=1e-10)
        return log_p

    for width in (2, 8, 1, 5):
        assert len(search.beam_search(both, EOS, 6, width)) == width
    with pytest.raises(ValueError, match="post-norm"):
        in_numpy.Transformer(model.settings | {"norm_first": True}, tensors)


@pytest.mark.topic("transformer")
def test_chapter_6_gets_the_logits_of_torch_from_the_readers_own_functions(shipped):
    cells = [cell for cell in cells_of(notebook_of("transformer")) if "lab" not in cell]
    for cell in cells:
        if "exercise" in cell:
            cell["source"] = find(cell["exercise"]).shown()
    source, target = shipped.vocabulary.korean("고양이가 어제 생선을 먹었어요."), [SOS, 40, 9, 77]
    logits = f"""
r, y = embed({source}), embed({target})
for w in shipped.encoder:
    r = encoder_step(r, w)
for w in shipped.decoder:
    y = decoder_step(y, r, w)
assert (your_network, your_norm, your_head) == (feed_forward, layer_norm, cross_attend)
print((y @ E.T)[:, :200].round(6).tolist())
"""
    question = {"do": "run", "language": "en", "cells": [*cells, {"id": "a", "source": logits}]}
    reply = json.loads(page.answer(json.dumps(question | {"earlier": []}), len))
    assert "raised" not in reply
    wanted = shipped.model.eval()(torch.tensor([source]), torch.tensor([target]))[0].detach()
    assert_allclose(json.loads(reply["printed"]), wanted[:, :200], atol=1e-4)


@pytest.mark.topic("transformer")
def test_the_page_fetches_the_translator_once_a_cell_has_missed_it(monkeypatch, tmp_path):
    monkeypatch.setattr(contents, "PACKAGE", tmp_path)
    monkeypatch.setattr(checkpoints, "SHIPPED", tmp_path / "translation" / "shipped")
    with pytest.raises(ValueError, match="no model") as raised:
        in_numpy.shipped_parameters()
    assert contents.to_fetch(raised.value) == beam_lab.FILES[0]


@translator
def test_the_beam_in_the_page_is_the_one_in_jupyter(shipped, corpus):
    plan, page = beam_lab.follow_the_beam, beam_lab.in_the_page().given
    homes = [page, labs.follow_the_beam(None, shipped)._given]
    sentences = [pair.korean for pair in corpus.hard[:6]] + [*odd_texts(corpus, 8)]
    for n, sentence in enumerate([*sentences, "오늘 날씨가 정말 좋네요", " ", "곰" * 301]):
        settings = {"width": 8 - n % 8, "normalise": n % 3 > 0, "sentence": sentence}
        ours, theirs = (
            plan.picture({"beam_step": search.beam_step}, plan.words(), **settings, **given)
            for given in homes
        )
        assert (ours.remark, len(ours.panels)) == (theirs.remark, len(theirs.panels))
        if ours.panels:
            assert ours.panels[1].title == theirs.panels[1].title
            # A score's last decimal may round either way. The lines' ends hold it more tightly.
            for a, b in zip(ours.panels[1].lines, theirs.panels[1].lines, strict=True):
                assert a.split("  ")[2:] == b.split("  ")[2:]
            for a, b in zip(ours.panels[0].marks, theirs.panels[0].marks, strict=True):
                assert_allclose([a.x, a.y], [b.x, b.y], atol=1e-3)


@translator
def test_a_sentence_that_cannot_be_translated_is_refused_in_the_readers_language():
    plan, given = beam_lab.follow_the_beam, beam_lab.in_the_page().given
    words = catalogue("exercises/translator", "ko")["lab"]
    for sentence, said in [(" \u200b", "문장을 입력하세요"), ("곰" * 301, "지금은 301자")]:
        assert said in plan.describe(search.beam_step, words, 4, True, sentence, **given).remark


def heads():
    watch = head_lab.in_the_page().given["watch"]
    return [watch(text, *at) for text in recording.SENTENCES for at in np.ndindex(6, 12)]


def remark(attend, seen):
    plan = head_lab.run_a_real_head
    return plan.describe(attend, plan.words(), 0, 0, "", watch=lambda *_: seen).remark


@pretrained
def test_every_recorded_head_agrees_with_attend():
    attend = head_lab.run_a_real_head.exercises[0].solution
    for seen in heads():
        assert remark(attend, seen) == "The outputs agree: no entry differs by 0.001."
        _, weights = attend(seen.q, seen.k, seen.v, causal_mask(len(seen.tokens)))
        assert_allclose(weights, seen.weights, atol=1e-3)


@pretrained
def test_the_recording_is_fine_enough_to_show_a_scale_that_is_a_little_out():
    attend = head_lab.run_a_real_head.exercises[0].solution
    remarks = [remark(lambda q, *rest: attend(1.02 * q, *rest), seen) for seen in heads()]
    assert np.mean([said.startswith("The outputs differ") for said in remarks]) > 0.9


@pretrained
def test_a_recording_holds_only_what_it_was_made_of():
    data = (PACKAGE / head_lab.FILES[0]).read_bytes()
    stored, first = recording.read(data), recording.SENTENCES[0]
    tokens, (q, *rest) = stored[first]
    assert recording.to_bytes(stored) == data
    assert recording.holds(data, stored | {first: (tokens, [q + 1, *rest])})
    for changed in [(tokens, [q + 2, *rest]), (tokens, [q[:1], *rest]), ([], [q, *rest])]:
        assert not recording.holds(data, stored | {first: changed})
    assert not recording.holds(data.replace(b'version\\": 1', b'version\\": 2'), stored)
    with pytest.raises(ValueError, match="too large to record"):
        recording.in_steps(np.array([18.0]))


@translator
def test_every_public_name_is_found_when_it_is_asked_for():
    assert {*translation.__all__} <= {*dir(translation)}
    assert [getattr(translation, name).__name__ for name in translation.__all__] == [
        *translation.__all__
    ]
    assert not hasattr(translation, "translate")


ALONE = """
import json, sys
from numpy_alone import Refuser
sys.meta_path.insert(0, Refuser())
from transformer_math import translation
from transformer_math.page import labs
corpus = translation.generate(50, 5)
tokens = translation.Vocabulary.learn(corpus.train, 300, 100).tokens
beam, head = (labs.reply(name, {}, {}) for name in ["follow_the_beam", "run_a_real_head"])
best, verdict = beam["picture"]["panels"][1]["lines"][0], head["picture"]["remark"]
print(json.dumps([corpus, tokens, translation.recorded_run(), best, verdict]))
"""


@translator
@pretrained
def test_the_corpus_its_tokens_and_both_labs_need_only_numpy():
    printed = subprocess.check_output([sys.executable, "-c", ALONE], cwd=Path(__file__).parent)
    corpus, tokens, run, best, verdict = json.loads(printed)
    assert corpus == json.loads(json.dumps(translation.generate(50, 5)))
    assert tokens == Vocabulary.learn(translation.generate(50, 5).train, 300, 100).tokens
    assert run == translation.recorded_run()
    assert best.endswith("  The boy saw the bear.") and verdict.startswith("The outputs agree")
