"""What a file's name says: its tokens, and the endings that people and recorders append."""

import re
from dataclasses import dataclass

from corpus.pipeline.audio.formats import SUFFIXES
from corpus.pipeline.pairing.model import Role
from corpus.pipeline.text import nfc

Tokens = tuple[str, ...]

MEDIA_NAME = rf".+(?:{'|'.join(map(re.escape, sorted(SUFFIXES)))})"

# Formats as words of a name. The rarer ones, such as `au` and `dv`, are also words and initials.
FORMAT_WORDS = (
    "wav|wave|bwf|w64|flac|mp3|ogg|oga|opus|m4a|aac|aif|aiff|wma|caf"
    "|mp4|m4v|mov|mpg|mpeg|avi|mkv|webm|wmv|mts|m2ts|ogv|3gp|flv"
)

# Accents stay in a token: in a word list, má and mà are two recordings.
_TOKEN = re.compile(r"\d+|[^\d\s_.,;:+~#&()\[\]{}–—-]+")
_EXTENSION = re.compile(r"\.[a-z0-9]{2,8}$", re.IGNORECASE)
_MEDIA_IN_NAME = re.compile(rf"({MEDIA_NAME})(?:\.annotations)?", re.IGNORECASE)

_COPY = r"(?:copy|copie|copia|cópia|kopie|kopia|копия|salinan|副本)(?:[ _-]?\(?\d{1,2}\)?)?"
_FORMAT = (
    rf"standardaudio|{FORMAT_WORDS}|audio|video|mono|stereo|converted|compressed|handbrake"
    r"|normali[sz]ed|h26[45]|(?:360|480|720|1080)p|\d\d(?:[.,]\d+)?k(?:hz)?|\d+kb(?:ps)?|\d\d-?bit"
)
_TRACK = r"(?:tr|trk|track|ch|chan|channel|mic|cam|camera)[ _-]?(?:\d{1,2}|lr|ms|mic|mix)|lr"
# These may be ordinary words or initials, so they group a session but pair nothing.
_MICROPHONE = r"ms|mix|left|right|lapel|lav|headset|boom|recorder[ _-]?\d"
_RESPEAKING = r"careful(?:[ _-]?speech)?|re-?speak(?:ing)?|re-?spoken|oralannotations"
_TRANSLATION = r"(?:oral[ _-]?)?(?:translation|traduction|traducci[oó]n|tradu[cç][aã]o)"
_DATE = (
    r"(?:19|20)\d\d[._-]?[01]\d[._-]?[0-3]\d(?:[ t_-]\d\d[._-]?\d\d(?:[._-]?\d\d)?)?"
    r"|[0-3]\d[._-]?[0-3]\d[._-]?(?:19|20)\d\d|\d\d[01]\d[0-3]\d"
)
_VERSION = (
    r"elan|eaf|praat|textgrid|flex|toolbox|annotations?|annotated|transcri\w+?|transliterated"
    r"|translated|glossed|aligned|segmented|final|draft|new|old|latest|backup|bak|edit(?:ed)?"
    r"|checked|corrected|revised|updated|fixed|merged|export(?:ed)?|corrig[ée]e?|corregido"
    r"|revisado|(?:v|ver|version|rev)[ ._-]?\d{1,2}(?:\.\d)?|\(\d{1,2}\)"
)


def _ending(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"[\s._-]+\(?(?:{pattern})\)?$", re.IGNORECASE)


_RENDITION_ENDING = _ending(f"{_FORMAT}|{_COPY}")
_RECORDING_ENDING = _ending(f"{_FORMAT}|{_COPY}|{_TRACK}")
_SESSION_ENDING = _ending(f"{_FORMAT}|{_COPY}|{_TRACK}|{_MICROPHONE}")
_VERSION_ENDING = _ending(f"{_FORMAT}|{_COPY}|{_VERSION}|{_DATE}")
_COPY_OPENING = re.compile(r"^(?:copy of|copie de|copia de|cópia de|kopie von) ", re.IGNORECASE)
_ROLE_ENDINGS: dict[Role, re.Pattern[str]] = {
    "respeaking": _ending(rf"(?:{_RESPEAKING})(?:[ _-]?\d{{1,2}})?"),
    "translation": _ending(rf"{_TRANSLATION}(?:[ _-](?:\d{{1,2}}|[a-z]{{2,3}}))?"),
}

