"""The server: its pages, its files, and the rules that keep other sites out."""

import ipaddress
from collections.abc import Awaitable, Callable
from importlib.util import find_spec
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.responses import FileResponse, JSONResponse
from fastapi.staticfiles import StaticFiles

from ..errors import TalkiesError
from ..terminal import valid_unicode
from .api import router
from .shelf import NotFoundError, Shelf

PAGES = ("/", "/similar", "/work", "/compare", "/map", "/search")
_STATIC = Path(__file__).with_name("static")
_HEADERS = {
    # Plotly writes style attributes, and makes its image downloads from blobs.
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; "
    "frame-ancestors 'none'; base-uri 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


def _is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False


def create_app(index: Path, host: str = "127.0.0.1") -> FastAPI:
    app = FastAPI(title="talkies", docs_url=None, redoc_url=None)  # those pages load their scripts from the internet
    app.state.shelf = Shelf(index)

    @app.middleware("http")
    async def guard(request: Request, answer: Callable[[Request], Awaitable[Response]]) -> Response:
        # A site can point its own name at loopback, and the browser would then let it read the answers.
        if _is_loopback(host) and not _is_loopback(request.url.hostname):
            return JSONResponse({"detail": "The explorer answers to localhost only."}, 403)
        if request.url.path not in PAGES and request.headers.get("sec-fetch-site") in {"cross-site", "same-site"}:
            return JSONResponse({"detail": "Other sites may not use the explorer."}, 403)
        response = await answer(request)
        response.headers.update(_HEADERS)
        return response

    @app.exception_handler(TalkiesError)
    def refuse(request: Request, error: TalkiesError) -> Response:
        return JSONResponse({"detail": valid_unicode(str(error))}, 404 if isinstance(error, NotFoundError) else 400)

    def serve_file(address: str, path: Path) -> None:
        app.get(address, include_in_schema=False)(lambda: FileResponse(path))

    for page in PAGES:
        serve_file(page, _STATIC / "index.html")
    plotly = find_spec("plotly")
    assert plotly and plotly.origin
    serve_file("/plotly.min.js", Path(plotly.origin).with_name("package_data") / "plotly.min.js")
    app.include_router(router, prefix="/api")
    app.mount("/static", StaticFiles(directory=_STATIC))
    return app
