"""Words that come with subtitles, templates and speech recognisers, and that nobody said."""

import re

from corpus.pipeline.search.forms import skeleton

# These are matched at the start of a line's skeleton: bare lower-case words, one space apart.
_CREDITS = r"""
    (?:(?:english|french|spanish)\ )?
        (?:subtitles?|subtitled|subtitling|subs|(?:closed\ )?caption(?:s|ed|ing)|transcribed
          |transcript(?:ion)?|synced|sync\ and\ corrections)
        \ (?:(?:made|created|provided|and\ corrected)\ )?by\ \w
  | sous\ titr(?:es|age)\ (?:(?:realises?|faits?)\ )?(?:par|para|st|societe\ radio)\b
  | (?:subtitulos|subtitulado)\ (?:(?:realizados|creados|hechos)\ )?por\ \w
  | (?:legendas?|legendado)\ (?:pela|pelo|por)\ \w
  | sottotitoli\ (?:creati|a\ cura|e\ revisione)\ \w
  | untertitel(?:ung)?\ (?:von|der|des|im\ auftrag)\ \w
  | ondertitel(?:s|d|ing)\ (?:ingediend\ )?door\ \w
  | субтитры\ (?:сделал|создавал|подготовил|подогнал|добавил) | редактор\ субтитров
  | 字幕(?:由|制作|製作|提供|志愿者|組|组) | ترجمة\ نانسي
"""
_SIGN_OFFS = """
    thanks for watching | thank you for watching | thank you so much for watching
    please subscribe | like and subscribe | please like and subscribe | subscribe to my channel
    please subscribe to my channel | don't forget to subscribe | don't forget to like and subscribe
    merci d'avoir regardé | merci d'avoir regardé cette vidéo | abonnez-vous
    gracias por ver el video | suscríbete al canal | obrigado por assistir | inscreva-se no canal
    terima kasih telah menonton | terima kasih sudah menonton | спасибо за просмотр
    ご視聴ありがとうございました | 시청해주셔서 감사합니다 | 谢谢观看 | 感谢观看 | 謝謝觀看
    شكرا على المشاهدة | اشتركوا في القناة
"""
_FILLER = r"""
    (?:(?:enter|type|insert|add|put|write)\ )?(?:your\ |the\ )?
        (?:text|transcript|transcription|translation|annotation)\ (?:goes\ )?here$
  | (?:enter|type|insert)\ (?:text|transcript|transcription|annotation)$
  | (?:to\ be\ transcribed|not\ (?:yet\ )?transcribed(?:\ yet)?|needs\ transcri(?:ption|bing)
        |no\ transcription|transcription\ (?:pending|needed|missing)|placeholder(?:\ text)?
        |sample\ text|dummy\ text|new\ annotation|a\ transcrire|por\ transcribir|sin\ transcribir
        |blank\ audio|no\ speech\ detected)$
  | (?:segment|annotation|utterance)\ \d+$
"""
_ASSISTANT = r"""
    as\ an\ ai\ (?:language\ )?model\b
  | (?:(?:i\ m\ )?sorry\ (?:but\ )?)?i\ (?:cannot|can\ t|a?m\ unable\ to)\ transcribe\b
  | (?:sure\ )?here\ (?:is|s)\ (?:the|a|your)\ transcript(?:ion)?\ of\b
"""
_OPENING = re.compile(
    f"(?P<credit>{_CREDITS})|(?P<filler>{_FILLER})|(?P<assistant>{_ASSISTANT})", re.VERBOSE
)
_ANYWHERE = re.compile(
    r"amara(?<!\wamara) org\b|opensubtitles|addic7ed|castingwords|(lorem ipsum)"
    "|all rights reserved|tous droits reserves|todos los derechos reservados"
)
_SIGNS_OFF = frozenset(skeleton(one).strip() for one in re.split(r"[|\n]", _SIGN_OFFS)) - {""}

# These are matched as written. Spanish `todo` is a word, and angle brackets also mark speech.
_MARKUP = re.compile(
    r"""
    (?P<markup>
        \d\d:\d\d[.,]\d{3}\s*-->\s*\d | ^WEBVTT\b | <\|[\w.]{1,20}\|> | \{\\an?\d\}
      | <font\s | <br\s?/> | &nbsp; )
  | (?P<address> https?://\w | \bwww\.[\w-]+\.[a-z]{2} )
    """,
    re.VERBOSE,
)
_SIGN_OF_MARKUP = re.compile(r"[<>{&/]|ww\.|WEBVTT")  # which is far quicker to look for
_EMPTY_FIELD = re.compile(
    r"""
    (?P<filler>
        TBD | FIXME | [\[<]TODO[\]>] | NULL | NaN | undefined | \[object\ Object\]
      | \#(?:N/A|REF!|VALUE!|NAME\?) | \{\{\s?\w+\s?\}\} | \$\{\w+\} )
    """,
    re.VERBOSE,
)


def boilerplate_in(text: str, words: str) -> str:
    """Credit, filler, assistant, markup, address or nothing. `words` is the text's skeleton."""
    if words in _SIGNS_OFF:
        return "credit"
    if found := _ANYWHERE.search(words):
        return "filler" if found[1] else "credit"

    found = _OPENING.match(words) or _EMPTY_FIELD.fullmatch(text)
    if not found and _SIGN_OF_MARKUP.search(text):
        found = _MARKUP.search(text)
    return (found.lastgroup or "") if found else ""
