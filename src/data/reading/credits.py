"""Recognise the credits and adverts that subtitlers and download sites put among the cues."""

import re

_EDGE_CUES = 8  # how far from either end a web address or a bare `by` line is taken for an advert

_JOB = r"(?:sub(?:title[sd]?|titling|bed)|caption(?:s|ed|ing)|(?:re-?)?sync(?:h?ed|hroni[sz]ed|hro)?)"
_CREDIT = re.compile(
    rf"\b{_JOB}\b[^.?!\0]{{0,40}}\bby\b|\b(?:subtitle[sd]?|subtitling|sync)(?: \w+)? ?:"
    r"|subtitles? (?:downloaded|from|made)|downloaded from +\S+\.\w|(?:rate|download) (?:this|movie) subtitle"
    r"|opensubtitles|addic7ed|subscene|podnapisi|allsubs|osdb\.link|\byify\b|amara\.org"
    r"|advertise your product|become vip member|best watched using|captioning (?:made possible|sponsored)"
)
_EDGE_CREDIT = re.compile(
    r"www\.|https?://|\w\.(?:com|org|net|info)\b|\w@\w+\.\w|\b(?:dvd|br|bd)rip\b|\bxvid\b"
    r"|\bsub(?:titi?les?|s)\b|\b(?:corrected|ripped|checked|edited) by\b"
    r"|^\W*(?:english )?(?:translat(?:ed|ion)|transcri(?:bed|pt)|ripped|subs|correct(?:ed|ions?)|encoded|timings?)"
    r"[^.?!]{0,30}(?:\bby\b|:)"
)
# Away from the edges, only cues with one of these are examined: plain searches are far faster than the pattern.
_CLUES = ("sub", "caption", "sync", "download", "addic7", "adverti", "vip ")


def credit_cues(text: str) -> set[int]:
    """Indices of the credits among NUL-separated cues."""
    text = text.lower()
    head = text.split("\0", _EDGE_CUES)[:_EDGE_CUES]
    tail = text.rsplit("\0", _EDGE_CUES)[-_EDGE_CUES:]
    edges = [*enumerate(head), *enumerate(tail, text.count("\0") + 1 - len(tail))]
    found = {i for i, cue in edges if _EDGE_CREDIT.search(cue) or _CREDIT.search(cue)}
    for clue in _CLUES:
        index = counted = 0
        at = text.find(clue)
        while at >= 0:
            start = text.rfind("\0", 0, at) + 1
            end = text.find("\0", at) % (len(text) + 1)
            if _CREDIT.search(text, start, end):
                index = index + text.count("\0", counted, at)
                counted = at
                found.add(index)
            at = text.find(clue, end)
    return found
