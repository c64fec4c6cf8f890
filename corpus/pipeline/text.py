"""Text is kept as written, in NFC. Folding makes a further form, for comparing."""

import re
import unicodedata

_DIACRITICS = re.compile("[\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff]")

MAX_NAME_LENGTH = 650  # characters, of up to 4 bytes. PostgreSQL indexes at most 2,700 bytes


def nfc(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def fold(text: str) -> str:
    """Without case and accents. Marks that are vowels of a script, as in Devanagari, stay."""
    if text.isascii():
        return text.lower()
    return nfc(_DIACRITICS.sub("", unicodedata.normalize("NFKD", text).casefold()))
