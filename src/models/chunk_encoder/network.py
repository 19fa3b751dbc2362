"""The network: an encoder turns each chunk into a vector, and a head turns a document's vectors into logits."""

from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from transformers import AutoTokenizer

from ...encoders.loading import from_hub, load_encoder
from ...errors import check_choice
from .losses import smoothed_shares


class MeanOfTokens(nn.Module):
    """Any Hugging Face encoder."""

    library = "transformers"

    def __init__(
        self, name: str | Path, dropout: float | None = None, layers: int | None = None, prefix: str = "auto"
    ) -> None:
        super().__init__()
        self.model = load_encoder(name, dropout, layers, prefix)
        self.tokenizer = from_hub(AutoTokenizer.from_pretrained, name)
        self.width: int = self.model.config.hidden_size

    def forward(self, input_ids: Tensor, attention_mask: Tensor | None = None) -> Tensor:
        states = self.model(input_ids=input_ids, attention_mask=attention_mask).last_hidden_state.float()
        if attention_mask is None:
            return states.mean(1)  # [chunks, tokens, width] -> [chunks, width]
        real = attention_mask[..., None].bool()
        return states.masked_fill(~real, 0).sum(1) / real.sum(1)

    def save(self, folder: Path) -> None:
        self.model.save_pretrained(folder)
        self.tokenizer.save_pretrained(folder)


class SentenceEncoder(nn.Module):
    """A sentence-transformers model, with the pooling and normalising that it was trained with."""

    library = "sentence_transformers"

    def __init__(self, name: str | Path) -> None:
        from sentence_transformers import SentenceTransformer

        super().__init__()
        self.model: Any = from_hub(SentenceTransformer, name, device="cpu").float().eval()
        self.width: int = self(torch.zeros((1, 2), dtype=torch.long)).shape[1]

    def forward(self, input_ids: Tensor, attention_mask: Tensor | None = None) -> Tensor:
        mask = torch.ones_like(input_ids) if attention_mask is None else attention_mask
        return self.model({"input_ids": input_ids, "attention_mask": mask})["sentence_embedding"].float()

    def save(self, folder: Path) -> None:
        self.model.save(str(folder), create_model_card=False)


class Head(nn.Module):
    def __init__(self, width: int, n_labels: int, pooling: str) -> None:
        check_choice("model.pooling", pooling, ["mean", "max", "attention"])
        super().__init__()
        self.pooling = pooling
        self.linear = nn.Linear(width, n_labels)
        if pooling == "attention":
            # Each label weighs the chunks in its own way. Zeros make that start as the mean.
            self.attention = nn.Parameter(torch.zeros(n_labels, width))

    def forward(self, vectors: Tensor) -> Tensor:
        """[..., chunks, width] -> [..., labels]"""
        logits = self.linear(vectors)
        if self.pooling == "attention":
            return (logits * (vectors @ self.attention.T).softmax(-2)).sum(-2)
        return logits.mean(-2) if self.pooling == "mean" else logits.amax(-2)


class ExtraTargets(nn.Module):
    """A second head, used only in training: telling sub-genres apart gives the encoder more to learn from."""

    def __init__(self, width: int, truth: np.ndarray, weight: float) -> None:
        super().__init__()
        self.weight = weight
        self.head = Head(width, truth.shape[1], "mean")
        self.head.linear.bias.data = torch.tensor(smoothed_shares(truth)).float().logit()

    def forward(self, vectors: Tensor, targets: Tensor) -> Tensor:
        return self.weight * nn.functional.binary_cross_entropy_with_logits(self.head(vectors), targets)


class ChunkClassifier(nn.Module):
    def __init__(self, encoder: MeanOfTokens, head: Head, loss: nn.Module, extra: ExtraTargets | None) -> None:
        super().__init__()
        self.encoder, self.head, self.loss, self.extra = encoder, head, loss, extra

    def forward(self, input_ids: Tensor, targets: Tensor, attention_mask: Tensor | None = None) -> Tensor:
        vectors = self.encoder(input_ids, attention_mask).unflatten(0, (len(targets), -1))  # [texts, chunks, width]
        n_labels = self.head.linear.out_features
        with torch.autocast(vectors.device.type, enabled=False):
            loss = self.loss(self.head(vectors), targets[:, :n_labels])
            return loss + self.extra(vectors, targets[:, n_labels:]) if self.extra else loss
