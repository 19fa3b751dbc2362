"""Turn bytes into text."""

import chardet

from ..errors import UnreadableError


def decode(data: bytes) -> str:
    """Text from bytes in any common encoding."""
    found = chardet.detect(data, encoding_era=chardet.EncodingEra.MODERN_WEB, prefer_superset=True)
    if found["encoding"] is None:
        raise UnreadableError(f"not a text file (it looks like {found['mime_type']})")
    return data.decode(found["encoding"], errors="replace")
