"""`text_normalised`: a transcription without its transcriber's markup.

A mark that is a letter or a tone somewhere is never dropped by default. So diacritics, digits,
tone letters, apostrophes, colons, hyphens, `=`, and the `/`, `|` and `!` of a word all stay.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from corpus.pipeline.annotations.placeholders import is_placeholder
from corpus.pipeline.text import nfc


@dataclass(frozen=True)
class Rule:
    label: str
    example: str  # a line that the rule changes
    is_default: bool
    apply: Callable[[str], str]
    signs: re.Pattern[str]  # it changes only lines with one of these characters, which few have


_UNSEEN = re.compile("[\u00ad\ufeff]")  # a soft hyphen, and a byte order mark
_CONTROL = re.compile(r"\x15[\d_]++\x15|[\x00-\x1f\x7f-\x9f]")  # the first is CHAT's media link
_CLOSING = re.compile(r"[.,;?!…]++(?: |$)")

# Brackets that touch a word hold part of it, such as a tone: `xi(3)`.
_BEFORE = r"(?<![^\s.,;?!…\])>\"«“])"
_AFTER = r"(?![^\s.,;?!…\[(<\"»”])"

_TIME = r"\d{1,3}(?:[:.][0-5]\d){1,2}(?:[.,:]\d{1,3})?"
_TIMES = rf"[ ]?{_TIME} (?:[ ]?(?:-|–|-->)[ ]?{_TIME})? [ ]?"
_TIME_STAMP = rf"""
    \[{_TIMES}\] | {_BEFORE} [(<{{]{_TIMES}[)>}}] | (?<!\S) \d\d?:\d\d:\d\d(?:[.,]\d++)? (?!\S)
