"""The token that tells Whisper which language it hears."""

from functools import cache

from transformers.models.whisper.tokenization_whisper import LANGUAGES

from corpus.pipeline.languages import by_code

ENGLISH = "<|en|>"

# Where Whisper's code is not ISO's, or names a macrolanguage of which it learned one member.
_MEMBERS = {
    "als": "sq",
    "arb": "ar",
    "azj": "az",
    "cmn": "zh",
    "ekk": "et",
    "fil": "tl",
    "jav": "jw",
    "khk": "mn",
    "lvs": "lv",
    "nob": "no",
    "npi": "ne",
    "pbu": "ps",
    "pes": "fa",
    "plt": "mg",
    "swh": "sw",
    "uzn": "uz",
    "ydd": "yi",
    "zlm": "ms",
    "zsm": "ms",
}


def old_token(language: str) -> str | None:
    """That of a language that Whisper was trained on. A variety counts as another language."""
    code = _codes().get(language)
    return f"<|{code}|>" if code else None


def new_token(language: str) -> str:
    """No token of Whisper's has a colon, and transformers asks for a language in lower case."""
    return f"<|lang:{language.lower()}|>"


@cache
def _codes() -> dict[str, str]:
    known = {found.code: code for code in LANGUAGES if (found := by_code(code))}
    return known | _MEMBERS
