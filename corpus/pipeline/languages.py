"""From what a depositor calls a language to one identifier, by Glottolog's names and tree."""

import hashlib
import re
import sqlite3
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from pathlib import Path

from corpus.pipeline.text import fold

INDEX = Path(__file__).parent / "bundled" / "languages.sqlite"
CREDIT = (
    "Language names, codes, families, coordinates and endangerment come from Glottolog "
    "(Hammarström, Forkel, Haspelmath and Bank) and the other sources compiled by qwanqwa "
    "(Wessel Poelman), under CC BY-SA 4.0 (https://creativecommons.org/licenses/by-sa/4.0/)."
)
MAX_CANDIDATES = 60

# How a name belongs to a languoid, firmest first.
MAIN_NAME, ENGLISH_ALIAS, FOREIGN_NAME = range(3)

_GLOTTOCODE = r"[a-z0-9]{4}\d{4}"
_CODE = rf"[a-z]{{3}}|{_GLOTTOCODE}"
_NO_LANGUAGE = {"und", "mul", "zxx"}
_NO_NAME = {"undetermined", "unknown", "unspecified", "unlisted language", "multiple languages"}
_UNCODED = re.compile(r"mis|q[a-t][a-z]")  # ISO 639's marks for a language that it lacks
_APOSTROPHES = re.compile("['`´‘’ʼʻʾʿꞌ]")
_SEPARATORS = re.compile(r"[\s_.,:;()\[\]\"‐-―-]+")


@dataclass(frozen=True)
class LanguageClaim:
    """A language as the depositor wrote it. The name may itself be a code."""

    name: str = ""
    iso639_3: str = ""
    glottocode: str = ""
    variety: str = ""


@dataclass(frozen=True)
class Language:
    code: str
    name: str
    iso639_3: str = ""
    glottocode: str = ""
    family: str = ""
    latitude: float | None = None
    longitude: float | None = None
    endangerment: str = ""
    is_sign: bool = False


@dataclass(frozen=True)
class Resolution:
    """With no language, a person chooses. With no candidates either, none was claimed."""

    language: Language | None
    candidates: tuple[Language, ...] = ()


@dataclass(frozen=True)
class _Languoid:
    """A family, language or dialect. `lineage` runs from the top family to itself: "/3/17/"."""

    language: Language
    level: str
    lineage: str

    def holds(self, other: "_Languoid") -> bool:
        return other.lineage.startswith(self.lineage)


def name_key(name: str) -> str:
    """The form in which two spellings of one name are equal."""
    return _SEPARATORS.sub(" ", fold(_APOSTROPHES.sub("", name))).strip()


@lru_cache(maxsize=4096)
def resolve(claim: LanguageClaim) -> Resolution:
    claim = _unpacked(claim)
    found = _identified(claim)
    if not found:
        return Resolution(language_of_its_own(claim))

    if len(found) > 1 or found[0] is None or _is_vague(found[0], claim):
        return Resolution(None, _candidates([languoid for languoid in found if languoid]))

    return Resolution(_variety(found[0], claim.variety))


def by_code(code: str) -> Language | None:
    """The language with this ISO 639 code or glottocode."""
    languoid = _coded(code)
    return languoid.language if languoid else None


def belongs_to(code: str, branch: str) -> bool:
    """Whether a language, or a variety of it, is in the branch of the tree with this glottocode."""
    languoid, family = _coded(code.partition("-")[0]), _coded(branch)
    return bool(languoid and family and family.holds(languoid))


def other_names(code: str) -> list[str]:
    query = "SELECT names FROM aliases JOIN codes USING (id) WHERE key = ?"
    with closing(sqlite3.connect(_index_address(), uri=True)) as index:
        return [name for (names,) in index.execute(query, [code]) for name in names.splitlines()]


def is_known(name: str) -> bool:
    """Whether this is the name or code of any language, dialect or family."""
    claim = _unpacked(LanguageClaim(name))
    return not claim.variety and bool(_identified(claim))


