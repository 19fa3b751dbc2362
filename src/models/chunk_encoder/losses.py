"""Losses for multi-label targets."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from ...errors import check_choice


class AsymmetricLoss(nn.Module):
    """Ridnik et al. (2021), "Asymmetric Loss For Multi-Label Classification", with gamma_pos = 0.

    loss = -y log(p) - (1 - y) p_m^gamma_neg log(1 - p_m), where p_m = max(p - clip, 0)

    Easy negatives, which are most of the targets, count for little or nothing.
    """

    gamma_neg = 4.0
    clip = 0.05

    def forward(self, logits: Tensor, targets: Tensor) -> Tensor:
        shifted_probs = (logits.sigmoid() - self.clip).clamp(min=0)
        negative_term = shifted_probs**self.gamma_neg * torch.log1p(-shifted_probs)
        return -(targets * functional.logsigmoid(logits) + (1 - targets) * negative_term).mean()


def make_loss(name: str, priors: np.ndarray) -> nn.Module:
    check_choice("model.loss", name, ["bce", "weighted", "asymmetric"])
    if name == "asymmetric":
        return AsymmetricLoss()
    if name == "weighted":
        return nn.BCEWithLogitsLoss(pos_weight=torch.tensor((1 - priors) / priors).float())
    return nn.BCEWithLogitsLoss()
