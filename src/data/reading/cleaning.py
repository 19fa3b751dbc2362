"""Turn cue texts into plain dialogue.

A whole file is cleaned as one string, its cues set apart by NUL lines, and each pattern starts with a
literal character. Together these make cleaning several times faster than going cue by cue.
"""

import html
import re
from dataclasses import dataclass, fields

from .credits import credit_cues

_BREAK = "\n\0\n"


@dataclass(frozen=True)
class Cleaning:
    """Each switch removes or repairs one thing."""

    markup: bool = True
    rolling: bool = True
    credits: bool = True
    sounds: bool = True
    lyrics: bool = True
    dashes: bool = True
    speakers: bool = True
    ocr: bool = True


RAW = Cleaning(**{switch.name: switch.name == "markup" for switch in fields(Cleaning)})

_INDENT = re.compile(r"\n  *")
_LINE_BREAK_TAG = re.compile(r"<br ?/?>", re.IGNORECASE)
_TAG = re.compile(r"<(?: ?/ ?)?(?:[a-zA-Z]|\d+:\d)[^<>\0]{0,200}>|< ?/? ?[ibu]? ?>")
_OVERRIDE = re.compile(r"\{(?:\\|[a-zA-Z]:)[^{}\0]{0,2000}\}|\{\}")
_ENTITY = re.compile(r"&(?:\w{2,8}|#\d{1,7}|#[xX][\da-fA-F]{1,6});")
_SOUNDS = [
    re.compile(pattern)
    for pattern in (
        r"\[[^\[\]\0]*\]:?",
        r"\([^()\0]*\):?",
        r"\{[^{}\0]*\}:?",
        r"\*(?<=[\n ]\*)\w[^*\n\0]*(?<! )\*(?=\n)",
    )
]
_NOTES = "♪♫♬♩¶"
# A song runs to the closing note, or else to the next speaker's dash. A note that only closes takes its line.
_SUNG = re.compile(r"♪[^♪\0]*♪|♪[^\n\w]*\w[^\n]*(?:\n[^-\n\0][^\n]*)*")
_ENDS_IN_NOTE = re.compile(r"\n[^\n♪]*♪[^\n]*")
_HASH_NOTE = re.compile(r"#(?:(?<=\n#)|(?<=\n- #))#*(?!\d)|#(?<=[ .,!?']#)#*(?= *\n)")
_LEADING_DASH = re.compile(r"\n[-–—>][-–—> ]*(?!(?<=\n-)\d)")
_SECOND_SPEAKER = re.compile(r" (?<=[.!?…\"] )[-–—] ?(?=[A-Z\"'])")
_NAME = r"(?:[A-Z][A-Za-z'.-]*|#?\d\d?)"
_COLON = re.compile(r":(?! ?\d|/|OO)")
_SPEAKER = re.compile(rf"(?:[-–—] ?)?([A-Z][A-Za-z'.-]*(?: (?:{_NAME}|&|on [A-Za-z]+)){{0,3}}) *")
# Words that open a line of dialogue with a colon after them.
_NOT_SPEAKERS = frozenset(
    """A Age And Answer But Correction Destination Example First Five Four Here Lesson Listen Location Look Name
    No Note Now Number Occupation Okay One Question Reason Remember Repeat Result Rule Say Second Secondly See
    Signed Six Step Subject Then Third Three Time Two Wait Warning Well Yes""".split()
)
_L_FOR_I = re.compile(r"l(?<![\w'’-]l)(?=(?:[tfns]|t['’](?:s|ll|d)|sn['’]t|['’](?:m|ll|ve|d|II))?(?![\w'’]|\.[A-Z]\.))")
_I_FOR_L = re.compile(r"I(?:(?<=[a-z]I)(?<!\b[b-z]I)(?<!McI)(?<!MacI)I*(?![A-Z])|(?<=\w['’]I)I(?<![A-HJ-Z]['’]II)\b)")
_INITIAL_I_FOR_L = re.compile(r"I(?<!\wI)(?=[aeiouy][a-z])(?!an\b|ago|ain|owa|on(?:a|ic|s?\b))")


