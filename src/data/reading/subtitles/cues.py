"""What every subtitle parser returns."""

from dataclasses import dataclass, field


@dataclass
class Cues:
    """Cues in file order. Texts still have their markup and line breaks."""

    texts: list[str] = field(default_factory=list)
    start_ms: list[int] = field(default_factory=list)
    end_ms: list[int] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def add(self, text: str, start_ms: int, end_ms: int, line: int) -> None:
        start_ms = max(start_ms, 0)
        end_ms = max(end_ms, 0)
        if end_ms < start_ms:
            self.warn(line, "the cue ends before it starts; kept, with no duration")
        self.texts.append(text)
        self.start_ms.append(start_ms)
        self.end_ms.append(max(start_ms, end_ms))

    def skip(self, line: int, found: str) -> None:
        self.warn(line, f"skipped a damaged cue: {found.strip()[:60]!r}")

    def warn(self, line: int, message: str) -> None:
        self.warnings.append(f"line {line}: {message}")

    def close_open_ends(self) -> None:
        """For formats without end times: a cue lasts its reading time, or until the next one."""
        for i, (text, start) in enumerate(zip(self.texts, self.start_ms, strict=True)):
            if self.end_ms[i] == start:
                following = self.start_ms[i + 1 : i + 2]
                reading_ms = 500 + 67 * len(" ".join(text.split()))
                self.end_ms[i] = min([start + reading_ms, *(t for t in following if t > start)])
