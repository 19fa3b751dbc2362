"""What one would write without talkies: `peers.py parse|clean|vectorise FILE...`"""

import logging
import re
import sys
from multiprocessing import Pool
from pathlib import Path

import chardet
import srt

NOISE = re.compile(r"<[^>]+>|\{[^}]*\}|\[[^\]]*\]|\([^)]*\)|^- ?|^[A-Z][A-Z .]+:", re.MULTILINE)
logging.disable()


def cues(path: str) -> list[srt.Subtitle]:
    data = Path(path).read_bytes()
    return list(srt.parse(data.decode(chardet.detect(data)["encoding"] or "cp1252", "replace"), ignore_errors=True))


def parse(path: str) -> str:
    return "\n".join(cue.content for cue in cues(path))


def clean(path: str) -> str:
    return "\n".join(" ".join(NOISE.sub("", cue.content).split()) for cue in cues(path))


if __name__ == "__main__":
    job, *files = sys.argv[1:]
    if len(files) == 1:
        texts = [parse(files[0])]
    else:
        with Pool() as pool:
            texts = pool.map(clean if job == "clean" else parse, files, chunksize=16)
    if job == "vectorise":
        from sklearn.feature_extraction.text import TfidfVectorizer

        TfidfVectorizer(sublinear_tf=True).fit_transform(texts)
