"""The settings of predicting, apart from torch."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Runtime:
    """Where and how a neural model predicts. Other models have only one way."""

    device: str = "auto"
    backend: str = "auto"
    precision: str = "auto"
