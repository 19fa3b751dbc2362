"""Progress bars, on standard error."""

import sys
from collections.abc import Iterable
from typing import Any

from tqdm import tqdm

from .processes import is_main_process


def progress(items: Iterable[Any] | None, description: str, **options: Any) -> tqdm:
    """A bar that stays away from quick work, and is sparing when its output goes to a log."""
    interactive = sys.stderr.isatty()
    return tqdm(
        items,
        desc=description,
        delay=1 if interactive else 5,
        mininterval=0.2 if interactive else 15,
        maxinterval=15,
        dynamic_ncols=True,
        disable=not is_main_process(),
        **options,
    )