def clean_cues(texts: list[str], cleaning: Cleaning) -> list[str]:
    """One line of text for each cue: empty where nothing is left."""
    text = f"\n{_BREAK.join(texts)}\n"
    if cleaning.markup:
        text = _remove_markup(text)
    text = _INDENT.sub("\n", text.replace("\t", " ").replace("\xa0", " "))
    if cleaning.rolling:
        text = _remove_rolling(text)
    if cleaning.credits and (credits := credit_cues(text)):
        text = "\0".join("\n" if i in credits else cue for i, cue in enumerate(text.split("\0")))
    if cleaning.sounds:
        for pattern in _SOUNDS:
            text = pattern.sub("", text)
    if cleaning.lyrics:
        text = _remove_lyrics(text)
    text = _INDENT.sub("\n", text)
    if cleaning.dashes:
        text = _LEADING_DASH.sub("\n", _SECOND_SPEAKER.sub("\n", text))
    if cleaning.speakers:
        text = _remove_speakers(text)
    if cleaning.ocr:
        text = _repair_ocr(text)
    cues = map(str.strip, text.replace("\n", " ").split("\0"))
    return [" ".join(cue.split()) if "  " in cue else cue for cue in cues]


def _remove_markup(text: str) -> str:
    if "<" in text:
        text = _TAG.sub("", _LINE_BREAK_TAG.sub("\n", text))
    if "\\" in text:
        text = text.replace("\\N", "\n").replace("\\n", "\n").replace("\\h", " ")
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), _OVERRIDE.sub("", text))


def _remove_rolling(text: str) -> str:
    """Live captions scroll, so each cue starts with the last lines of the one before."""

    def repeats(cues: list[str]) -> list[tuple[list[str], int]]:
        lines = [[line.strip() for line in cue.split("\n") if line.strip()] for cue in cues]
        return [
            (now, next((n for n in range(min(len(now), 4), 0, -1) if now[:n] == before[-n:]), 0))
            for before, now in zip([[], *lines], lines, strict=False)
        ]

    # In a file that does not scroll, a repeated line is someone saying it twice.
    sample = repeats(text.split("\0", 24)[:24])
    if 4 * sum(0 < repeated < len(lines) for lines, repeated in sample) < len(sample):
        return text
    return "\n" + _BREAK.join("\n".join(lines[n:]) for lines, n in repeats(text.split("\0"))) + "\n"


def _remove_lyrics(text: str) -> str:
    for note in _NOTES[1:]:
        text = text.replace(note, "♪")
    text = _HASH_NOTE.sub("♪", text)
    return _ENDS_IN_NOTE.sub("\n", _SUNG.sub("", re.sub("♪♪+", "♪", text))) if "♪" in text else text


def _remove_speakers(text: str) -> str:
    kept = []
    done = 0
    for colon in _COLON.finditer(text):
        line_start = text.rfind("\n", max(colon.start() - 40, 0), colon.start())
        if line_start >= 0 and (match := _SPEAKER.fullmatch(text, line_start + 1, colon.start())):
            words = match[1].split()
            is_title = len(words) > 2 and all(map(str.istitle, words))
            if not is_title and words[0].capitalize() not in _NOT_SPEAKERS:
                kept.append(text[done : match.start(1)])
                done = colon.end()
    return "".join(kept) + text[done:]


def _repair_ocr(text: str) -> str:
    if " the " not in text and " you" not in text and "l'm" not in text:
        return text  # the rules are English: `l` is a word in other languages
    text, n_repaired = _I_FOR_L.subn(lambda match: "l" * len(match[0]), _L_FOR_I.sub("I", text))
    # `Iike` could be a name, so it is changed only where the fault has shown itself.
    return _INITIAL_I_FOR_L.sub("l", text) if n_repaired else text
