"""The three reading levels."""

LEVELS = ("beginner", "intermediate", "proficient")
LEVEL_OF_CEFR = {f"{band}{half}": level for band, level in zip("abc", LEVELS, strict=True) for half in "12"}
