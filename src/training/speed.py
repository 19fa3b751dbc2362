"""Ways to make an encoder's training faster or leaner, which leave its result the same."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

import torch
from transformers import PreTrainedModel

from ..errors import TalkiesError
from .devices import should_compile
from .encoders import count_weights, layers_of
from .settings import TrainerSettings

log = logging.getLogger(__name__)


def speed_up(
    encoder: torch.nn.Module, settings: TrainerSettings, device: torch.device, n_tokens: int, passes: int
) -> None:
    if settings.gradient_checkpointing:
        _pretrained(encoder, "gradient_checkpointing").gradient_checkpointing_enable({"use_reentrant": False})
    if settings.attention == "flex_attention" and device.type == "cpu":
        raise TalkiesError("trainer.attention=flex_attention needs a GPU: torch has no backward pass for it on a CPU.")
    if settings.compile == "graphs" and passes > 1:
        # A replayed graph writes its gradients where the pass before left its own.
        raise TalkiesError("trainer.compile=graphs needs trainer.accumulation=1.")
    layers = layers_of(encoder)
    if not should_compile(settings.compile, device, count_weights(layers), n_tokens):
        return
    log.info("Compiling: the first steps are slow.")
    torch.compiler.reset()  # an earlier job's graphs would count against the limit on recompiling
    if settings.compile == "graphs":
        encoder.compile(mode="reduce-overhead")
    else:
        # Layers share their compiled code, so this starts much sooner than compiling the whole network.
        for layer in layers:
            layer.compile()


@contextmanager
def attending(encoder: torch.nn.Module, kernel: str | None) -> Iterator[None]:
    """For training passes only: validation is not compiled, and these kernels are slow or absent without that."""
    if kernel is None:
        yield
        return
    model = _pretrained(encoder, "attention")
    usual = model.config._attn_implementation
    try:
        model.set_attn_implementation(kernel)
    except (ValueError, ImportError) as error:
        raise TalkiesError(f"trainer.attention is {kernel!r}: {str(error).splitlines()[0]}") from error
    yield
    model.set_attn_implementation(usual)


def _pretrained(encoder: torch.nn.Module, setting: str) -> PreTrainedModel:
    if not isinstance(encoder, PreTrainedModel):
        raise TalkiesError(f"trainer.{setting} needs a Hugging Face encoder.")
    return encoder