def search(text: str, limit: int = 20) -> list[Language]:
    """Languages and dialects with this code, or with a name that holds this text; best first."""
    key = name_key(text)
    if not key:
        return []

    named = _select(
        "JOIN names USING (id) WHERE instr(key, ?1) AND (level != 'family' OR iso639_3 != '') "
        "GROUP BY id ORDER BY min(6 * (key != ?1) + 3 * (instr(' ' || key, ' ' || ?1) = 0) + kind),"
        " level = 'dialect', length(name), name LIMIT ?2",
        key,
        limit,
    )
    found = [languoid.language for languoid in (_coded(text), *named) if languoid]
    return list(dict.fromkeys(found))[:limit]


def _unpacked(claim: LanguageClaim) -> LanguageClaim:
    """Move out of the name what it holds besides: "etr: Edolo", "Edolo (etr)", "Miyako (Irabu)"."""
    name, code, variety = claim.name.strip(), "", claim.variety.strip()

    if name_key(name) in _NO_NAME:
        name = ""
    elif _is_code(name) or _UNCODED.fullmatch(name):
        name, code = "", name
    elif match := re.fullmatch(rf"({_CODE})\s*:\s*(.+)", name):
        code, name = match.groups()
    elif not _named(name) and (match := re.fullmatch(r"(.+?)\s*[(\[]([^()\[\]]+)[)\]]", name)):
        name, aside = match.groups()
        code, variety = (aside, variety) if _is_code(aside) else ("", variety or aside)

    iso, glottocode = _bare_code(claim.iso639_3), _bare_code(claim.glottocode)
    code = _bare_code(code)
    if code and code not in (iso, glottocode):
        if iso and glottocode:
            name = name or code
        else:
            iso, glottocode = iso or code, glottocode or (code if iso else "")

    return LanguageClaim(name, "" if iso in _NO_LANGUAGE else iso, glottocode, variety)


def _is_code(text: str) -> bool:
    """Many names have three letters (Mon, Aka), so such a code counts in lower case only."""
    if re.fullmatch(rf"(?i:{_GLOTTOCODE}|iso ?639.*:.+)", text) or text in _NO_LANGUAGE:
        return True
    return bool(re.fullmatch("[a-z]{2,3}", text)) and _coded(text) is not None


def _bare_code(text: str) -> str:
    """Without IMDI's prefix ("ISO639-3:etr") or a tag's script and region ("etr-Latn-PG")."""
    code = text.rpartition(":")[2].strip().lower()
    return re.sub(r"^([a-z]{2,3})(?:[-_](?:[a-z]{4}|[a-z]{2}))+$", r"\1", code)


def _identified(claim: LanguageClaim) -> list[_Languoid | None]:
    """What the claim could mean. None stands for a code that does not exist."""
    uncoded = bool(_UNCODED.fullmatch(claim.iso639_3.partition("-")[0]))
    codes = [code for code in ("" if uncoded else claim.iso639_3, claim.glottocode) if code]
    coded = _narrowest([languoid for code in codes if (languoid := _coded(code))])
    named = _named(claim.name)

    if not coded:
        # "MDW" may be meant as a code, but "ASL" is not Asilulu.
        if not named and claim.name.isupper() and (guess := _coded(claim.name)):
            return [guess, None]

        meant = [
            one for one in _distinct(named, claim.name) if not (uncoded and one.language.iso639_3)
        ]
        return [*meant, None] if meant and codes else [*meant]
    if len(coded) > 1 or coded[0] in named:
        return [*coded]

    # A name may be narrower than its code (a dialect) or wider (a family), and agree with it.
    if within := [one for one in named if coded[0].holds(one)]:
        return [*_distinct(within, claim.name)]

    # The index does not know which languages make up a macrolanguage, such as Chinese.
    if coded[0].level == "macrolanguage" and len(named) == 1:
        return [*named]

    rivals = _named(claim.name, ENGLISH_ALIAS)
    if any(one.holds(coded[0]) or one.level == "macrolanguage" for one in named):
        rivals = []
    return [coded[0], *(one for one in rivals if one.level == "language")]


def _narrowest(languoids: list[_Languoid]) -> list[_Languoid]:
    unique = list(dict.fromkeys(languoids))
    return [one for one in unique if not any(one != two and one.holds(two) for two in unique)]


def _distinct(named: list[_Languoid], name: str) -> list[_Languoid]:
    """A language often lends its own name to its main dialect or its branch, which are no rivals.

    A dialect whose name is only one of the language's aliases is one.
    """
    languages = [one for one in named if one.level == "language"]
    lenders = [
        one for one in languages if name_key(one.language.name.split(" (")[0]) == name_key(name)
    ]
    return [
        one
        for one in named
        if one in languages
        or not (any(map(one.holds, languages)) or any(two.holds(one) for two in lenders))
    ]


