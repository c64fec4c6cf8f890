"""What material may be used for, and what licences say about that."""

import re
from dataclasses import dataclass
from enum import Flag, auto
from functools import lru_cache

from corpus.pipeline.metadata.access import recognise_licence, term_key


class Purpose(Flag):
    REDISTRIBUTION = auto()
    TRAINING = auto()
    SYNTHESIS = auto()
    PRIVATE = auto()  # the steward's own use, which needs no access level or licence

    RELEASE = REDISTRIBUTION | TRAINING  # a corpus is handed out in order to be trained on


BY_PERMISSION = "By permission"  # stands for the licence of what has a permission alone

# A corpus of clips is an adaptation, so NoDerivatives rules it out. A dot stands for a letter with
# an accent, and `~` for any gap between words.
_REFUSALS = r"""
    (?:cc~)?by~(?:(?:nc|sa)~)*nd(?![a-z])  (?:cc|nc)~nd(?![a-z])  non?~deriv
    (?:pas~de|sans)~modif  sin~(?:obras?~)?deriva  sem~deriva  keine~bearbeitung  tanpa~turunan
    all~rights?~(?:are~)?reserved  rights?~reserved~by  tous~droits~r..?serv
    (?:derechos|direitos)~reservados  alle~rechte~vorbehalten  hak~cipta~dilindungi
    все~права~защищены  版权所有  in~copyright  proprietary  unlicen[cs]ed  no~licen[cs]e
    (?:no|not~for|not~to~be|do~not|may~not~be|must~not~be)~(?:re~)?(?:distribut|publi[cs][ah]|shar)
    (?:re)?distribution~(?:is~)?(?:prohibited|forbidden|not~(?:allowed|permitted))
    (?:no|not~for|not~to~be~used~for)~(?:(?:ai|ml)(?![a-z])|machine~learning|(?:model~)?training)
    (?:do~not|don.?t|not~to~be|not~for)~(?:release|circulat)  (?:personal|private|internal)~use~only
    no~(?:permission|consent)~(?:$|yet|given)
    (?:permission|consent)~(?:is~|was~)?(?:pending|denied|refused|withdrawn|not~(?:yet|given))
    ne~pas~(?:diffuser|publier|partager)  diffusion~interdite
    nicht~(?:weitergeben|ver..?ffentlichen)
    (?:no|n..?o|prohibido|proibido)~(?:distribuir|publicar|difundir|divulgar|compartir|compartilhar)
    dilarang~(?:menyebar|membagi|disebar|dibagi)  не~(?:распространять|публиковать)
"""
# A cell that says only this was not meant as a permission.
_WORD_ALONE = r"""
    (?:access~)?(?:closed|restricted|private|protected|confidential)(?:~access)?  no~access
    (?:under~)?embargo(?:ed)?(?:~(?:until|till)(?:~[a-z]+)?)?  pending  (?:up)?on~request
    (?:permission|consent|request)~(?:required|needed)  ask(?:~first)?  do~not~use
    (?:open~to~)?subscribers?(?:~(?:only|access))?
    (?:acc..?s~)?(?:restreint|ferme?|prive?)
    (?:acc?ess?o~)?(?:restringido|restrito|cerrado|fechado|privado)
    geschlossen  gesperrt  tertutup  terbatas  закрытый(?:~доступ)?
"""
_NOTICE_ALONE = r"^(?!(?:.|\n)*(?:cc|commons|licen|permi|use))\s*(?:©|\(c\)|copyright)"


# The gate gives this to the database, so it keeps to what Python and PostgreSQL both understand.
# In PostgreSQL only ASCII letters match their other case, and a dot matches a line break.
def _any_of(phrases: str) -> str:
    either_case = "".join(one if one.isascii() else f"[{one}{one.upper()}]" for one in phrases)
    return "|".join(either_case.split()).replace("~", "[^a-z]*")


_PHRASES, _WORDS = _any_of(_REFUSALS), _any_of(_WORD_ALONE)
_WORD_START = "(?:^|[^a-z])(?![0-9 .-])"  # its second part only saves time
FORBIDDING = f"{_WORD_START}(?:{_PHRASES})|^[^a-z]*(?:{_WORDS})[^a-z]*$|{_NOTICE_ALONE}"

_OTHERS = {  # by how `term_key` spells them, with the conditions that they set
    "mit|expat": "MIT BY",
    "apache": "Apache BY",
    "(?:new |modified )?bsd(?: [23] clause)?": "BSD BY",
    "odc by|open data commons attribution": "ODC-By BY",
    "(?:odc )?odbl|(?:open data commons )?open database": "ODbL BY SA",
    "(?:odc )?pddl|unlicense|public domain mark": "Public-domain",
    "cdla permissive": "CDLA-Permissive BY",
    "cdla sharing": "CDLA-Sharing BY SA",
    "(?:gnu )?gpl|gnu general public": "GPL BY SA",
    "etalab|ouverte(?: etalab)?": "Etalab BY",
}


@dataclass(frozen=True)
class Licence:
    family: str
    conditions: frozenset[str]  # of BY, NC, ND and SA
    version: str


@lru_cache(maxsize=4096)
def forbids(text: str) -> bool:
    """Whether it says that the material may not be cut up, passed on or trained on."""
    return bool(re.search(FORBIDDING, text, re.IGNORECASE))


@lru_cache(maxsize=4096)
def read_licence(text: str) -> Licence | None:
    """None for a text that is not plainly one of the usual licences."""
    key = re.sub(r"\b(?:the|licen[cs]e|version)\b", " ", term_key(text))
    key = re.sub(r"\bcc ?by ?(nc)? ?(sa|nd)?(?![a-z])", r"cc by \1 \2 ", key)
    key = " ".join(re.sub(r"v(?=\d)", " ", key).split())
    key = re.sub("^attribution", "cc by", key)

    with_minor_version = re.sub(r"(?<!\d)( [1-4])$", r"\1 0", key)
    if name := recognise_licence(text) or recognise_licence(with_minor_version):
        conditions = frozenset(re.findall("BY|NC|ND|SA", name))
        return Licence("CC", conditions, "".join(re.findall(r"\d\.\d", name)))

    for pattern, meaning in _OTHERS.items():
        if found := re.fullmatch(rf"(?:{pattern})(?: (\d)(?: (\d))?)?", key):
            family, *terms = meaning.split()
            version = f"{found[1]}.{found[2] or 0}" if found[1] else ""
            return Licence(family, frozenset(terms), version)
    return None


def allows_a_corpus(text: str) -> bool:
    """Whether it is known to allow redistribution and training."""
    licence = read_licence(text)
    return licence is not None and "ND" not in licence.conditions


def can_cover(outer: str, inner: str) -> bool:
    """Whether what is under `inner` may be passed on under `outer`. Unknown means no."""
    wide, own = read_licence(outer), read_licence(inner)
    if term_key(outer) == term_key(inner) or (own and not own.conditions):
        return True
    if not (wide and own) or wide.family not in (own.family, "CC"):
        return False

    if "SA" in own.conditions:
        is_older = bool(wide.version) and wide.version < own.version
        return (wide.family, wide.conditions) == (own.family, own.conditions) and not is_older
    return own.conditions <= wide.conditions


def stricter(first: str, second: str) -> str:
    """Where neither includes the other's conditions, both stand."""
    if not second or (first and can_cover(first, second)):
        return first
    return second if not first or can_cover(second, first) else f"{first}, and {second}"
