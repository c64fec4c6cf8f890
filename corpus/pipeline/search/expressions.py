"""Regular expressions that mean what a linguist meant by them, and that are safe to compile."""

import regex

from corpus.pipeline.errors import Refusal
from corpus.pipeline.search import forms

MAX_REPEATS = 10_000  # the engine unrolls them as it compiles, which has no time limit

NO_MARK_FOLLOWS = rf"(?!(?=\p{{M}})[{forms.DIACRITICS}])"

_LOOSE = forms.form(case=True, diacritics=False)
_APART = forms.form(case=True, diacritics=True)

_SET = r"\[\^?\]?(?:\\.|\[:\w+:\]|[^\]\\])*\]"
_TOKEN = regex.compile(rf"\\.|{_SET}|\X", regex.DOTALL)
_NAMES_A_MARK = regex.compile(r"\\[pP]\{?M|\\u03[0-6]|\\N\{COMBINING")
_UNSUPPORTED = regex.compile(r"(?<!\\)(?:\\\\)*\(\?(?![:=!<>]|P[<=])")
_PLAIN_START = regex.compile(
    r"""(?:
        (?: (?P<letter>\w) | \\[bBdDsSwWAZX\W] | \\[pP]\{\w+\}
          | \[\^?+[^\[\]\\]+\] | [^\w\\()\[|{] )
        (?: [?*+] | \{[\d,]+\} )*
    )+""",
    regex.VERBOSE,
)


def prepare(
    text: str, case: bool, diacritics: bool
) -> tuple[regex.Pattern[str], forms.Table | None, str]:
    """The expression, the form of the lines to try it on, and letters that every match holds."""
    _compiled(text, case)  # so that a mistake is reported as it was typed

    if not diacritics:
        _require_no_need_of_diacritics(text)
        bare = text.translate(_LOOSE)
        return _compiled(bare, case), _LOOSE, _required_letters(bare)

    # Unicode has one character for `á` and none for `ɛ́`, so to find a mark all are taken apart.
    if _NAMES_A_MARK.search(text) or regex.search(rf"(?=\p{{M}})[{forms.DIACRITICS}]", text):
        return _compiled(_TOKEN.sub(lambda token: _apart(token[0]), text), case), _APART, ""
    return _compiled(f"(?:{text}){NO_MARK_FOLLOWS}", case), None, _required_letters(text)


def _compiled(text: str, case: bool) -> regex.Pattern[str]:
    if _UNSUPPORTED.search(text):
        raise Refusal("An expression cannot set flags or call itself.")

    repeats = 2 ** len(regex.findall(r"\)[+{]", text))
    for count in regex.findall(r"\{(\d+)", text):
        repeats *= max(1, int(count))
    if repeats > MAX_REPEATS:
        raise Refusal(f"Its repeats multiply to more than {MAX_REPEATS:,}.")

    try:
        return regex.compile(text, 0 if case else regex.IGNORECASE, cache_pattern=False)
    except (regex.error, RuntimeError, OverflowError, ValueError, KeyError) as error:
        raise Refusal(f"That is not a regular expression: {error}.") from error


def _require_no_need_of_diacritics(text: str) -> None:
    """Dropping them from `[à-ÿ]` or `˥+` would make another expression of it."""
    sets = [token for token in _TOKEN.findall(text) if token.startswith("[")]
    ends = "".join(
        end for one in sets for pair in regex.findall(r"(\X)-([^\]])", one) for end in pair
    )
    is_loose = ends == ends.translate(_LOOSE) and not regex.search(
        rf"\\[uUxN]|(?<![\p{{L}}\p{{M}}])[{forms.DIACRITICS}]|(?!\p{{M}})[{forms.DIACRITICS}]", text
    )
    if not is_loose or _NAMES_A_MARK.search(text):
        raise Refusal("That expression is about diacritics or code points. Make diacritics count.")


def _apart(token: str) -> str:
    """A letter with marks stays one thing, for a set or a repeat."""
    if token.startswith("\\") or len(token.translate(_APART)) == 1:
        return token
    if not token.startswith("["):
        is_letter = token[0].isalpha()
        return f"(?:{token.translate(_APART)})" if is_letter else token

    opening = "[^" if token.startswith("[^") else "["
    members = regex.findall(r"\\.|\p{L}\p{M}*|.", token[len(opening) : -1], regex.DOTALL)
    marked = [one for one in members if one[0].isalpha() and len(one.translate(_APART)) > 1]
    if not marked:
        return token
    if any(f"{one}-" in token[:-2] or f"-{one}" in token[len(opening) + 1 :] for one in marked):
        raise Refusal("List letters with diacritics one by one, not as a range.")

    either = "|".join(one.translate(_APART) for one in sorted(marked, key=len, reverse=True))
    rest = "".join(one for one in members if one not in marked)
    if opening == "[^":
        return f"(?:(?!{either}){f'[^{rest}]' if rest else '.'})"
    return f"(?:{either}|[{rest}])" if rest else f"(?:{either})"


def _required_letters(expression: str) -> str:
    """The longest run of letters that every match holds, as far as the syntax is plain."""
    if "|" in expression or not (match := _PLAIN_START.match(expression)):
        return ""

    runs, end = [""], 0
    for start, after in match.spans("letter"):
        # Without case, the engine takes `I` and `ı` for each other, which the index does not.
        if expression[after : after + 1] not in ("?", "*", "{") and expression[start] not in "Iı":
            runs += [""] if start > end else []
            runs[-1] += expression[start]
            end = after
    return max(runs, key=len)
