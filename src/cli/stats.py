"""`talkies stats`"""

from pathlib import Path
from typing import Annotated

import typer

from .output import AsCsv, AsJson, Html, Output, note


def stats(
    folder: Annotated[Path, typer.Argument(help="Subtitle files, with or without a labels.csv.")],
    html: Html = None,
    label_column: Annotated[str | None, typer.Option(help="The column of labels.csv to count.")] = None,
    as_json: AsJson = False,
    as_csv: AsCsv = False,
) -> None:
    """Report on a corpus: its labels, its lengths, and whatever is wrong with it."""
    from ..data.corpora.folder import load_every_work
    from ..reports.corpus import corpus_statistics, summary_lines

    corpus = load_every_work(folder, label_column)
    statistics = corpus_statistics(corpus)
    output = Output(as_json, as_csv, ["kind", "name", "detail"])
    rows = [("label", *count) for count in statistics["labels"].items()]
    rows += [tuple(finding.values()) for finding in statistics["findings"]]
    output.result(statistics, rows, summary_lines(statistics))
    if html:
        from ..reports.corpus_page import write_corpus_page

        write_corpus_page(html, statistics, corpus.words)
        note(f"Written to {html}.")
