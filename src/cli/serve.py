"""`talkies serve`"""

import sys
from pathlib import Path
from typing import Annotated

import typer

from ..errors import TalkiesError


def serve(
    index: Annotated[Path | None, typer.Option(help="Made by `talkies index`. Default: the sample corpus.")] = None,
    host: Annotated[
        str, typer.Option(help="Any other than loopback shows the library to all who can reach it.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes a free one.")] = 8000,
    browser: Annotated[bool, typer.Option(help="Open a browser, when run from a terminal.")] = True,
) -> None:
    """Open the explorer."""
    import socket
    import tempfile
    import threading
    import webbrowser

    import uvicorn

    from ..explorer.app import create_app
    from ..library.building import build_index

    try:
        family = socket.getaddrinfo(host, port)[0][0] if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=1024)
    except OSError as error:
        raise TalkiesError(f"Cannot listen on {host}, port {port}: {error.strerror}. Choose another --port.") from error
    with listener, tempfile.TemporaryDirectory() as scratch:
        if index is None:
            index = Path(scratch)
            build_index(Path(__file__).parents[1] / "sample", index)
        app = create_app(index, listener.getsockname()[0])
        address = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}/"
        print(f"The explorer is at {address} (Ctrl-C stops it).", flush=True)
        if browser and sys.stdout.isatty():
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])
