"""The contact languages, and the languages that are too close to each to be told from it."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from corpus.pipeline.languages import belongs_to, name_key


class Contact(NamedTuple):
    code: str  # ISO 639-1, as Whisper has it
    branch: str  # the glottocode of its close relatives, among which Glottolog puts its creoles


_ANGLO_FRISIAN, _ROMANCE = "angl1264", "roma1334"
_WEST_GERMANIC, _INDO_ARYAN = "west2793", "indo1321"

CONTACTS = {
    "English": Contact("en", _ANGLO_FRISIAN),
    "French": Contact("fr", _ROMANCE),
    "Spanish": Contact("es", _ROMANCE),
    "Portuguese": Contact("pt", _ROMANCE),
    "Italian": Contact("it", _ROMANCE),
    "German": Contact("de", _WEST_GERMANIC),
    "Dutch": Contact("nl", _WEST_GERMANIC),
    "Russian": Contact("ru", "slav1255"),
    "Indonesian": Contact("id", "mala1538"),
    "Tok Pisin": Contact("", _ANGLO_FRISIAN),
    "Swahili": Contact("sw", "saba1282"),
    "Turkish": Contact("tr", "turk1311"),
    "Hindi": Contact("hi", _INDO_ARYAN),
    "Nepali": Contact("ne", _INDO_ARYAN),
    "Arabic": Contact("ar", "arab1395"),
    "Persian": Contact("fa", "iran1269"),
    "Vietnamese": Contact("vi", "viet1251"),
    "Chinese": Contact("zh", "sini1245"),
    "Japanese": Contact("ja", "japo1237"),
    "Korean": Contact("ko", "kore1284"),
    "Thai": Contact("th", "sout3184"),
}

# Macrolanguages and mixed languages, which the tree does not put beside the source of their words.
_NAMESAKES = {name.lower(): name for name in CONTACTS} | {
    "malay": "Indonesian",
    "kriol": "English",
    "michif": "French",
    "media lengua": "Spanish",
    "yiddish": "German",
}

# With more of a collection than this in one language, that is what the collection is in. Prompts
# may well be half of it, but only if the tree says that its own language is another.
_USUAL_SHARE, _USUAL_SHARE_UNPLACED = 2 / 3, 1 / 4


class Kin(NamedTuple):
    """What the name of a collection's language tells. By default, nothing."""

    relatives: frozenset[str] = frozenset()  # the contact languages that it is, or is close to
    is_placed: bool = False  # in the tree

    def own(self, amounts: Mapping[str, float], total: float) -> set[str]:
        """The contact languages that are not foreign to a collection with so much in each."""
        most = total * (_USUAL_SHARE if self.is_placed else _USUAL_SHARE_UNPLACED)
        branches: dict[str, float] = defaultdict(float)
        for contact, amount in amounts.items():
            branches[CONTACTS[contact].branch] += amount

        usual = {name for name, contact in CONTACTS.items() if branches[contact.branch] > most}
        return usual | self.relatives


@cache
def kin_of(code: str, name: str) -> Kin:
    """Its name counts too, for the tree lacks macrolanguages and a depositor's own names."""
    words = f" {name_key(name)} "
    named = {CONTACTS[contact].branch for one, contact in _NAMESAKES.items() if f" {one} " in words}
    relatives = [
        contact
        for contact, (_, branch) in CONTACTS.items()
        if branch in named or belongs_to(code, branch)
    ]
    return Kin(frozenset(relatives), is_placed=bool(code) and not code.startswith("x-"))
