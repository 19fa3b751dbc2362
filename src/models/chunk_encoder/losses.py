"""Losses for multi-label targets."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from ...errors import check_choice


class AsymmetricLoss(nn.Module):
    """Ridnik et al. (2021): easy negatives, which are most of the targets, count for little or nothing."""

    focus, margin = 4.0, 0.05

    def forward(self, logits: Tensor, targets: Tensor) -> Tensor:
        wrong = (logits.sigmoid() - self.margin).clamp(min=0)
        if_absent = wrong**self.focus * torch.log1p(-wrong)
        return -(targets * functional.logsigmoid(logits) + (1 - targets) * if_absent).mean()


def smoothed_shares(truth: np.ndarray) -> np.ndarray:
    """How common each label is, never quite 0 or 1."""
    return (truth.sum(0) + 0.5) / (len(truth) + 1)


def make_loss(name: str, shares: np.ndarray) -> nn.Module:
    check_choice("model.loss", name, ["bce", "weighted", "asymmetric"])
    if name == "asymmetric":
        return AsymmetricLoss()
    return nn.BCEWithLogitsLoss(pos_weight=torch.tensor((1 - shares) / shares).float() if name == "weighted" else None)
