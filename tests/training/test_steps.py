"""A step's gradients do not depend on how it is computed."""

from functools import partial
from unittest.mock import patch

import pytest
import torch
import transformers
from gpu_check.experiments import train
from talkies.training import memory, speed
from torch.optim.optimizer import register_optimizer_step_pre_hook

OBJECTIVES = ["genre_plots", "level_encoder", "oie_tagger", "search_static", "segment_encoder", "segment_words"]
OBJECTIVES += ["similarity_all"]


def first_gradients(folder, *overrides):
    found = []

    def keep(optimizer, *_):
        found.extend(
            w.grad.flatten() for group in optimizer.param_groups for w in group["params"] if w.grad is not None
        )
        raise KeyboardInterrupt

    with register_optimizer_step_pre_hook(keep), pytest.raises(SystemExit, match="130"):
        train(folder, *overrides, "trainer.precision=fp32", "trainer.clip_norm=null")
    return torch.cat(found)


def assert_alike(got, expected):
    assert (got - expected).norm() < 1e-4 * expected.norm()


@pytest.mark.parametrize("name", OBJECTIVES)
def test_passes_do_not_change_the_gradients(inputs, tmp_path, name):
    whole, cut = (
        first_gradients(tmp_path / str(n), *inputs.overrides(name), f"trainer.accumulation={n}") for n in (1, 4)
    )
    assert_alike(cut, whole)


@pytest.fixture
def graphs(monkeypatch):
    """How often each graph that torch captured ran. They run without generated code, which is slow to build."""
    runs = []

    def backend(graph, _):
        runs.append(0)
        index = len(runs) - 1

        def run(*args):
            runs[index] += 1
            return graph(*args)

        return run

    monkeypatch.setattr(torch, "compile", partial(torch.compile, backend=backend))
    return runs


def test_checkpointed_layers_are_compiled_too(inputs, tmp_path, graphs):
    overrides = inputs.overrides("genre_modernbert")
    plain = first_gradients(tmp_path / "plain", *overrides)
    both = first_gradients(tmp_path / "both", *overrides, "trainer.compile=true", "trainer.gradient_checkpointing=true")
    assert_alike(both, plain)
    assert graphs[1:] == [2, 2]  # after the probe: each layer whole, forward and again in the backward pass


def test_ragged_batches_and_frozen_layers_stay_compiled(inputs, tmp_path, graphs):
    overrides = ["model.frozen_layers=1", "trainer.compile=true", "trainer.accumulation=4", "trainer.max_steps=3"]
    with torch._dynamo.config.patch(recompile_limit=1):
        train(tmp_path, *inputs.overrides("genre_plots"), *overrides)
    assert sum(graphs[1:]) == 3 * 4  # the trained layer, in every pass
    assert 1 < len(graphs[1:]) <= 4


def test_real_compiling_gives_the_same_gradients(inputs, tmp_path):
    overrides = [*inputs.overrides("genre_modernbert"), "model.layers=1"]
    compiled = first_gradients(tmp_path / "compiled", *overrides, "trainer.compile=true")
    assert_alike(compiled, first_gradients(tmp_path / "plain", *overrides))


def test_without_a_compiler_auto_goes_on_and_true_says_what_is_missing(inputs, tmp_path, monkeypatch):
    overrides = [*inputs.overrides("genre_minilm"), "trainer.max_steps=1"]
    no_compiler = {"cpp.cxx": ("no-such-compiler",), "force_disable_caches": True}
    with torch._inductor.config.patch(no_compiler), patch.object(speed, "should_compile", return_value=True):
        assert train(tmp_path / "auto", *overrides)["training"]["steps"] == 1
        with pytest.raises(SystemExit, match=r"needs gcc, g\+\+ and Python\.h"):
            train(tmp_path / "true", *overrides, "trainer.compile=true")
    assert "Not compiling" in (tmp_path / "auto/train.log").read_text()


@pytest.mark.parametrize("config", [transformers.ModernBertConfig, transformers.RobertaConfig])
def test_the_estimate_of_activations_is_a_close_upper_bound(config):
    encoder = transformers.AutoModel.from_config(config(num_hidden_layers=1, vocab_size=9, pad_token_id=0))
    encoder.eval()  # without dropout, as we train

    def saved_bytes(n_chunks):
        storages = {}

        def keep(tensor):
            storages[tensor.untyped_storage().data_ptr()] = tensor.untyped_storage()
            return tensor

        with torch.autograd.graph.saved_tensors_hooks(keep, lambda tensor: tensor):
            encoder(torch.ones((n_chunks, 256), dtype=torch.long))
        return sum(storage.nbytes() for storage in storages.values())

    per_token = (saved_bytes(2) - saved_bytes(1)) / 256
    assert per_token < memory.activation_bytes(encoder, "fp32") < 2.5 * per_token
