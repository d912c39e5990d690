"""PEFT's adapter files, both ways."""

import json

import peft
import pytest
import torch
from safetensors.torch import load_file, save_file

from tests import small_models
from tests import small_talkers as small
from transformer_math._streams import harmless
from transformer_math.cli import main
from transformer_math.pretrained import Chat, load, peft_files, saving
from transformer_math.pretrained.adapters import attach
from transformer_math.pretrained.fused import is_stock

pytestmark = [pytest.mark.topic("assistant"), pytest.mark.filterwarnings("ignore:::peft")]

IDS = torch.tensor([[3, 1, 4, 1, 5, 9, 2, 6]])
FAMILIES = ["gpt2", "llama", "qwen2", "qwen3"]


def theirs(folder, kind="llama", tied=False, **settings):
    """A model in folder/base, and PEFT's adapter for it in folder/adapter. Returns PEFT's model."""
    base = small_models.save(folder / "base", kind, tie_word_embeddings=tied or kind == "gpt2")
    base.name_or_path = str(folder / "base")
    usual = {"task_type": "CAUSAL_LM", "r": 3, "lora_alpha": 5, "target_modules": "all-linear"}
    adapted = peft.get_peft_model(base, peft.LoraConfig(**usual | settings)).eval()
    with torch.no_grad():
        for parameter in filter(lambda p: p.requires_grad, adapted.parameters()):
            parameter += 0.2 * torch.randn_like(parameter)
    adapted.save_pretrained(folder / "adapter")
    return adapted.requires_grad_(False)


def ours(folder):
    model = load(folder / "base")
    for parameter in attach(model, rank=3, alpha=5):
        torch.nn.init.normal_(parameter, std=0.2)
    peft_files.save(model, folder / "adapter")
    return model.requires_grad_(False)


def both(folder):
    return load(folder / "base", adapter=folder / "adapter")


def configure(folder, **changes):
    path = folder / "adapter" / "adapter_config.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def agree(a, b):
    torch.testing.assert_close(a, b, atol=2e-4, rtol=1e-4)


@pytest.mark.parametrize("kind", FAMILIES)
def test_peft_loads_our_adapter_and_gives_our_logits(tmp_path, kind):
    plain = small_models.save(tmp_path / "base", kind)(IDS).logits
    logits = ours(tmp_path)(IDS)
    assert (logits - plain).abs().max() > 0.1
    agree(peft.AutoPeftModelForCausalLM.from_pretrained(tmp_path / "adapter")(IDS).logits, logits)
    agree(both(tmp_path)(IDS), logits)


@pytest.mark.parametrize(
    ("kind", "settings"),
    [
        *((kind, {}) for kind in FAMILIES),
        ("llama", {"use_rslora": True, "lora_dropout": 0.5, "init_lora_weights": "gaussian"}),
        ("llama", {"rank_pattern": {"v_proj": 5}, "alpha_pattern": {r"^model.*\.1\..*up_proj": 9}}),
        ("llama", {"target_modules": ["q_proj"], "layers_to_transform": 1}),
        ("llama", {"target_modules": r".*\.0\.mlp\.(up|down)_proj"}),
        ("llama", {"exclude_modules": ["k_proj"]}),
        ("llama", {"target_modules": ["embed_tokens", "lm_head", "o_proj"]}),
        ("qwen3", {"modules_to_save": ["lm_head", "embed_tokens", "q_norm", "up_proj"]}),
        ("qwen2", {"use_dora": True, "bias": "all"}),
        ("gpt2", {"use_dora": True, "bias": "lora_only", "target_modules": ["c_attn"]}),
        ("gpt2", {"lora_bias": True}),
        ("gpt2", {"target_modules": ["wpe", "attn.c_proj"], "modules_to_save": ["c_attn"]}),
        ("llama", {"tied": True, "modules_to_save": ["embed_tokens"], "ensure_weight_tying": True}),
    ],
    ids=str,
)
def test_we_load_pefts_adapter_and_give_its_logits(tmp_path, kind, settings):
    logits, model = theirs(tmp_path, kind, **settings)(IDS).logits, both(tmp_path)
    assert (logits - load(tmp_path / "base")(IDS)).abs().max() > 0.01
    agree(model(IDS), logits)
    assert is_stock(model)


@pytest.mark.parametrize(
    ("kind", "settings", "named"),
    [
        ("llama", {"init_lora_weights": "pissa"}, "init_lora_weights is 'pissa'"),
        ("llama", {"init_lora_weights": "olora"}, "init_lora_weights is 'olora'"),
        ("llama", {"trainable_token_indices": [0]}, "trainable_token_indices"),
        ("llama", {"alora_invocation_tokens": [1]}, "alora_invocation_tokens"),
        ("llama", {"lora_bias": True}, "no place for .*lora_B.bias"),
        ("llama", {"target_modules": ["embed_tokens"], "use_dora": True}, "use_dora"),
        ("gpt2", {"target_modules": ["lm_head"]}, "lm_head.lora.* one table"),
        ("gpt2", {"modules_to_save": ["wte"], "ensure_weight_tying": True}, "wte.* one table"),
        ("gpt2", {"modules_to_save": ["lm_head"]}, "lm_head.weight.* one table"),
    ],
    ids=str,
)
def test_what_cannot_be_merged_is_refused_by_name(tmp_path, kind, settings, named):
    theirs(tmp_path, kind, **settings)
    with pytest.raises(ValueError, match=named):
        both(tmp_path)


