"""Text that is safe to show. Cues, labels and file names must not be able to steer a terminal."""

import logging

_CONTROL_CHARACTERS = dict.fromkeys([*range(9), *range(11, 32), *range(127, 160)])  # all but tab and newline
_SURROGATES = dict.fromkeys(range(0xD800, 0xE000), "\N{REPLACEMENT CHARACTER}")
# Python holds each byte of a file name that is not UTF-8 as a surrogate. Such names are mostly Windows-1252.
_SURROGATES |= {0xDC00 + byte: bytes([byte]).decode("cp1252", "replace") for byte in range(0x80, 0x100)}
_PRINTABLE = _CONTROL_CHARACTERS | _SURROGATES


def valid_unicode(text: str) -> str:
    """Without lone surrogates, which cannot be encoded."""
    return text if text.isascii() else text.translate(_SURROGATES)


def printable(text: str) -> str:
    """Valid Unicode without control characters."""
    return text.translate(_PRINTABLE)


class PrintableFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return printable(super().format(record))
