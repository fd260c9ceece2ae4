"""Text as batches of tokens, for the formats that are not laid out in lines."""

import html
import re
from collections.abc import Callable, Iterator

from guiapp.formats.source import Block

_STEP = 1 << 17


def tokens_of(
    blocks: list[Block], token: re.Pattern[str], is_unclosed: Callable[[str], bool]
) -> Iterator[tuple[list[str], float]]:
    """Each batch with the fraction done. Only a string or comment, which may be unclosed, spans lines."""
    carried = ""
    for index, (text, _) in enumerate(blocks):
        start = 0
        while start < len(text):
            # Steps grow with what is carried, so that a long string is not scanned again and again.
            end = text.find("\n", start + max(_STEP, len(carried))) + 1 or len(text)
            tokens = token.findall(carried + text[start:end])
            carried = tokens.pop() if tokens and is_unclosed(tokens[-1]) else ""
            yield tokens, (index + end / len(text)) / len(blocks)
            start = end
    if carried:
        yield [carried], 1.0


def without_entities(text: str) -> str:
    """GML and Pajek write awkward characters as `&#34;` or `&quot;`. A bare ampersand stays."""
    return re.sub(r"&(?:#([0-9]{1,7})|#?\w{1,10});", _character, text)


def _character(entity: re.Match[str]) -> str:
    # HTML drops or replaces the control characters.
    return chr(int(entity[1])) if entity[1] and 0 < int(entity[1]) < 160 else html.unescape(entity[0])
