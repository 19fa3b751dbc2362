"""The report, in Markdown."""

from talkies.reports.card import aligned

from .worker import Findings

Sections = dict[str, dict[str, Findings]]

_GOAL = 2.0


def report_text(sections: Sections, seconds: float) -> str:
    parts = ["# talkies GPU check", f"{summary(sections)}, in {seconds:.0f} s."]
    for title, rows in sections.items():
        parts += [f"## {title}", _table(rows)]
    if verdict := _verdict(sections.get("Training speed", {})):
        parts += ["Share of peak is 6 x the layers' weights x tokens/s, over this device's rate for a large product."]
        parts += [verdict]
    return "\n\n".join(parts) + "\n"


def count(sections: Sections, status: str) -> int:
    return sum(found["status"].startswith(status) for rows in sections.values() for found in rows.values())


def summary(sections: Sections) -> str:
    return f"{count(sections, 'ok')} ok, {count(sections, 'FAILED')} failed and {count(sections, 'not run')} not run"


def _table(rows: dict[str, Findings]) -> str:
    columns = [*dict.fromkeys(column for found in rows.values() for column in found if column != "status"), "status"]
    cells = [[name, *(_cell(found.get(column, "")) for column in columns)] for name, found in rows.items()]
    return aligned([["check", *columns], *cells])


def _cell(value: object) -> str:
    return f"{value:.4g}" if isinstance(value, float) else str(value).replace("|", "/")


def _verdict(racers: dict[str, Findings]) -> str | None:
    speeds = {name: found["tokens/s"] for name, found in racers.items() if "tokens/s" in found}
    ours = max((name for name in speeds if name.startswith("talkies")), key=speeds.__getitem__, default=None)
    peers = [name for name in speeds if name.startswith("Trainer")]
    if not (ours and peers):
        return None
    ratios = "; ".join(f"{speeds[ours] / speeds[peer]:.2f}x `{peer}`" for peer in peers)
    return f"Our fastest is `{ours}`: {ratios}. The goal is {_GOAL:g}x."
