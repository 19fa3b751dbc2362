"""Lay out an export so that sentence-transformers loads it with its own modules, around the same encoder files."""

import json
from pathlib import Path
from typing import Any

from safetensors.torch import save_file

from ...encoders.encoder import TransformerEncoder
from .torch_engine import TorchEngine


def add_modules(folder: Path, engine: TorchEngine, chunk_length: int, calibration: tuple[float, float]) -> None:
    """`folder` is the export's model. The files are written as JSON, since importing the library takes seconds."""
    if isinstance(engine.encoder, TransformerEncoder):
        modules = _mean_pooling(folder, engine.encoder, chunk_length)
    else:
        own = json.loads((folder / "encoder/modules.json").read_text())
        modules = [(module["type"], Path("encoder", module["path"])) for module in own]
    modules.append(_calibrated_head(folder, engine, calibration))
    listed = [
        {"idx": i, "name": str(i), "path": (folder.name / path).as_posix(), "type": kind}
        for i, (kind, path) in enumerate(modules)
    ]
    _write_json(folder.parent / "modules.json", listed)
    prefix = engine.encoder.prefix
    prompts = {"prompts": {"prefix": prefix}, "default_prompt_name": "prefix"} if prefix else {}
    _write_json(folder.parent / "config_sentence_transformers.json", {"model_type": "SentenceTransformer", **prompts})


def _mean_pooling(folder: Path, encoder: TransformerEncoder, chunk_length: int) -> list[tuple[str, Path]]:
    settings: dict[str, Any] = {"max_seq_length": chunk_length}
    if hasattr(encoder.model, "pooler"):  # it was left out
        settings["model_args"] = {"add_pooling_layer": False}
    _write_json(folder / "encoder/sentence_bert_config.json", settings)
    pooling = {"word_embedding_dimension": encoder.width, "pooling_mode_mean_tokens": True}
    _write_json(folder / "pooling/config.json", pooling)
    return [
        ("sentence_transformers.models.Transformer", Path("encoder")),
        ("sentence_transformers.models.Pooling", Path("pooling")),
    ]


def _calibrated_head(folder: Path, engine: TorchEngine, calibration: tuple[float, float]) -> tuple[str, Path]:
    """slope * (W x + b) + offset"""
    slope, offset = calibration
    linear = engine.head.linear
    settings = {
        "in_features": linear.in_features,
        "out_features": linear.out_features,
        "bias": True,
        "activation_function": "torch.nn.modules.linear.Identity",
    }
    _write_json(folder / "dense/config.json", settings)
    weights = {"linear.weight": slope * linear.weight, "linear.bias": slope * linear.bias + offset}
    save_file({name: tensor.detach().cpu() for name, tensor in weights.items()}, folder / "dense/model.safetensors")
    return "sentence_transformers.models.Dense", Path("dense")


def _write_json(path: Path, content: object) -> None:
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps(content, indent=2))
