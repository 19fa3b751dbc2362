"""The answer to who leads a story. It describes fictional characters, as their text presents them."""

import re
from dataclasses import dataclass, field

from ...features.mentions import FEMALE, MALE, TITLES
from .cast import Character

NARRATOR = "narrator"
_MIN_LOG_ODDS = 0.7


@dataclass(frozen=True)
class Role:
    name: str
    aliases: list[str]
    mentions: int
    gender: str


@dataclass
class Lead:
    name: str | None  # NARRATOR for an unnamed one
    gender: str  # female, male, mixed or unknown
    evidence: list[str]
    characters: list[Role] = field(default_factory=list)  # the most often named


def gender_of(log_odds: float) -> str:
    if abs(log_odds) < _MIN_LOG_ODDS:
        return "unknown"
    return "female" if log_odds > 0 else "male"


def roles(cast: list[Character], count: int = 8) -> list[Role]:
    return [Role(c.name, c.aliases[:6], len(c.mentions), gender_of(c.log_odds)) for c in cast[:count]]


def evidence_for(character: Character) -> list[str]:
    titles = character.titles
    pronouns = character.pronouns
    evidence = [f"named {len(character.mentions)} times, as {', '.join(character.aliases[:4])}"]
    if titles[FEMALE] or titles[MALE]:
        evidence.append(f"titles: {titles[FEMALE]} female, {titles[MALE]} male")
    if pronouns:
        evidence.append(f"pronouns after the name: {pronouns[FEMALE]} female, {pronouns[MALE]} male")
    by_name = gender_of(character.name_log_odds)
    if by_name != "unknown":
        evidence.append(f"the first name is usually {by_name}")
    return evidence


def name_words(name: str, with_titles: bool = False) -> set[str]:
    words = set(re.findall(r"[\w-]+", name.casefold())) - {"the"}
    return words if with_titles else words.difference(TITLES)
