"""Ctrl-C ends a command without a traceback."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def quiet_interrupt() -> Iterator[None]:
    """Exit with the shell's status for Ctrl-C. Slow imports belong inside the block."""
    interrupted = False

    def interrupt(*_: object) -> None:
        nonlocal interrupted
        interrupted = True
        raise KeyboardInterrupt

    previous = signal.getsignal(signal.SIGINT)
    if previous is signal.default_int_handler:  # a background job ignores the signal, and must go on doing so
        signal.signal(signal.SIGINT, interrupt)
    try:
        yield
    except BaseException as error:
        # An extension module that is interrupted while it loads raises an ImportError, or any other.
        if interrupted or isinstance(error, KeyboardInterrupt):
            sys.exit(128 + signal.SIGINT)
        raise
    finally:
        signal.signal(signal.SIGINT, previous)
