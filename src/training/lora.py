"""Low-rank adapters (Hu et al. 2021), through peft. They are merged after training, so an export has none."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch

from ..encoders.loading import layers_of, transformer_in
from ..errors import TalkiesError

ADAPTER_MARK = "lora_"  # in the names that peft gives their weights


@contextmanager
def adapted(encoder: torch.nn.Module, rank: int | None, seed: int) -> Iterator[None]:
    """Inside, only adapters on the Linear modules of the layers that are not frozen learn."""
    if rank is None:
        yield
        return
    from peft import LoraConfig, LoraModel

    model = transformer_in(encoder, "trainer.lora_rank")
    in_layers = set(layers_of(model).modules())
    targets = [
        name
        for name, module in model.named_modules()
        if module in in_layers and isinstance(module, torch.nn.Linear) and module.weight.requires_grad
    ]
    if not targets:
        raise TalkiesError("trainer.lora_rank needs an encoder with Linear layers that are not frozen.")
    torch.manual_seed(seed)
    adapter = LoraModel(model, LoraConfig(r=rank, lora_alpha=2 * rank, target_modules=targets), "default")
    yield
    adapter.merge_and_unload()
