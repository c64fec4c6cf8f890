"""Access values and licences whose meaning is certain. Anything else waits for an admin."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal

from corpus.pipeline.text import fold

Level = Literal["open", "user", "closed"]
Access = Literal["open", "user", "closed", "unmapped", "unknown"]

STRICTEST_FIRST: tuple[Access, ...] = ("closed", "unmapped", "user", "open", "unknown")

# ELAR: O, U, S. PARADISEC: O, C. AILLA: levels 1 to 4, of which 1 needs an account.
# The Language Archive: open, registered, academic, restricted, protected, closed.
_TERMS: dict[Level, str] = {
    "open": """
        o, open, open access, openaccess, fully open, o fully open, o open, o open access, public,
        publicly available, unrestricted, open subject to paradisec access conditions,
        open subject to agreeing to pdsc access conditions, open subject to agreeing to pdsc
        access form, ouvert, libre, acces libre, libre acces, abierto, acceso abierto, publico,
        aberto, acesso aberto, offen, terbuka, открытый, открытый доступ""",
    "user": """
        u, user, users, user access, u user, u users, open to users, u open to users,
        registered, registered users, registration required, all users can access requires
        registration, level 1, 1 public access, level 1 public access""",
    "closed": """
        s, subscriber, subscribers, subscriber access, subscriber only, subscribers only, s
        subscriber, s subscribers, open to subscribers, s open to subscribers, c, closed, closed
        access, closed subject to the access condition details, closed subject to certain
        specified conditions, restricted, restricted access, protected, private, confidential,
        embargo, embargoed, no access, on request, request required, academic, level 2, level 3,
        level 4, 2 password, 3 time limit, 4 depositor control, ferme, restreint, acces
        restreint, prive, cerrado, restringido, acceso restringido, privado, fechado, restrito,
        geschlossen, gesperrt, tertutup, terbatas, закрытый, закрытый доступ""",
}

_BLANKS = {"", "unknown", "unspecified", "not specified", "none stated", "not stated", "n a"}

_YES = {"yes", "y", "true", "1", "x", "all", "oui", "si", "sim", "ja", "ya", "да"}
_NO = {"no", "n", "false", "0", "none", "non", "nao", "nein", "tidak", "нет"}

_CC_PARTS = {
    "attribution": "by",
    "non ?commercial": "nc",
    "share ?alike": "sa",
    "no ?deriv(?:ative)?s": "nd",
    "creative commons": "cc",
    "(?:https? )?(?:www )?creativecommons org licenses": "cc",
    "(?:https? )?(?:www )?creativecommons org publicdomain zero|cc zero|cc 0": "cc0",
}
_CC_EXTRAS = r"\b(?:international|universal|unported|generic|licen[cs]e|legalcode|deed(?: \w\w)?)\b"
_CC = re.compile(r"(cc0|cc by(?: nc)?(?: sa| nd)?)(?: ([1-4]) ([05]))?")


@lru_cache(maxsize=4096)
def term_key(text: str) -> str:
    """Without case, accents or punctuation. A question mark stays: "open?" is not "open"."""
    return re.sub(r"[\s\x00\u200b\ufeff_.,:;/()\[\]'\"‐-―-]+", " ", fold(text)).strip()


_LEVELS = {term_key(term): level for level, terms in _TERMS.items() for term in terms.split(",")}


def parse_access(text: str) -> Level | None:
    """The level that an archive's term stands for, or None if that is not certain."""
    return _LEVELS.get(term_key(text))


def is_blank(text: str) -> bool:
    """Whether a value only says that there is no value."""
    return text == "NA" or term_key(text) in _BLANKS


def yes_or_no(text: str) -> bool | None:
    return True if term_key(text) in _YES else False if term_key(text) in _NO else None


@lru_cache(maxsize=4096)
def recognise_licence(text: str) -> str | None:
    """The short name of a standard open licence. A text that adds anything to it is prose."""
    key = term_key(text)
    if key == "public domain":
        return "Public domain"

    for phrase, part in _CC_PARTS.items():
        key = re.sub(phrase, part, key)
    key = " ".join(re.sub(_CC_EXTRAS, "", key).split())

    # A licence is often named twice over: in full, then by its short name or address.
    found: list[tuple[str, str, str]] = _CC.findall(key)
    kinds = {kind for kind, _, _ in found}
    versions = {f" {major}.{minor}" for _, major, minor in found if major} or {""}
    if len(kinds) != 1 or len(versions) != 1 or _CC.sub("", key).strip():
        return None

    return kinds.pop().upper().replace(" ", "-").replace("-", " ", 1) + versions.pop()


def strictest_licence(terms: Iterable[str]) -> str:
    """Of the standard licences among these terms, the one that allows least, or ""."""
    names = sorted({recognise_licence(term) or "" for term in terms}, reverse=True)
    return max(
        names, key=lambda name: [part in name for part in ("ND", "NC", "SA", "BY")], default=""
    )
