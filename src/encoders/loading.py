"""Load and adjust any Hugging Face encoder."""

import logging
import os
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import huggingface_hub
import torch
import transformers
import xxhash

from ..errors import TalkiesError
from .prefixes import text_prefix

Loaded = TypeVar("Loaded")


def from_hub(load: Callable[..., Loaded], name: str | Path, **options: Any) -> Loaded:
    """The Hub is asked if it can be: from a half-filled cache, transformers makes an empty tokeniser in silence."""
    os.environ["USE_HUB_KERNELS"] = "0"  # or on a GPU transformers downloads kernels, and runs their code
    transformers.logging.set_verbosity_error()  # unused pretraining heads are expected
    transformers.logging.disable_progress_bar()
    logging.getLogger("sentence_transformers").setLevel(logging.ERROR)
    options["local_files_only"] = Path(name).is_dir() or not _hub_answers(str(name))
    try:
        source = _cached_folder(str(name)) if options["local_files_only"] and not Path(name).is_dir() else str(name)
        return load(source, trust_remote_code=False, **options)  # left unset, it asks, and takes a yes
    except (OSError, ValueError) as error:
        reason = str(error).strip().splitlines()[0]
        advice = "" if Path(name).is_dir() else f" Check its name, or get it with `hf download {name}`."
        raise TalkiesError(f"Cannot load the encoder {name}: {reason}" + advice) from error


def _cached_folder(name: str) -> str:
    """Given a name, transformers asks the Hub for a LoRA adapter even when told to use local files only."""
    config = huggingface_hub.try_to_load_from_cache(name, "config.json")
    return str(Path(config).parent) if isinstance(config, str) else name


@cache
def _hub_answers(name: str) -> bool:
    """Without a network, transformers retries for minutes before it takes the cached files."""
    try:
        huggingface_hub.get_hf_file_metadata(huggingface_hub.hf_hub_url(name, "config.json"))
    except Exception as error:  # those of the network depend on the Hub library's HTTP client
        return isinstance(error, huggingface_hub.errors.HfHubHTTPError)
    return True


def load_encoder(
    name: str | Path, dropout: float | None = None, layers: int | None = None, prefix: str = "auto"
) -> transformers.PreTrainedModel:
    config = from_hub(transformers.AutoConfig.from_pretrained, name)
    config.text_prefix = text_prefix(prefix, name, config)  # saved with the encoder
    if layers is not None:
        if not 0 < layers <= config.num_hidden_layers:
            raise TalkiesError(f"model.layers is {layers}, but the encoder has {config.num_hidden_layers}.")
        config.num_hidden_layers = layers
        if getattr(config, "layer_types", None):
            config.layer_types = config.layer_types[:layers]
    if dropout is not None:
        rates = [key for key, value in config.to_dict().items() if "drop" in key and isinstance(value, float)]
        config.update(dict.fromkeys(rates, float(dropout)))
    # The text-encoding class gives the encoder half of T5 and its like, but knows few architectures.
    # Once saved, that half no longer says that it is of an encoder-decoder.
    encoder_half = config.is_encoder_decoder or type(config) in transformers.MODEL_FOR_TEXT_ENCODING_MAPPING
    auto = transformers.AutoModelForTextEncoding if encoder_half else transformers.AutoModel
    encoder = from_hub(auto.from_pretrained, name, config=config, dtype=torch.float32)
    if getattr(encoder, "pooler", None) is not None:
        encoder.pooler = None  # never used here
    return encoder


def transformer_in(encoder: torch.nn.Module, setting: str) -> transformers.PreTrainedModel:
    """The encoder itself, or the one inside a sentence-transformers model."""
    for module in encoder.modules():
        if isinstance(module, transformers.PreTrainedModel):
            return module
    raise TalkiesError(f"{setting} needs a Hugging Face encoder.")


def set_dropout(encoder: torch.nn.Module, rate: float) -> None:
    """For an encoder that is already built. Attention keeps its rate as a plain number."""
    for module in encoder.modules():
        if isinstance(module, torch.nn.Dropout):
            module.p = rate
        for name, value in vars(module).items():
            if "drop" in name and isinstance(value, float):
                setattr(module, name, rate)


def layers_of(encoder: torch.nn.Module) -> torch.nn.ModuleList:
    """The stack of transformer layers, whatever the architecture calls it."""
    stacks = (module for module in encoder.modules() if isinstance(module, torch.nn.ModuleList))
    return max(stacks, key=count_weights, default=torch.nn.ModuleList())


def count_weights(module: torch.nn.Module) -> int:
    return sum(weights.numel() for weights in module.parameters())


def weights_fingerprint(module: torch.nn.Module) -> str:
    content = xxhash.xxh3_64(repr(module).encode())
    for weights in module.state_dict().values():
        content.update(weights.float().cpu().numpy().tobytes())
    return content.hexdigest()


def freeze_lower_layers(encoder: transformers.PreTrainedModel, count: int) -> None:
    """Freeze the embeddings and the first `count` layers."""
    layers = layers_of(encoder)
    if not 0 <= count <= len(layers):
        raise TalkiesError(f"model.frozen_layers is {count}, but the encoder has {len(layers)} layers.")
    for module in (getattr(encoder, "embeddings", encoder.get_input_embeddings()), *layers[:count]):
        module.requires_grad_(False)
