"""Annotations that take up time but hold no words of the speech."""

import re

_NOT_MADE_OUT = "inaudible unintelligible untranscribed ininteligible unverständlich нрзб нрзбр"

# Single brackets also hold phonetic text and doubtful words, so only these words count in them.
_EVENTS = f"""
    {_NOT_MADE_OUT} incomprehensible unclear indistinct unknown silence pause noise noises music
    laugh laughs laughter laughing chuckles cough coughs coughing sneezes cries crying barking
    breath sigh sighs throat crosstalk overlap speaks speech
    incompréhensible rire rires bruit bruits toux incomprensible silencio pausa risa risas ruido
    inaudível ininteligível incompreensível silêncio riso risos ruído ruídos pigarro
    incomprensibile risata lacht lachen räuspert onverstaanbaar tertawa
    неразборчиво пауза смех смеётся смеется кашель шум 笑 笑い 笑声 听不清 聞き取り不能
    x unk sil sp spn usb nib unv hx tsk
"""

# A long one may have a few other words beside it: `[background noise]`, `[inaudible 01:20]`.
_LONG_EVENTS = "|".join(word for word in _EVENTS.split() if len(word) > 4)
_EVENT = rf"""
    (?:{"|".join(_EVENTS.split())})\.?
  | (?:\w++[ -]){{0,2}} (?:{_LONG_EVENTS}) (?:[ ,:-]++\w++){{0,3}} \.?
"""

_PLACEHOLDER = re.compile(
    rf"""
    (?:
        xx++\b | ххх++\b | yyy\b | www\b                    # not made out; Cyrillic х too
      | (?:{"|".join(_NOT_MADE_OUT.split())})\b
      | <p:?> | %ignore% | %junk% | <<\w+>>                 # DoReCo's and SayMore's marks
      | &=[\w:]++ | \[(?:=!|!=|[%+^]\s)[^\[\]]*+\]          # CHAT: an event, and a remark
      | \(\([^()]*+\)\)                                     # a transcriber's description
      | [(\[<{{*]\s*+(?:{_EVENT})\s*+[)\]>}}*]
      | [.°]h++\b | hhh++\b | h++° | \(h\) | bi_\d++        # a breath
      | \(\d++\) | [.,]\d++(?:\s?(?:sec|s)\b)?              # a pause's length
      | (?=\d)(?:
            \d++[.,]\d++(?:\s?(?:sec|s)\b)? | \d++\s?(?:ms|sec|s)\b
          | (?!(?:19|20)\d\d)[1-9]\d{{2,3}}+\b              # in milliseconds, if it is no year
          | 0\b                                             # CHAT: no words
        )
      | [^\w\ue000-\uf8ff] | _                              # private use holds a font's own letters
    )++
    """,
    re.VERBOSE,
)


def is_placeholder(text: str) -> bool:
    """Whether the whole text is such marks. `we went xxx home` is speech text."""
    return _PLACEHOLDER.fullmatch(text.lower()) is not None
