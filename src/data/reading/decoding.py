"""Turn bytes into text."""

import re

import chardet

from ...errors import UnreadableError

# With every encoding that chardet knows, the few accents of an English text often pick an obscure one.
_ENCODINGS = """ascii utf-8 utf-8-sig utf-16 utf-16-be utf-16-le utf-32 utf-32-be utf-32-le
    cp874 cp1250 cp1251 cp1252 cp1253 cp1254 cp1255 cp1256 cp1257 cp1258
    iso8859-1 iso8859-2 iso8859-7 koi8-r koi8-u tis-620
    big5hkscs gb18030 cp932 shift_jis_2004 euc_jis_2004 iso2022_jp_2 iso2022_jp_2004 iso2022_jp_ext cp949 euc_kr
    """.split()
_STRAY_BYTE = re.compile("[\x80-\x9f]")  # Latin-1 reads these as control characters


def decode(data: bytes) -> str:
    """Text from bytes in any common encoding."""
    found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS, prefer_superset=True)
    if found["encoding"] is None:
        raise UnreadableError(f"not a text file (it looks like {found['mime_type']})")
    return fix_mojibake(data.decode(found["encoding"], errors="replace"))


def fix_mojibake(text: str) -> str:
    """Restore UTF-8 that was read as another encoding: by an earlier program, or here because of a stray byte."""
    if text.isascii():
        return text
    import ftfy  # late, to start fast

    # Line by line, since a file may be sound in parts. Passing over the ASCII lines saves most of the time.
    lines = text.split("\n")
    for i, line in enumerate(lines):
        if not line.isascii():
            lines[i] = _STRAY_BYTE.sub("\ufffd", ftfy.fix_encoding(line))
    return "\n".join(lines)