def test_settings_that_do_not_fit_the_tables_are_refused(tmp_path):
    theirs(tmp_path, target_modules=["q_proj"])
    path = tmp_path / "adapter" / "adapter_config.json"
    whole = path.read_text()
    for change, named in [
        ({"peft_type": "IA3"}, "peft_type"),
        ({"task_type": "SEQ_CLS"}, "task_type"),
        ({"new_this_year": 2}, "new_this_year"),
        ({"layer_replication": [[0, 2], [1, 2]]}, "layer_replication"),
        ({"r": 4}, r"has shape \(3, 24\)"),
        ({"lora_alpha": "a lot"}, "lora_alpha"),
        ({"use_dora": True}, "lora_magnitude_vector is missing"),
        ({"layers_to_transform": [0]}, r"layers\.1.* leave out"),
        ({"target_modules": ["q_proj", "v_proj"]}, "v_proj.lora_A.weight is missing"),
        ({"target_modules": "("}, "damaged"),
    ]:
        path.write_text(whole)
        configure(tmp_path, **change)
        with pytest.raises(ValueError, match=named):
            both(tmp_path)


def test_damaged_tables_and_pickles_are_refused(tmp_path):
    theirs(tmp_path)
    path = tmp_path / "adapter" / "adapter_model.safetensors"
    save_file({name: x * torch.nan for name, x in load_file(path).items()}, path)
    with pytest.raises(ValueError, match="finite"):
        both(tmp_path)
    path.write_bytes(b"cut short")
    with pytest.raises(ValueError, match="damaged"):
        both(tmp_path)
    path.rename(path.with_suffix(".bin"))
    with pytest.raises(ValueError, match="pickles"):
        both(tmp_path)


def test_our_adapter_knows_its_base_by_the_weights(tmp_path):
    small_models.save(tmp_path / "base", "llama")
    ours(tmp_path)
    saving.save(load(tmp_path / "base"), tmp_path / "copy", torch.bfloat16)
    load(tmp_path / "copy", adapter=tmp_path / "adapter")
    saving.save(both(tmp_path), tmp_path / "merged")
    with pytest.raises(ValueError, match=r"trained on .*base, and the weights of .*merged"):
        load(tmp_path / "merged", adapter=tmp_path / "adapter")


def test_pefts_adapter_knows_its_base_by_name(tmp_path, monkeypatch):
    theirs(tmp_path)
    configure(tmp_path, base_model_name_or_path="someone/other")
    with pytest.warns(UserWarning, match="made for someone/other"):
        both(tmp_path)

    def cached(name, file, revision):
        path = tmp_path / name.removeprefix("someone/") / file
        return str(path) if path.exists() else object()

    monkeypatch.setattr("transformer_math.pretrained.files.try_to_load_from_cache", cached)
    with pytest.raises(ValueError, match="made for someone/other, and not for someone/base"):
        load("someone/base", adapter="someone/adapter")
    configure(tmp_path, base_model_name_or_path="someone/base")
    assert load("someone/base", adapter="someone/adapter")(IDS).equal(both(tmp_path)(IDS))
    configure(tmp_path, revision="v2")
    with pytest.raises(ValueError, match="revision v2"):
        load("someone/base", adapter="someone/adapter")


def test_the_commands_find_the_adapters_model_template_and_ends(tmp_path, capsys):
    tokenizer = small.with_tokens(small.byte_level())
    small.save(tmp_path / "base", tokenizer, template=None, ends=["</s>"])
    ours(tmp_path)
    chat = ["chat", "--adapter", str(tmp_path / "adapter"), "--tokens", "6", "hello"]
    assert main(chat) == 1 and "no chat template" in capsys.readouterr().err
    (tmp_path / "adapter" / "chat_template.jinja").write_text(small.PLAIN)
    (tmp_path / "adapter" / "tokenizer_config.json").write_text('{"eos_token": "<|im_end|>"}')
    model = both(tmp_path)
    assert model.pieces(model.ends) == ["</s>", "<|im_end|>"]
    assert main(chat) == 0
    assert capsys.readouterr().out == harmless(Chat(model).say("hello", 6)) + "\n"
    written = []
    for flag, name in [("--adapter", "adapter"), ("--model", "base")]:
        assert main(["generate", flag, str(tmp_path / name), "--tokens", "6", "the cat"]) == 0
        written.append(capsys.readouterr().out)
    assert written[0] != written[1]
    (tmp_path / "base").rename(tmp_path / "moved")
    assert main(chat) == 1 and "Give --model too" in capsys.readouterr().err
    assert main([*chat, "--model", str(tmp_path / "moved")]) == 0
