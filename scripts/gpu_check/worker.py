"""Run checks in another process, since a CUDA error spoils the process that it happens in."""

import multiprocessing
import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from tqdm import tqdm

Findings = dict[str, Any]  # by column of the report


class Worker:
    """One process serves check after check, which spares the imports, until one fails."""

    def __init__(self, log: Path) -> None:
        self.log = log
        self.process: Any = None

    def run(self, check: Callable[..., Findings], arguments: tuple[Any, ...], seconds: float) -> Findings:
        """With a `status` of `ok`, `FAILED: ...` or `not run: ...`."""
        if seconds <= 0:
            return {"status": "not run: out of time"}
        if not self.process:
            self.connection, theirs = multiprocessing.Pipe()
            self.process = multiprocessing.get_context("spawn").Process(target=_serve, args=(theirs, self.log))
            self.process.start()
            theirs.close()
        self.connection.send((check, arguments))
        try:
            found = self.connection.recv() if self.connection.poll(seconds) else {"status": "not run: out of time"}
        except (EOFError, ConnectionError):
            found = {"status": "FAILED: its process died"}
        if found["status"] != "ok":
            self.close()
        return found

    def close(self) -> None:
        if self.process:
            try:
                os.killpg(self.process.pid, signal.SIGKILL)  # with the compiler's workers
            except ProcessLookupError:
                self.process.kill()
            self.process.join()
            self.process = None


def _serve(connection: Connection, log: Path) -> None:
    os.setpgrp()
    tqdm.set_lock(threading.RLock())  # its own lock is a semaphore, which a killed process would leave behind
    with log.open("a") as file:
        os.dup2(file.fileno(), sys.stdout.fileno())
        os.dup2(file.fileno(), sys.stderr.fileno())
    while True:
        check, arguments = connection.recv()
        try:
            found = {**check(*arguments), "status": "ok"}
        except (Exception, SystemExit) as error:
            traceback.print_exc()
            found = {"status": f"FAILED: {' '.join(str(error).split())[:400] or type(error).__name__}"}
        sys.stdout.flush()
        connection.send(found)
