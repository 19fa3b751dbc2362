"""Errors that are the user's to fix. Entry points print them as one line, without a traceback."""

from collections.abc import Collection


class TalkiesError(Exception):
    """Bad input or settings. The message says what to change."""


class UnreadableError(TalkiesError):
    """One file cannot be used. Work on many files names it and carries on."""


class NewerFormatError(TalkiesError):
    """Stored by a later talkies. It must be left as it is."""


class DamagedIndexError(TalkiesError):
    def __init__(self, folder: object, reason: object) -> None:
        super().__init__(folder, reason)

    def __str__(self) -> str:
        folder, reason = self.args
        return f"The index in {folder} is damaged ({reason}). `talkies index FOLDER --out {folder}` repairs it."


def check_format(stored: object, version: int, newest: int) -> None:
    if version > newest:
        raise NewerFormatError(f"{stored} has format {version}; this talkies reads up to {newest}. Upgrade it.")


def check_choice(setting: str, value: object, choices: Collection[object]) -> None:
    if value not in choices:
        raise TalkiesError(f"{setting} is {value!r}; choose from {', '.join(map(str, choices))}.")
