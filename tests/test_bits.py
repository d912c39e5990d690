"""Models in 8 and 4 bits: what is kept, what layers and kernels make of it, and refusals."""

import os
import subprocess
import sys
from copy import deepcopy
from functools import cache

import gguf
import numpy as np
import pytest
import torch
from torch import nn
from torch.testing import assert_close

from tests import small_models, small_talkers
from tests.test_fused import Calls
from transformer_math import pretrained
from transformer_math._streams import harmless
from transformer_math.cli import main
from transformer_math.model import rounded
from transformer_math.pretrained import Reader, load, memory, peft_files, rounding
from transformer_math.pretrained.adapters import attach, merge
from transformer_math.pretrained.fused import FusedPath, integers, is_stock
from transformer_math.pretrained.fused.steps import product_steps
from transformer_math.pretrained.saving import save

#: No tile divides the first four's widths, and every tile divides the last's.
KINDS = {
    "gpt2": ("gpt2", {"vocab_size": 71, "hidden_size": 39}),
    "llama": ("llama", {"attention_bias": True, "mlp_bias": True, "intermediate_size": 77}),
    "qwen2": ("qwen2", {"tie_word_embeddings": True}),
    "qwen3": ("qwen3", {"head_dim": 6, "vocab_size": 131}),
    "wide": (
        "llama",
        {"hidden_size": 128, "num_attention_heads": 4, "intermediate_size": 192, "vocab_size": 64},
    ),
}
IDS = torch.tensor(np.random.default_rng(0).integers(15, size=(2, 12)))
#: What a few dozen roundings to bfloat16, each of up to 2⁻⁸, may leave in a row of logits.
NOISE = 2**-6
each_width = pytest.mark.parametrize("bits", [8, 4])
each_kind = pytest.mark.parametrize("kind", KINDS)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Matrices are as small as a trained model's, so that no error is blown up on its way."""

    @cache
    def written(kind):
        place = tmp_path_factory.mktemp(kind)
        peer = small_models.save(place, KINDS[kind][0], **KINDS[kind][1])
        for table in (p for p in peer.parameters() if p.ndim == 2):
            table *= 2 / peer.config.hidden_size**0.5
        peer.save_pretrained(place)
        return place

    return written


def error(ours, true):
    return float((ours - true).norm() / true.norm())


def layers(model):
    return {n: part for n, part in model.named_modules() if isinstance(part, rounded.Rounded)}


def held(model):
    """Every byte that its tensors keep alive, even beyond what they show."""
    stores = [x.untyped_storage() for x in (*model.parameters(), *model.buffers())]
    return sum({store.data_ptr(): store.nbytes() for store in stores}.values())


def layer_of(weights, bits):
    return rounding.rounded_layers([weights], bits)[0]


def product(parts, x, add=False, alike=False):
    out = torch.ones(len(x), sum(part.out_features for part in parts))
    for step in [*product_steps(parts, x, out, add, alike)]:
        step()
    return out - add * 1.0


@each_width
@each_kind
def test_it_is_the_float_model_with_each_matrix_moved_a_little(folder, kind, bits):
    model, floats = load(folder(kind), bits=bits), load(folder(kind))
    assert (model.bits, floats.bits) == (bits, None)
    assert [n for n, p in model.named_parameters() if p.ndim > 1] in ([], ["positions.weight"])
    for name, layer in layers(model).items():
        weight, its_bits = floats.get_submodule(name).weight, bits if "blocks" in name else 8
        assert layer.bits == its_bits
        assert 0 < error(layer.restored(), weight) < {8: 0.01, 4: 0.1}[its_bits]
        weight.copy_(layer.restored())
    assert_close(model(IDS), floats(IDS))
    assert_close(pretrained.trace(model, IDS[0]), pretrained.trace(floats, IDS[0]))


@each_width
@each_kind
def test_decoding_gives_the_layers_logits_through_the_integer_kernels(folder, kind, bits):
    model = load(folder(kind), bits=bits)
    mask = torch.arange(12) >= torch.tensor([[0], [3]])
    assert is_stock(model)
    path, reader = FusedPath(model), Reader(model)
    with Calls() as calls:
        batch = [path.logits(IDS[:, :n], mask[:, :n], n - 1 if n > 5 else 0) for n in range(5, 13)]
    kernels = {kernel.overloadpacket.__name__ for kernel, _ in calls.made}
    assert {name for name in kernels if "mm" in name or name in ("matmul", "linear")} == {
        "_weight_int8pack_mm",
        "_weight_int8pack_mm" if bits == 8 else "_weight_int4pack_mm_for_cpu",
    }
    assert error(torch.cat(batch, dim=1), model(IDS, mask)[:, 4:]) < NOISE
    alone = torch.stack([reader.logits(IDS[0, :n]) for n in range(1, 13)])
    assert error(alone, model(IDS[0])) < NOISE
    assert FusedPath(model).logits(IDS[0], None, 0, last=12).equal(alone)  # as a draft needs