"""

_PAUSE = rf"""
    \((?:\.{{1,3}}|-{{1,3}}|…)\) | <p:?>
  | {_BEFORE} (?: \(\d\) | [(\[] \d{{0,2}}[.,]\d{{1,3}} (?:[ ]?(?:s|sec))? [)\]] ) {_AFTER}
  | (?<!\S) (?:/{{1,3}} | \|{{1,2}} | ‖ | \#{{1,3}} | [.°]h++ | h++°) (?!\S)
"""

_BRACKETED = r"\[[^\[\]]*+\] | \([^()]*+\) | \{[^{}]*+\} | <[^<>]*+> | \*[^*]++\*"
_PERHAPS_COMMENT = rf"""
    \(\([^()]*+\)\) | <<[^<>]++>> | （[^（）]++） | 【[^【】]++】
  | \[[^\[\]]{{4,}}+\] | \([^()]{{4,}}+\)
  | {_BEFORE} (?: {_BRACKETED} | &=[\w:]++ ) {_AFTER}
"""
_COMMENT = re.compile(r"\(\(.*|<<[a-z]{1,3}>>|.[?.…/* ]*.")  # Jefferson's, DoReCo's, and `[?]`
_REMARK = re.compile(
    r"""
    ^(?:sic|note|nota|comment|commentaire|comentario)(?:[:!.]|$) | ^lit\.
  | \b(?:
        speakers? | recording | recorder | microphone | background | points | pointing | gestures?
      | slams | barks | crows | whisper(?:s|ed|ing) | interrupt(?:s|ed|ion) | false[ ]start
      | code.?switch\w* | in[ ](?:english|spanish|french|portuguese|russian|indonesian)
    )\b
    """,
    re.VERBOSE | re.IGNORECASE,
)

_NOT_MADE_OUT = rf"{_BEFORE} (?:[xXхХ]{{3,}}+ | \*{{3,}}+) {_AFTER} | (?<!\S)\?{{2,}}+(?!\S)"

# `<<f>sí>` is "sí", said loudly. Unpaired, `<`, `>`, `{` and `}` are letters of some alphabets.
_MANNER = re.compile(r"<<[^<>]*+>([^<>]++)>")
_PAIRED = re.compile(r"<<?([^<>]*+)>>?|\{([^{}]*+)\}")
_SIDE_BY_SIDE = re.compile(r"(?<=>)(?=\[)|(?<=\])(?=[<\[])")
_DOUBTED = re.compile(r"(?<=\w)(?:\(\?\)|\[\?\])")
_BRACKET = re.compile(r"[\[\]()（）【】⟨⟩]")

# Before or inside a word, `!` is a click or a downstep, `?` a glottal stop and `.` a boundary.
_PUNCTUATION = re.compile(
    r"""
    [«»“”„¿¡。、，！？；：…—] | (?<!\S)" | (?<!\S)[-–]++(?!\S)
  | (?<![.,;?!"]) [.,;?!"]++ (?=[\s»”)\]]|$)
    """,
    re.VERBOSE,
)


def _dropping(pattern: str, only: Callable[[str], bool] = bool) -> Callable[[str], str]:
    """What is dropped parts the words beside it, and leaves no gap before punctuation."""
    compiled = re.compile(rf"[ ]?({pattern})", re.VERBOSE)

    def replacement(found: re.Match[str]) -> str:
        if not only(found[1]):
            return found[0]
        return "" if _CLOSING.match(found.string, found.end()) else " "

    return lambda text: compiled.sub(replacement, text)


def _is_comment(bracketed: str) -> bool:
    """Brackets also hold doubtful words, overlaps and phonetic text, which were all spoken."""
    if _COMMENT.fullmatch(bracketed):
        return True

    inside = bracketed[1:-1].strip("<> ")
    in_ascii = f"({inside})" if bracketed.startswith(("（", "【", "<<")) else bracketed
    is_event = any(map(str.isalpha, inside)) and is_placeholder(in_ascii)
    return is_event or bool(_REMARK.search(inside))


def _without_brackets(text: str) -> str:
    text = _SIDE_BY_SIDE.sub(" ", _DOUBTED.sub("", text))
    return _BRACKET.sub("", _PAIRED.sub(r"\1\2", _MANNER.sub(r" \1", text)))


RULES: dict[str, Rule] = {  # in the order in which they apply
    "time_stamps": Rule(
        "Drop time stamps", "ka:túks [01.17] mar", True, _dropping(_TIME_STAMP), re.compile(r"\d")
    ),
    "pauses": Rule(
        "Drop pause and breath marks",
        "ngá (.) wa / lá (0.4) mo",
        True,
        _dropping(_PAUSE),
        re.compile(r"[(<\[/|‖#°.]"),
    ),
    "comments": Rule(
        "Drop events and remarks in brackets",
        "ngá [laughter] wa ((points to the river))",
        True,
        _dropping(_PERHAPS_COMMENT, _is_comment),
        re.compile(r"[(<\[{（【*&]"),
    ),
    "not_made_out": Rule(
        "Drop marks for words that were not made out",
        "ngá xxx wa",
        True,
        _dropping(_NOT_MADE_OUT),
        re.compile("[xXхХ*?]"),
    ),
    "square_brackets": Rule(
        "Drop all that is in square brackets",
        "ngá [he means the boat] wa",
        False,
        _dropping(r"\[[^\[\]]*+\]"),
        re.compile(r"\["),
    ),
    "round_brackets": Rule(
        "Drop whole words in round brackets",
        "ngá (he means the boat) wa",
        False,
        _dropping(rf"{_BEFORE}\([^()]*+\){_AFTER}"),
        re.compile(r"\("),
    ),
    "brackets": Rule(
        "Drop other brackets, and keep the words in them",
        "(ngá) wa[lá] <mo>",
        True,
        _without_brackets,
        re.compile(r"[\[\]()（）【】⟨⟩<{]"),
    ),
    "morpheme_breaks": Rule(
        "Join words that - and = divide",
        "mura=kara aparagi-munu",
        False,
        lambda text: re.sub(r"(?<=[^\s=-])[=-](?=[^\s=-])", "", text),
        re.compile("[=-]"),
    ),
    "punctuation": Rule(
        "Drop punctuation",
        "«Ngá, wa?»",
        False,
        lambda text: _PUNCTUATION.sub(" ", text),
        re.compile(r"[^\w\s]"),
    ),
    "lower_case": Rule("Make letters lower case", "Ngá WA", False, str.lower, re.compile(".")),
}

DEFAULT_RULES = tuple(name for name, rule in RULES.items() if rule.is_default)


def normalise(text: str, rules: Sequence[str]) -> str:
    """One line in NFC, whatever the rules and their order. It is empty if all was markup."""
    text = " ".join(_CONTROL.sub(" ", _UNSEEN.sub("", text)).split())
    if not text:
        return text

    for name, rule in RULES.items():
        if name in rules and rule.signs.search(text):
            text = rule.apply(text)
    return nfc(" ".join(text.split()))
