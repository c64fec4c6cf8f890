"""Annotations that take up time but hold no words of the speech."""

import re

# Single brackets also hold phonetic text and doubtful words, so only these words count in them.
_EVENTS = """
    inaudible unintelligible incomprehensible unclear indistinct unk unknown untranscribed
    silence sil sp spn pause noise music laugh laughs laughter laughing cough coughs coughing
    breath sigh sighs crosstalk overlap
    incompréhensible rire rires bruit toux ininteligible incomprensible silencio pausa risa risas
    ruido inaudível ininteligível incompreensível silêncio riso risos ruído incomprensibile risata
    unverständlich unv lacht lachen onverstaanbaar tertawa
    нрзб нрзбр неразборчиво пауза смех шум 笑 笑い 笑声 听不清 聞き取り不能
"""

_PLACEHOLDER = re.compile(
    rf"""
    (?=[xхyw\W\d_])     # a quick way out for ordinary text
    (?:
        x{{2,}}+(?!\w) | х{{3,}}+(?!\w) | (?:yyy|www)(?!\w)     # not made out; Cyrillic х too
      | <p:?> | %ignore% | <<\w+>>                              # DoReCo's and SayMore's marks
      | 0(?!\w|[.,]\d) | &=[\w:]++                             # CHAT: no words, and an event
      | \(\([^()]*+\)\)                                         # a transcriber's description
      | [(\[<{{*]\s*+(?:{"|".join(_EVENTS.split())})\.?\s*+[)\]>}}*]
      | \(\d++\) | \d*+[.,]\d++(?:\s?(?:sec|s)\b)? | \d++\s?(?:ms|sec|s)\b     # a pause's length
      | [\W_]
    )++
    """,
    re.IGNORECASE | re.VERBOSE,
)


def is_placeholder(text: str) -> bool:
    """Whether the whole text is such marks. `we went xxx home` is speech text."""
    return _PLACEHOLDER.fullmatch(text) is not None
