"""The `talkies` command."""

from typing import Any

from ..interrupts import quiet_interrupt


def main() -> None:
    with quiet_interrupt():
        from .commands import run

        run()


def __getattr__(name: str) -> Any:
    """The Typer `app` is imported late, so that Ctrl-C is handled by then."""
    if name == "app":
        from .commands import app

        return app
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