# What recorders, cameras and hurried people call any file at all.
_STOCK_WORDS = re.compile(
    r"zoom|ste|dr|ls|ds|dm|ws|tascam|mono|stereo|mvi|vid|img|dsc|dscn|gopr|mov|clip|track|tr|take"
    r"|audio|video|sound|media|voice|memo|new|rec|record|recording|file|untitled|test|sample"
    r"|session|source|original|main|master|part|tape|side|text|transcript|transcription"
    r"|annotations?|elan|\d{1,5}|[a-z]"
)


@dataclass(frozen=True, slots=True)
class Name:
    stem: str  # without extension or case
    forms: tuple[Tokens, ...]  # the whole name, then shorter by one known ending at a time
    role: Role

    @property
    def tokens(self) -> Tokens:
        return self.forms[0]

    @property
    def core(self) -> Tokens:
        return self.forms[-1]


def caseless(text: str) -> str:
    return text.lower() if text.isascii() else nfc(nfc(text).casefold())


def tokens_of(text: str) -> Tokens:
    """Runs of letters and of digits, so that rec01 is rec_1 and never rec10."""
    return tuple([token.lstrip("0") or "0" for token in _TOKEN.findall(caseless(text))])


def stem_of(file_name: str) -> str:
    return _EXTENSION.sub("", nfc(file_name))


def recording_name(file_name: str) -> Name:
    return _name(_shortened(stem_of(file_name), _RECORDING_ENDING))


def transcript_name(file_name: str) -> Name:
    stem = stem_of(media_in_name(file_name) or file_name)
    return _name(_shortened(stem, _VERSION_ENDING))


def media_in_name(file_name: str) -> str:
    """X.wav, for SayMore's X.wav.annotations.eaf."""
    found = _MEDIA_IN_NAME.fullmatch(stem_of(file_name))
    return found[1] if found else ""


def rendition_stem(file_name: str) -> str:
    """What the renditions of one recording have in common."""
    return caseless(_shortened(stem_of(file_name), _RENDITION_ENDING)[-1])


def session_stem(file_name: str) -> str:
    """What tracks and respeakings have in common with their source, in its own letter case."""
    stem = _shortened(stem_of(file_name), _SESSION_ENDING)[-1]
    for ending in _ROLE_ENDINGS.values():
        stem = ending.sub("", stem) or stem
    return _shortened(stem, _SESSION_ENDING)[-1]


def is_stock(tokens: Tokens) -> bool:
    """Whether unrelated recordings are likely to have this name, as with ZOOM0001."""
    return all(_STOCK_WORDS.fullmatch(token) for token in tokens)


def are_siblings(one: Tokens, other: Tokens) -> bool:
    """Whether two names count different members of a series: rec1 and rec10, 3a and 3b."""
    for position, (mine, theirs) in enumerate(zip(one, other, strict=False)):
        if mine != theirs:
            in_series = position > 0 or one[1:] == other[1:]
            return in_series and _is_counter(mine) and _is_counter(theirs)
    return False


def is_sequel(one: Tokens, other: Tokens) -> bool:
    """Whether one name is the other and then a count: rec1_2 or rec1b, beside rec1."""
    shorter, longer = sorted((one, other), key=len)
    rest = longer[len(shorter) :]
    return longer[: len(shorter)] == shorter and bool(rest) and _is_counter(rest[-1])


def _is_counter(token: str) -> bool:
    return token.isdigit() or (len(token) == 1 and token.isascii())


def _shortened(stem: str, ending: re.Pattern[str]) -> list[str]:
    stems = [stem]
    while (shorter := _COPY_OPENING.sub("", ending.sub("", stems[-1]))) and shorter != stems[-1]:
        stems.append(shorter)
    return stems


def _name(stems: list[str]) -> Name:
    forms = tuple([tokens_of(stem) or (stem,) for stem in stems])
    for role, ending in _ROLE_ENDINGS.items():
        if ending.search(stems[-1]):
            return Name(caseless(stems[0]), forms, role)
    return Name(caseless(stems[0]), forms, "source")
