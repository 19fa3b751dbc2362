"""Decide which paragraphs head chapters.

One line cannot tell a heading from an entry in the contents or an item in a list. A series can: chapters
count upwards in one style, lie far apart, and between them cover the book.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from itertools import accumulate, pairwise
from statistics import median

from .headings import DIVISION_WORDS, LAST, Heading, is_title_like, parse_heading
from .paragraphs import Paragraph

_CONTENTS = re.compile(r"\W*(?:table of )?contents\W*", re.IGNORECASE)
_NOT_A_CHAPTER = re.compile(
    r"\W*(?:the |author.s |translator.s |list of |table of )?"
    r"(?:contents|preface|foreword|introduct\w+|prologue|epilogue"
    r"|afterword|dedication|illustrations|appendix|index|notes?|footnotes|glossary|acknowledg\w+|about the author"
    r"|copyright|end\W*$|finis|by |\w+.s note)\b",
    re.IGNORECASE,
)
_MAX_HEADING = 40  # words
_CLOSE = 0.08  # headings this near each other, against the book's typical chapter, are a list
_ENOUGH_COVERAGE = 0.5


def find_chapters(paragraphs: list[Paragraph]) -> tuple[dict[int, str], set[int]]:
    """The title at each paragraph that starts a chapter, and all paragraphs that are not prose."""
    book = _Book(paragraphs)
    starts = book.numbered() or book.unnumbered()
    not_prose = set(starts)
    titles = {}
    # A title may stand under its number. If most chapters have none, a short first paragraph is prose.
    bare = [i for i in starts if i in book.headings and not book.headings[i].titled and len(paragraphs[i].lines) == 1]
    under = {
        i for i in bare if i + 2 < len(paragraphs) and i + 1 not in not_prose and _could_be_title(paragraphs[i + 1])
    }
    for i in starts:
        heading = [i, i + 1] if i in under and 2 * len(under) > len(bare) else [i]
        titles[i] = " ".join(paragraphs[j].text.strip("#_* ") for j in heading)
        not_prose.update(heading)
    if starts:
        not_prose |= book.contents(starts[0]) | book.divisions(starts)
    return titles, not_prose


def _could_be_title(paragraph: Paragraph) -> bool:
    text = paragraph.text
    unfinished = paragraph.words < 15 and text[-1].isalnum()
    return paragraph.words <= _MAX_HEADING and (text.startswith("#") or is_title_like(text) or unfinished)


class _Book:
    def __init__(self, paragraphs: list[Paragraph]) -> None:
        self.paragraphs = paragraphs
        self.words_before = [0, *accumulate(paragraph.words for paragraph in paragraphs)]
        self.headings: dict[int, Heading] = {}
        self.lists: set[int] = set()  # paragraphs with a heading on several lines
        for i, paragraph in enumerate(paragraphs):
            if heading := parse_heading(paragraph.lines[0]):
                if any(other and other.style == heading.style for other in map(parse_heading, paragraph.lines[1:])):
                    self.lists.add(i)
                elif paragraph.words <= _MAX_HEADING:
                    self.headings[i] = heading

    def lengths(self, starts: list[int]) -> list[int]:
        """Words under each heading."""
        return [self.words_before[b] - self.words_before[a + 1] for a, b in pairwise([*starts, len(self.paragraphs)])]

    def coverage(self, starts: list[int]) -> float:
        """Share of the book in chapters of a believable length."""
        lengths = self.lengths(starts)
        max_length = 5 * median(lengths[:-1] or [0])
        n_words = self.words_before[-1] - sum(self.paragraphs[i].words for i in starts)
        return sum(min(length, max_length) for length in lengths) / max(n_words, 1)

    def numbered(self) -> list[int]:
        by_style: dict[tuple[str, str, bool], list[list[int]]] = defaultdict(list)
        for run in self._runs():
            by_style[self.headings[run[0]].style].append(run)
        series = {style: starts for style, runs in by_style.items() if (starts := self._without_lists(runs))}

        def rank(style: tuple[str, str, bool]) -> tuple[bool, bool, bool, int]:
            keyword = style[0]
            return keyword == "chapter", keyword not in DIVISION_WORDS, bool(keyword), len(series[style])

        def believable(style: tuple[str, str, bool]) -> bool:
            if style[0] == "chapter":
                return len(series[style]) == 1 == len(series) or self.coverage(series[style]) > _ENOUGH_COVERAGE / 2
            return self.coverage(series[style]) > _ENOUGH_COVERAGE

        best = max(filter(believable, series), key=rank, default=None)
        if not best:
            return []
        starts = series[best]
        # Long entries in a table of contents can pass for chapters, but the count then starts again.
        front = [
            i for i in starts if self.words_before[i] < 0.03 * self.words_before[-1] and self.headings[i].number == 1
        ]
        starts = [i for i in starts if i >= max(front, default=0)]
        typical = median(self.lengths(starts))
        # A frame may come first under a word of its own: letters, and then chapters.
        for (keyword, *_), frame in series.items():
            frame = [i for i in frame if i < starts[0]]
            named = keyword and keyword not in DIVISION_WORDS
            if named and len(frame) > 1 and median(self.lengths(frame)[:-1]) > _CLOSE * typical:
                starts = sorted(starts + frame)
        return starts

    def _runs(self) -> list[list[int]]:
        """Headings that count upwards. One may be missing, and a long run may drop its keyword."""
        runs: list[list[int]] = []
        for i, heading in self.headings.items():
            recent = [(run, self.headings[run[-1]]) for run in runs[:-30:-1] if self.headings[run[-1]].number != LAST]
            same = [(run, heading.number - last.number) for run, last in recent if last.style == heading.style]
            fitting = [run for run, rise in same if rise == 1 or heading.number == LAST]
            fitting += [
                run
                for run, last in recent
                if len(run) > 2
                and last.number + 1 == heading.number
                and (last.numerals, last.titled) == (heading.numerals, heading.titled)
                and not (last.keyword and heading.keyword)
            ]
            fitting += [run for run, rise in same if rise == 2]
            if fitting:
                max(fitting[:2], key=lambda run: run[-1]).append(i)
            else:
                runs.append([i])
        return runs

    def _without_lists(self, runs: list[list[int]]) -> list[int]:
        spacing = [median(self.lengths(run)[:-1]) if len(run) > 1 else 0 for run in runs]
        widest = max((len(run) * gap, gap) for run, gap in zip(runs, spacing, strict=True))[1]
        starts = sorted(i for run, gap in zip(runs, spacing, strict=True) if gap > 2 * _CLOSE * widest for i in run)
        # The word `chapter` is trusted even out of sequence, as long as it is not in the front matter.
        strays = {run[0] for run in runs if len(run) == 1 and self.headings[run[0]].keyword == "chapter"}
        if not starts:
            return sorted(strays)
        merged = sorted(starts + [i for i in strays if i > starts[0]])
        return [
            i
            for i, n in zip(merged, self.lengths(merged), strict=True)
            if n > 0 and (i not in strays or n > _CLOSE * widest)
        ]

    def unnumbered(self) -> list[int]:
        """Titles alone: the most prominent kind of short paragraph that divides the whole book."""
        kinds: dict[tuple[int, int, bool], list[int]] = defaultdict(list)
        for i, paragraph in enumerate(self.paragraphs):
            text = paragraph.text
            level = len(text) - len(text.lstrip("#"))
            if level and len(paragraph.lines) == 1:
                kinds[1, -level, True].append(i)
            elif (
                not level
                and paragraph.words <= 15
                and len(paragraph.lines) <= 2
                and text[0] not in '"“(['
                and is_title_like(text)
            ):
                for gap in range(min(paragraph.gap, 4) + 1):
                    kinds[0, gap, text.isupper()].append(i)
        found = []
        for kind in sorted(kinds, reverse=True):
            lengths = self.lengths(kinds[kind])
            long_ones = sorted(lengths)[len(lengths) * 3 // 4]
            starts = [
                i
                for i, length in zip(kinds[kind], lengths, strict=True)
                if length > max(_CLOSE * long_ones / 2, 0 if kind[0] else 20)
                and not _NOT_A_CHAPTER.match(self.paragraphs[i].text)
            ]
            if len(starts) > 1 and self.paragraphs[starts[0]].text == self.paragraphs[starts[-1]].text:
                del starts[0]  # the last entry of the contents, with the preface under it
            if len(starts) > 1 and self.coverage(starts) > _ENOUGH_COVERAGE:
                found.append(starts)
        # Two or three sections are more likely parts, if something else divides them further.
        return next((starts for starts in found if len(starts) > 3), found[0] if found else [])

    def contents(self, first_chapter: int) -> set[int]:
        front = range(first_chapter)
        found = {i for i in front if i in self.lists or (i in self.headings and self.headings[i].keyword)}
        later_titles = {p.text.strip("# .").casefold() for p in self.paragraphs[first_chapter:] if p.words <= 15}
        inside = False
        for i in front:
            paragraph = self.paragraphs[i]
            listed = i in self.lists or i in self.headings or paragraph.lines[0].strip(".").casefold() in later_titles
            short_lines = paragraph.words <= 6 * len(paragraph.lines) and paragraph.gap < 3
            inside = bool(_CONTENTS.fullmatch(paragraph.lines[0])) or (inside and (listed or short_lines))
            if inside:
                found.add(i)
        return found

    def divisions(self, starts: list[int]) -> set[int]:
        """`PART TWO` and its title, just above a chapter."""
        found: set[int] = set()
        for i, heading in self.headings.items():
            following = starts[min(bisect_right(starts, i), len(starts) - 1)]
            if (
                heading.keyword in DIVISION_WORDS
                and 0 < following - i <= 2
                and self.paragraphs[following - 1].words < 15
            ):
                found.update(range(i, following))
        return found
