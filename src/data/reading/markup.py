"""Run Python's HTML parser over markup that may be damaged."""

from html.parser import HTMLParser

from ...errors import UnreadableError


def parse_markup(parser: HTMLParser, text: str) -> None:
    text = text.replace("<![", "<!-[")  # the parser stops at an odd marked section, and skips the others anyway
    # For each opening that nothing closes, it would search to the end of the text again.
    for opening, closing, harmless in (("<!--", "-->", "<!-"), ("<", ">", "&lt;")):
        closed, last, rest = text.rpartition(closing)
        text = closed + last + rest.replace(opening, harmless)
    try:
        parser.feed(text)
        parser.close()
    except ValueError as error:  # a character's number with thousands of digits
        raise UnreadableError("its markup is damaged") from error
