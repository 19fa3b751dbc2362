import json
import re
import shlex
import shutil
import subprocess

import pytest
from support import ROOT, json_lines, run_cli, scenes, with_pauses, write


def probe(video):
    command = ["ffprobe", "-v", "error", "-of", "json", "-show_streams", "-show_chapters", video]
    return json.loads(subprocess.check_output(command))


def tracks(video):
    return [(track["codec_type"], track["tags"].get("language")) for track in probe(video)["streams"]]


@pytest.mark.skipif(not shutil.which("ffmpeg"), reason="needs ffmpeg")
def test_the_docs_ffmpeg_line_adds_chapters_and_keeps_every_track(tmp_path):
    subtitles = write(tmp_path / "Alien.srt", with_pauses(*scenes(0)))
    result = run_cli("segment", subtitles, "--count", 3, "--json", "--ffmpeg", tmp_path / "Alien.ffmetadata")
    make_film = """ffmpeg -v error -f lavfi -i color=size=16x16:duration=1 -f lavfi -i sine=duration=1 -i Alien.srt
        -map 0 -map 1 -map 1 -map 2 -map 2 -c:v ffv1 -c:a flac -attach Alien.srt -metadata:s:t mimetype=text/plain
        -metadata:s:a:1 language=fre -metadata:s:s:1 language=ger film.mkv"""
    subprocess.run(make_film.split(), cwd=tmp_path, check=True)

    [line] = re.findall(r"`(ffmpeg -i .*?)`", (ROOT / "docs/commands.md").read_text())
    subprocess.run(shlex.split(line), cwd=tmp_path, check=True, capture_output=True)

    assert len(tracks(tmp_path / "film.mkv")) == 6
    assert tracks(tmp_path / "out.mkv") == tracks(tmp_path / "film.mkv")
    starts = [round(1000 * float(chapter["start_time"])) for chapter in probe(tmp_path / "out.mkv")["chapters"]]
    assert len(starts) == 3
    assert starts[1:] == [segment["start_ms"] for segment in json_lines(result)[0]["segments"][1:]]
