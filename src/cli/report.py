"""`talkies report`"""

from pathlib import Path
from typing import Annotated

import typer

from ..errors import TalkiesError
from .output import AsCsv, AsJson, Html, Output, note


def report(
    folders: Annotated[list[Path], typer.Argument(metavar="RUNS...", help="Run folders, or folders of them.")],
    compare: Annotated[
        str | None, typer.Option(help="A setting, such as model.wordnet, to test the effect of.")
    ] = None,
    html: Html = None,
    as_json: AsJson = False,
    as_csv: AsCsv = False,
) -> None:
    """Rank finished runs."""
    from ..reports.leaderboard import leaderboards, records, terminal_lines
    from ..reports.paired import effects_of
    from ..reports.run_folder import METRICS_FILE, find_runs

    damaged: dict[str, str] = {}
    runs = find_runs(folders, on_damage=damaged.__setitem__)
    if not runs:
        reasons = "; ".join(f"{folder}: {reason}" for folder, reason in damaged.items())
        raise TalkiesError(reasons or f"No finished run is in {', '.join(map(str, folders))}.")
    boards = leaderboards(runs)
    effects = effects_of(compare, runs) if compare else []
    found = list(records(boards))
    columns = list(dict.fromkeys(name for record in found for name in record))
    output = Output(as_json, as_csv, columns)
    if as_json or as_csv:
        for record in found:
            output.result(record, [map(record.get, columns)], [])
        for effect in effects:
            note(effect)
    else:
        output.result({}, [], [*terminal_lines(boards), *effects])
    for name, reason in damaged.items():
        output.fail(name, reason)
    for folder in folders:
        if not any(folder.rglob(METRICS_FILE)):
            output.fail(str(folder), "no finished run is there")
    if html:
        from ..reports.leaderboard_page import write_leaderboard_page

        write_leaderboard_page(html, boards, effects)
        note(f"Written to {html}.")
    output.finish()