def _is_vague(languoid: _Languoid, claim: LanguageClaim) -> bool:
    """A family's name, as "Zapotec", is shared by all of its languages."""
    return languoid.level in ("family", "macrolanguage") and not (
        claim.iso639_3 or claim.glottocode
    )


def _candidates(languoids: list[_Languoid]) -> tuple[Language, ...]:
    members = [
        member
        for family in languoids
        if family.level == "family"
        for member in _languages_in(family)
    ]
    own = [one for one in languoids if one.level != "family" or one.language.iso639_3]
    found = dict.fromkeys(one.language for one in (own + members or languoids))
    return tuple(found)[:MAX_CANDIDATES]


def _variety(languoid: _Languoid, variety: str) -> Language:
    """The dialect of that name, or else a variety with a code of its own."""
    language = languoid.language
    named = _named(variety)
    if not name_key(variety) or languoid in named:
        return language

    named += _named(f"{variety} {language.name}")
    if coded := _coded(variety) if _is_code(variety) else None:
        named.append(coded)

    dialects = {one.language for one in named if languoid.holds(one)}
    if len(dialects) == 1:
        return dialects.pop()

    code, name = f"{language.code}-{_slug(variety)}", f"{language.name} ({variety})"
    return replace(language, code=code, name=name, iso639_3="", glottocode="")


def language_of_its_own(claim: LanguageClaim) -> Language | None:
    """The claim as a language that no catalogue lists. None if it names nothing."""
    name = claim.name or claim.glottocode or claim.iso639_3
    if not name_key(name) or _UNCODED.fullmatch(name):  # every project has its own "qaa"
        return None

    name = f"{name} ({claim.variety})" if claim.variety else name
    is_sign = re.search(
        r"\b(sign|signs|signes|senas|signos|sinais|segni|isyarat)\b|gebarden|gebarentaal|жестов|手[语語話]",
        name_key(name),
    )
    return Language(f"x-{_slug(name)}", name, is_sign=bool(is_sign))


def _slug(name: str) -> str:
    """ASCII, with a digest of the name where ASCII cannot hold all of it."""
    key = name_key(name)
    words = re.findall("[a-z0-9]+", key[:40])
    if " ".join(words) != key:
        words.append(hashlib.sha256(key.encode(errors="replace")).hexdigest()[:8])
    return "-".join(words)


def _coded(code: str) -> _Languoid | None:
    found = _select("JOIN codes USING (id) WHERE key = ?", code.strip().lower())
    return found[0] if found else None


def _named(name: str, loosest: int = FOREIGN_NAME) -> list[_Languoid]:
    """Those with this English name or, if there is none, with this name in another language."""
    # ISO 639 inverts names for sorting: "Zapotec, Isthmus".
    keys = name_key(name), name_key(" ".join(reversed(name.split(","))))
    query = "JOIN names USING (id) WHERE key IN (?, ?) AND kind <= ? GROUP BY id ORDER BY kind, id"
    return _select(query, *keys, ENGLISH_ALIAS) or _select(query, *keys, loosest)


def _languages_in(family: _Languoid) -> list[_Languoid]:
    return _select(
        "WHERE lineage GLOB ? AND level = 'language' ORDER BY name", family.lineage + "*"
    )


def _select(clauses: str, *values: str | int) -> list[_Languoid]:
    columns = "code, name, iso639_3, glottocode, family, latitude, longitude, endangerment"
    query = f"SELECT is_sign, level, lineage, {columns} FROM languoids {clauses}"

    # A connection for each query is cheap, and safe in any thread.
    with closing(sqlite3.connect(_index_address(), uri=True)) as index:
        rows = index.execute(query, values).fetchall()

    return [
        _Languoid(replace(Language(*fields), is_sign=bool(is_sign)), level, lineage)
        for is_sign, level, lineage, *fields in rows
    ]


@cache
def _index_address() -> str:
    if not INDEX.exists():
        raise FileNotFoundError(f"{INDEX} is missing: run `python bundling/language_index.py`.")
    return f"{INDEX.resolve().as_uri()}?immutable=1"
