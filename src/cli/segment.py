"""`talkies segment`"""

import os
import textwrap
from collections.abc import Iterator
from dataclasses import astuple
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..errors import TalkiesError
from ..terminal import valid_unicode
from .output import AsCsv, AsJson, Device, Model, Output, Paths, clock

if TYPE_CHECKING:
    from ..inference.segmenter import Segmentation

_MAX_STEM = 200  # bytes
_WHERE = " to this file; for several inputs, to this folder."


def segment(
    paths: Paths,
    text_only: Annotated[bool, typer.Option("--text-only", help="Ignore times and headings: a finer scale.")] = False,
    scale: Annotated[float, typer.Option(help="2 gives twice as many segments, and 0.5 half as many.")] = 1.0,
    count: Annotated[int | None, typer.Option("--count", "-n", help="Give exactly this many segments.")] = None,
    vtt: Annotated[Path | None, typer.Option(help=f"Write WebVTT chapters{_WHERE}")] = None,
    ffmpeg: Annotated[Path | None, typer.Option(help=f"Write ffmpeg's chapter metadata{_WHERE}")] = None,
    plot: Annotated[Path | None, typer.Option(help=f"Plot the scores and boundaries{_WHERE}")] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace files that exist, but never an input.")] = False,
    model: Model = None,
    device: Device = "auto",
    as_json: AsJson = False,
    as_csv: AsCsv = False,
) -> None:
    """Find scenes or topics."""
    from ..data.reading.files import CHAPTERS_SUFFIX, find_sources
    from ..data.reading.inputs import Failure
    from ..inference.segmenter import Segment, Segmenter

    output = Output(as_json, as_csv, ["path", "id", *Segment.__dataclass_fields__])
    suffixes = {"vtt": CHAPTERS_SUFFIX, "ffmpeg": ".ffmetadata", "plot": ".png"}
    targets = {kind: path for kind, path in zip(suffixes, (vtt, ffmpeg, plot), strict=True) if path}
    several = len(paths) > 1 or paths[0].is_dir() or paths[0].suffix.lower() == ".jsonl"
    taken: set[str] = set()
    if targets:
        taken = {os.path.realpath(source.path) for path in paths for source in find_sources(path)}
    for found in Segmenter(model, device).segment_all(paths, text_only, count, scale):
        if isinstance(found, Failure):
            output.fail(found.path, found.error)
            continue
        output.warn(found.path, found.warnings)
        record = {name: value for name, value in vars(found).items() if name != "scores"}
        rows = ([found.path, found.id, *astuple(s)[:-2], "|".join(s.keywords), s.opening] for s in found.segments)
        output.result(record | {"segments": list(map(vars, found.segments))}, rows, _for_people(found))
        for kind, target in targets.items():
            name = _file_stem(found.id) + suffixes[kind]
            try:
                _write(kind, found, target / name if several or target.is_dir() else target, force, taken)
            except (TalkiesError, OSError) as error:
                output.fail(found.path, str(error))
    output.finish()


def _file_stem(id: str) -> str:
    stem = "".join(c if c.isalnum() or c in " .,-()" else "_" for c in valid_unicode(id))
    return stem.encode()[:_MAX_STEM].decode(errors="ignore")


def _write(kind: str, found: "Segmentation", path: Path, force: bool, taken: set[str]) -> None:
    from ..atomic import atomic_path
    from ..reports.chapters import ffmetadata, webvtt

    real_path = os.path.realpath(path)
    if real_path in taken:
        raise TalkiesError(f"{path} is an input, or was just written for another one")
    if path.is_symlink() or (path.exists() and not path.is_file()):
        raise TalkiesError(f"{path} is a link, a folder or a device; name a file to write")
    if path.exists() and not force:
        raise TalkiesError(f"{path} exists; --force replaces it")
    taken.add(real_path)
    with atomic_path(path) as partial:
        if kind == "plot":
            from ..reports.segment_plot import segment_plot

            form = path.suffix.lower()[1:]
            segment_plot(found).savefig(partial, format=form if form in {"svg", "pdf", "jpg"} else "png", dpi=130)
        else:
            partial.write_text((webvtt if kind == "vtt" else ffmetadata)(found), "utf-8")


def _for_people(found: "Segmentation") -> Iterator[str]:
    name = found.path if Path(found.path).name.startswith(found.id) else f"{found.path}, {found.id}"
    noun = "segments" if len(found.segments) > 1 else "segment"
    yield f"{name}: {len(found.segments)} {noun}"
    for number, part in enumerate(found.segments, 1):
        if part.start_ms is None:
            place = f"{part.first_unit + 1}-{part.last_unit + 1}" + (f" ({part.chapter})" if part.chapter else "")
        else:
            place = f"{clock(part.start_ms)}-{clock(part.end_ms or 0)}"
        yield f"{number:4}  {place}  {', '.join(part.keywords)}"
        yield f"      {textwrap.shorten(part.opening, 100, placeholder='...')}"
