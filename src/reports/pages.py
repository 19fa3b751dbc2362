"""Self-contained HTML pages."""

import base64
import io
from pathlib import Path
from typing import Any

import jinja2
from matplotlib.figure import Figure

from ..atomic import atomic_path
from ..errors import TalkiesError

MOST_LABELS = 40  # in a plot; more would not be legible
_SIGNATURE = b'<meta name="generator" content="talkies">'


def write_page(path: Path, template: str, **values: Any) -> None:
    if path.exists() and (path.is_dir() or _SIGNATURE not in path.read_bytes()[:500]):
        raise TalkiesError(f"{path} exists and is not a page from talkies. Choose another file name.")
    loader = jinja2.FileSystemLoader(Path(__file__).with_name("templates"))
    environment = jinja2.Environment(loader=loader, autoescape=True, undefined=jinja2.StrictUndefined)
    environment.filters["image"] = _data_address
    with atomic_path(path) as partial:
        partial.write_text(environment.get_template(template).render(values), "utf-8", errors="replace")


def _data_address(figure: Figure) -> str:
    image = io.BytesIO()
    figure.savefig(image, format="png", dpi=120)
    return f"data:image/png;base64,{base64.b64encode(image.getvalue()).decode()}"


def plain(text: str) -> str:
    """Matplotlib reads text between dollar signs as a formula."""
    return text.replace("$", r"\$")
