"""Encoders with random weights, built from their configs."""

import string
from pathlib import Path

import torch
import transformers

from .corpora import WORDS

_VOCABULARY = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *WORDS, ":"]
_VOCABULARY += [piece for letter in string.ascii_lowercase for piece in (letter, f"##{letter}") if piece not in WORDS]
_SPECIAL_IDS = {"pad_token_id": 0, "bos_token_id": 2, "cls_token_id": 2, "eos_token_id": 3, "sep_token_id": 3}
# Heads of 32 are wide enough for a GPU's fused attention.
_NARROW = {"hidden_size": 64, "intermediate_size": 64, "num_attention_heads": 2, "num_hidden_layers": 2}
_NARROW |= {"vocab_size": len(_VOCABULARY), **_SPECIAL_IDS}

CONFIGS = {
    "bert": lambda: transformers.BertConfig(**_NARROW),
    "roberta": lambda: transformers.RobertaConfig(max_position_embeddings=514, **_NARROW),
    "modernbert": lambda: transformers.ModernBertConfig(local_attention=16, **_NARROW),
    "t5": lambda: transformers.T5Config(
        vocab_size=len(_VOCABULARY), d_model=64, d_kv=32, d_ff=64, num_layers=2, num_heads=2
    ),
    "modernbert-base": lambda: transformers.ModernBertConfig(**_SPECIAL_IDS),  # the defaults are the base model's
}


def architecture_of(encoder_name: str) -> str:
    name = encoder_name.lower()
    if "modernbert" in name or "granite" in name:
        return "modernbert"
    return "roberta" if "roberta" in name else "bert"


def write_encoder(architecture: str, folder: Path) -> Path:
    """Unless it is there already."""
    if not folder.exists():
        transformers.logging.disable_progress_bar()
        torch.manual_seed(0)
        transformers.AutoModel.from_config(CONFIGS[architecture]()).save_pretrained(folder)
        vocabulary = {token: i for i, token in enumerate(_VOCABULARY)}
        transformers.BertTokenizer(vocab=vocabulary, model_max_length=512).save_pretrained(folder)
    return folder