@each_width
@each_kind
def test_many_rows_go_through_restored_slabs(monkeypatch, folder, kind, bits):
    monkeypatch.setattr(integers, "MANY", {8: 1, 4: 1})
    monkeypatch.setattr(integers, "SLAB", 1)
    model = load(folder(kind), bits=bits)
    assert_close(FusedPath(model).logits(IDS, None, 0)[:, 0], model(IDS)[:, -1])


@each_width
def test_a_product_of_any_shape_is_off_by_only_two_roundings_to_bfloat16(monkeypatch, bits):
    monkeypatch.setattr(rounding, "SLAB", 1)
    rng = np.random.default_rng(bits)
    torch.manual_seed(bits)
    for rows, inputs, outputs in [(1, 1, 1), (70, 33, 65), *rng.integers(1, [9, 99, 150], (12, 3))]:
        layer, x = layer_of(torch.randn(outputs, inputs), bits), torch.randn(rows, inputs)
        together = product([layer], x, alike=True)
        assert ((together - layer(x)).abs() <= 2**-7 * x.abs() @ layer.restored().abs().T).all()
        assert together.equal(torch.cat([product([layer], row) for row in x.split(1)]))
        assert_close(product([layer], x, add=True, alike=True), together)


@pytest.mark.parametrize("way", integers.LAYOUTS, ids=str)
def test_every_layout_gives_back_its_integers(way):
    numbers = torch.tensor(np.random.default_rng(0).integers(-8, 8, (128, 64)))
    assert (rounded.unpacked(pairs := rounded.packed(numbers, *way)) == numbers).all()
    if way == integers.layout():
        theirs = torch._convert_weight_to_int4pack_for_cpu(numbers.int() + 8, 1)
        assert pairs.flatten().equal(theirs.flatten())


_ELSEWHERE = """
import sys, torch
from transformer_math.pretrained import Reader, load
ids, made = [3, 1, 4, 1, 5], [load(sys.argv[1], bits=bits) for bits in (8, 4)]
models = [*made, *torch.load(sys.argv[2], weights_only=False)]
torch.save([Reader(model).logits(ids) for model in models], sys.argv[2])
"""


def test_a_processor_with_no_vector_instructions_agrees_even_given_our_pickles(folder, tmp_path):
    models = [load(folder("llama"), bits=bits) for bits in (8, 4)]
    torch.save(models, file := tmp_path / "models.pt")
    command = [sys.executable, "-c", _ELSEWHERE, folder("llama"), file]
    subprocess.run(command, env=os.environ | {"ATEN_CPU_CAPABILITY": "default"}, check=True)
    for logits, model in zip(torch.load(file), models * 2, strict=True):
        assert error(logits, model([3, 1, 4, 1, 5])[-1]) < NOISE


def test_four_bits_are_nearer_than_ggufs_with_as_many_bytes():
    weights = np.random.default_rng(0).standard_t(5, (256, 256)).astype(np.float32)
    layer, kind = layer_of(torch.tensor(weights), 4), gguf.GGMLQuantizationType.Q4_1
    blocks = gguf.quantize(weights, kind)
    assert layer.integers.nbytes + layer.scales.nbytes == blocks.nbytes
    ours, theirs = layer.restored().numpy(), gguf.dequantize(blocks, kind)
    assert np.linalg.norm(ours - weights) < 0.97 * np.linalg.norm(theirs - weights)


@each_width
def test_zeros_constants_and_a_huge_column_spoil_nothing(bits):
    weights = torch.tensor(np.random.default_rng(0).normal(size=(40, 70)), dtype=torch.float32)
    weights[3], weights[:, 5], weights[7] = 0, 0, 1e-30 * weights[7]
    weights[:, 9] *= 1000
    restored, tolerance = layer_of(weights, bits).restored(), {8: 0.02, 4: 0.2}[bits]
    assert error(restored[:, 10:], weights[:, 10:]) < tolerance
    assert not restored[3].any()
    for value in (0.0, -3.0):
        flat = torch.full((8, 64), value)
        assert_close(layer_of(flat, bits).restored(), flat, atol=0, rtol=2**-8)


def test_logits_far_from_zero_keep_their_differences(folder):
    """GPT-2's are near −100, where bfloat16 counts in halves."""
    model, floats = load(folder("gpt2"), bits=8), load(folder("gpt2"))
    table = floats.embedding.weight.add_(100)
    model.embedding = rounding.rounded_table(table, rounded.RoundedTable)
    logits, true = Reader(model).logits(IDS[0]), floats(IDS[0])[-1]
    assert true.abs().min() > 50
    assert error(logits.log_softmax(dim=0), true.log_softmax(dim=0)) < NOISE


