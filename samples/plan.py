"""What the sample holds. Each `shows` goes into its README."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from corpus.pipeline.spans import Span
from samples import layouts
from samples.layouts import Layout
from samples.speech import Line, Script

Edit = Callable[[list[Line]], list[Line]]


class Language(NamedTuple):
    voice: str  # espeak-ng's name for it
    name: str
    iso639_3: str


LANGUAGES = {
    "basque": Language("eu", "Basque", "eus"),
    "gaelic": Language("gd", "Scottish Gaelic", "gla"),
    "georgian": Language("ka", "Georgian", "kat"),
    "hawaiian": Language("haw", "Hawaiian", "haw"),
    "kiche": Language("quc", "K'iche'", "quc"),
    "oromo": Language("om", "West Central Oromo", "gaz"),
    "quechua": Language("qu", "Quechua", ""),
    "saami": Language("smj", "Lule Saami", "smj"),
    "tswana": Language("tn", "Tswana", "tsn"),
    "uyghur": Language("ug", "Uyghur", "uig"),
}


@dataclass(frozen=True)
class Notes:
    """An annotation file."""

    layout: Layout
    path: str = ""  # in the language's folder; by default beside the recording, and named for it
    link: str = ""  # by default, to the recording
    origin_ms: int = 0
    edit: Edit = list
    is_cut_short: bool = False


@dataclass(frozen=True)
class Recording:
    path: str  # its first folder is a key of LANGUAGES
    genre: str  # empty where the sheet leaves the description to IMDI or SayMore
    shows: str
    notes: tuple[Notes, ...] = ()
    script: Script = field(default_factory=Script)
    also_as: tuple[str, ...] = ()  # further formats
    access: str = "Open"
    licence: str = "CC0-1.0"
    repeats: str = ""  # the recording whose words it says again
    is_cut_short: bool = False
    is_lost: bool = False


def with_placeholder(lines: list[Line]) -> list[Line]:
    return [*lines[:2], replace(lines[2], text="xxx", translation=""), *lines[3:]]


def with_text_over_silence(lines: list[Line]) -> list[Line]:
    return [replace(lines[-1], span=Span(300, 2800)), *lines[:-1]]


def with_markup(lines: list[Line]) -> list[Line]:
    """The added words are Uyghur for "one two three"."""
    aside = ' <b>&amp;</b> "بىر ئىككى ئۈچ"'
    marked = replace(lines[1], text=lines[1].text + aside, translation="=1+2 <i>one two three</i>")
    return [lines[0], marked, *lines[2:]]


def revised(lines: list[Line]) -> list[Line]:
    """Every start moves a little, and two lines lose their last word."""
    result = [replace(line, span=Span(line.span.start + 20, line.span.end)) for line in lines]
    for at in (1, 4):
        result[at] = replace(result[at], text=result[at].text.rpartition(" ")[0])
    return result


TOOLBOX, NAMED, OPAQUE = Notes(layouts.toolbox), Notes(layouts.named), Notes(layouts.opaque)
FLEX = Notes(layouts.flex("quc"))
SHORT, DIALOGUE = Script(lines=4), Script(lines=10, voices=2)
SAYMORE_SOURCE = "tswana/Sessions/tn01/tn01_Source.mp3"

RECORDINGS = (
    Recording(
        "basque/day1/eu01.opus",
        "Narrative",
        "A tie: elan/eu01.eaf could belong to either eu01. It belongs to this one.",
        (replace(TOOLBOX, path="elan/eu01.eaf"),),
        Script(lines=5),
    ),
    Recording("basque/day2/eu01.opus", "Narrative", "The other eu01.", script=Script(lines=8)),
    Recording(
        "basque/eu02.opus",
        "Interview",
        "A doubtful tier: its times are evenly spaced.",
        (OPAQUE,),
        Script(lines=10, words=(3, 5), is_evenly_spaced=True),
    ),
    Recording(
        "basque/eu03.opus",
        "Interview",
        "The same layout as eu02, so that one decision settles both.",
        (OPAQUE,),
        Script(lines=8, words=(3, 5), is_evenly_spaced=True),
    ),
    Recording(
        "basque/eu04.opus",
        "Narrative",
        "Untranscribed, and nearly too noisy to use.",
        script=Script(noise=0.055),
    ),
    Recording(
        "gaelic/gd01.mp3",
        "Narrative",
        "Two versions of one ELAN file, which differ in two lines. gd01.eaf is right.",
        (NAMED, replace(NAMED, path="gd01_v2.eaf", edit=revised)),
    ),
    Recording("gaelic/gd02.opus", "Reading", "gd02.eaf runs past its end.", script=Script(lines=3)),
    Recording(
        "gaelic/gd03.opus",
        "Reading",
        "The recording that gd02.eaf really describes.",
        (replace(NAMED, path="gd02.eaf", link="gd02.opus"),),
    ),
    Recording(
        "gaelic/gd04.opus", "Narrative", "Missing: only its EAF is here.", (NAMED,), is_lost=True
    ),
    Recording("georgian/ka01.ogg", "", "Described by IMDI. Opaque tier names.", (OPAQUE,)),
    Recording(
        "hawaiian/haw01.ogg",
        "Song",
        "Toolbox tiers, with a placeholder.",
        (replace(TOOLBOX, edit=with_placeholder),),
    ),
    Recording(
        "hawaiian/haw02.opus",
        "Conversation",
        "Two speakers, who overlap once.",
        (TOOLBOX,),
        replace(DIALOGUE, interrupts=3),
    ),
    Recording("hawaiian/haw03.opus", "Conversation", "Untranscribed.", script=DIALOGUE),
    Recording(
        "kiche/quc01.wav",
        "Elicitation",
        "FLEx tiers. One recording as WAV and MP3.",
        (FLEX,),
        SHORT,
        also_as=(".mp3",),
    ),
    Recording(
        "kiche/quc02.m4a",
        "Interview",
        "A TIME_ORIGIN of 2.5 s.",
        (replace(FLEX, origin_ms=2500),),
        replace(DIALOGUE, lead_ms=3000),
    ),
    Recording("kiche/quc03.opus", "Ritual", "Subscriber access.", (FLEX,), access="Subscriber"),
    Recording("kiche/quc04.opus", "Narrative", "Untranscribed."),
    Recording(
        "oromo/om01.mp3",
        "Oratory",
        "Its first annotation holds no speech.",
        (replace(NAMED, edit=with_text_over_silence),),
        Script(lines=8, lead_ms=3500),
    ),
    Recording(
        "oromo/om02.opus", "Narrative", "An unknown access term.", (NAMED,), access="Ask the elders"
    ),
    Recording("oromo/om03.flac", "Narrative", "Truncated.", script=SHORT, is_cut_short=True),
    Recording(
        "oromo/om04.opus",
        "Narrative",
        "Its EAF is malformed XML.",
        (replace(NAMED, is_cut_short=True),),
        SHORT,
    ),
    Recording(
        "quechua/qu01.mp3",
        "Conversation",
        "A language name that many languages share.",
        (NAMED,),
        DIALOGUE,
    ),
    Recording(
        "saami/smj01.flac",
        "Reading",
        "A Praat TextGrid.",
        (Notes(layouts.praat, path="smj01.TextGrid"),),
        Script(lines=5),
    ),
    Recording(
        "saami/smj02.opus",
        "Counting game",
        "A genre that no table knows. A doubtful tier: single words, under no telling name.",
        (Notes(layouts.unexplained),),
        Script(lines=7, words=(1, 1)),
    ),
    Recording("saami/smj03.opus", "Narrative; Song", "Untranscribed."),
    Recording(
        SAYMORE_SOURCE,
        "",
        "A SayMore session.",
        (Notes(layouts.saymore, path="Sessions/tn01/tn01_Source.mp3.annotations.eaf"),),
    ),
    Recording(
        "tswana/Sessions/tn01/tn01_Careful.opus",
        "",
        "A respeaking of it.",
        script=Script(lead_ms=1500),
        repeats=SAYMORE_SOURCE,
    ),
    Recording(
        "tswana/People/Voice A/Voice A_Consent.opus",
        "",
        "Stands for a consent recording, which is never released.",
        script=Script(lines=2),
    ),
    Recording(
        "uyghur/ug01.mp4",
        "Radio",
        "A video. One line has markup and right-to-left text added.",
        (replace(TOOLBOX, edit=with_markup),),
    ),
    Recording(
        "uyghur/ug02.opus",
        "Conversation",
        "No licence in the sheet.",
        (TOOLBOX,),
        DIALOGUE,
        licence="",
    ),
    Recording(
        "uyghur/ug03.opus",
        "Lecture",
        "A doubtful tier: the transcription is in a tier named English.",
        (Notes(layouts.misnamed),),
    ),
)
