"""The words that some encoders were trained to find before every text."""

import re
from pathlib import Path
from typing import Any

# Families whose cards ask for a prefix, but whose files do not record it.
_FAMILIES = {
    r"(^|-)e5-(small|base|large)(?!.*instruct)": "query: ",
    r"^nomic-embed-text|^modernbert-embed": "classification: ",
}


def text_prefix(wanted: str, name: str | Path, config: Any = None) -> str:
    """`auto` takes the prefix that the encoder was fine-tuned with, or else its family's."""
    if wanted != "auto":
        return wanted
    if hasattr(config, "text_prefix"):
        return config.text_prefix
    path = Path(name)
    if path.parent.name == "snapshots":  # in the Hub's cache: models--OWNER--NAME/snapshots/COMMIT
        path = path.parents[1]
    model = path.name.rpartition("--")[2].lower()
    return next((prefix for pattern, prefix in _FAMILIES.items() if re.search(pattern, model)), "")