@pytest.mark.parametrize(("bits", "share"), [(8, 0.28), (4, 0.19)])
def test_no_floats_are_kept_or_needed_all_at_once(monkeypatch, folder, bits, share):
    whole = held(load(folder("wide")))
    monkeypatch.setattr(memory, "used", lambda: 0)
    monkeypatch.setattr(memory, "limit", lambda: share * whole)
    with pytest.raises(ValueError, match=r"too large: .* in float32, .* or fewer bits"):
        load(folder("wide"))
    with Calls() as calls:
        model = load(folder("wide"), bits=bits)
    made = [x for _, x in calls.made if isinstance(x, torch.Tensor) and x.is_cpu]
    assert max(x.nbytes for x in made) < whole / 8
    model.generate(IDS, 2)
    assert held(model) < share * whole
    monkeypatch.setattr(memory, "limit", lambda: 0.99 * held(model))
    with pytest.raises(ValueError, match=f"too large: .* in {bits} bits"):
        load(folder("wide"), bits=bits)


@each_width
@pytest.mark.parametrize(
    ("change", "is_quick"),
    [
        (deepcopy, True),
        (nn.Module.float, True),
        (nn.Module.double, False),
        (nn.Module.bfloat16, False),
    ],
)
def test_a_copied_or_converted_model_is_still_right(folder, bits, change, is_quick):
    model = load(folder("wide"), bits=bits)
    before, model = model(IDS[0])[-1], change(model)
    assert is_stock(model) == is_quick
    assert error(Reader(model).logits(IDS[0]), before) < 0.03


@each_width
@pytest.mark.parametrize("name", ["integers", "scales", "columns"])
def test_a_reader_notices_an_unrecorded_write(folder, bits, name):
    model = load(folder("wide"), bits=bits)
    before = (reader := Reader(model)).logits(IDS[0])
    getattr(model.blocks[0].attention.value, name).data[0] *= 9
    assert reader.logits(IDS[0]).equal(after := Reader(model).logits(IDS[0]))
    assert not after.equal(before)
    assert error(after, model(IDS[0])[-1]) < NOISE


def test_a_layer_of_floats_may_stand_among_rounded_ones(folder):
    model = load(folder("llama"), bits=4)
    model.blocks[0].attention.key = load(folder("llama")).blocks[0].attention.key
    assert is_stock(model)
    assert error(Reader(model).logits(IDS[0]), model(IDS[0])[-1]) < NOISE


@each_width
def test_an_adapter_is_merged_before_the_rounding(folder, tmp_path, bits):
    torch.manual_seed(0)
    model = load(folder("qwen2"))
    for parameter in attach(model, rank=3):
        nn.init.normal_(parameter, std=0.1)
    peft_files.save(model, tmp_path / "adapter")
    merge(model)
    save(model, tmp_path / "merged")
    logits = load(folder("qwen2"), bits=bits, adapter=tmp_path / "adapter")(IDS)
    assert error(logits, load(tmp_path / "merged", bits=bits)(IDS)) < 1e-4
    assert error(logits, load(folder("qwen2"), bits=bits)(IDS)) > 0.05


@pytest.mark.parametrize("bits", [0, 2, 16, 32, 8.0, "8", True, [8]], ids=repr)
def test_other_widths_are_refused_before_any_file_is_sought(tmp_path, bits):
    with pytest.raises(ValueError, match="bits must be 8, 4 or None"):
        load(tmp_path, bits=bits)


def test_what_cannot_work_says_so(monkeypatch, folder, tmp_path):
    model = load(folder("qwen2"), bits=np.int64(8))
    for action in (model.requires_grad_, model.arrays, lambda: attach(model)):
        with pytest.raises(ValueError, match="load it without bits"):
            action()
    with pytest.raises(ValueError, match="in 8 bits cannot be saved"):
        save(model, tmp_path)
    with pytest.raises(AttributeError, match=r"has no weight: restored\(\)"):
        model.embedding.weight.zero_()
    small_models.save(tmp_path, "bert")
    with pytest.raises(ValueError, match="bits are only for decoders"):
        load(tmp_path, bits=8)
    small_models.save(tmp_path, "llama")
    name = "model.embed_tokens.weight"
    for value, message in [(torch.nan, "has NaN"), (3e38, "too large to round")]:
        small_models.alter(name, lambda all, x=value: torch.full_like(all[name], x))(tmp_path)
        with pytest.raises(ValueError, match=message):
            load(tmp_path, bits=8)
    integers.layout.cache_clear()
    monkeypatch.setattr(integers, "LAYOUTS", [(2, 2)])
    with pytest.raises(ValueError, match="unknown way here: use 8 bits"):
        load(tmp_path, bits=4)


@pytest.mark.parametrize("command", ["generate", "chat"])
def test_the_commands_take_bits(tmp_path, capsys, command):
    small_talkers.save(tmp_path, small_talkers.with_tokens(small_talkers.byte_level()))
    arguments = [command, "--model", str(tmp_path), "--tokens", "5", "Hi", "--bits"]
    with Calls() as calls:
        assert main([*arguments, "4"]) == 0
    assert any("int4pack" in str(kernel) for kernel, _ in calls.made)
    if command == "chat":
        answer = "".join(pretrained.Chat(load(tmp_path, bits=4)).stream("Hi", 5))
        assert capsys.readouterr().out.strip() == harmless(answer).strip()
    with pytest.raises(SystemExit):
        main([*arguments, "3"])
    assert "choose from 8, 4" in capsys.readouterr().err.replace("'", "")
