"""The columns of a release. The shards and the dataset card both follow this table."""

from collections.abc import Callable
from dataclasses import dataclass
from operator import attrgetter

from corpus.pipeline.release.clips import Clip
from corpus.pipeline.settings import Settings


@dataclass(frozen=True)
class Column:
    name: str
    dtype: str  # as the `datasets` library names it
    meaning: str
    value: Callable[[Clip], object]


def columns(settings: Settings) -> list[Column]:
    def own(name: str, meaning: str, dtype: str = "string") -> Column:
        return Column(name, dtype, meaning, attrgetter(name))

    def shared(name: str, meaning: str) -> Column:
        return Column(name, "string", meaning, attrgetter(f"context.{name}"))

    rate, long_seconds = settings.audio.sample_rate, settings.segments.long_seconds
    return [
        own("id", "Unique, and the same in every release for as long as the clip is"),
        Column(
            "audio",
            "audio",
            f"Mono 16-bit FLAC at {rate} Hz",
            lambda clip: {"bytes": clip.flac, "path": f"{clip.id}.flac"},
        ),
        own("text", "The transcription as written, in NFC; empty in the unlabelled subset"),
        own("text_normalised", "`text` on one line, without its transcriber's markup"),
        own("translation", "Its free translation, where there is one"),
        shared(
            "language", "A code from the table of languages; `und` if unknown, `mul` if several"
        ),
        shared("language_name", "The language as the depositor wrote it"),
        own("writing_system", "The script and orthography of `text`"),
        own("speaker", "A pseudonym, unless the speaker chose to be credited"),
        own(
            "speaker_linked",
            "If false, the pseudonym is a guess: people may share one, or have several",
            "bool",
        ),
        shared("subset", "`labelled` if it has a transcription, else `unlabelled`"),
        shared("split", "`train`, `dev` or `test`; `multi` where it has no single known language"),
        shared("domain", "The kind of speech"),
        shared("collection", "Its collection"),
        shared("session", "Its session. No session is in more than one of train, dev and test"),
        shared("source", "The recording's path in the archive; opaque if that names a participant"),
        Column("start", "float64", "Seconds into `source`", lambda clip: clip.span.start / 1000),
        Column("end", "float64", "Seconds into `source`", lambda clip: clip.span.end / 1000),
        Column("duration", "float64", "Seconds", lambda clip: clip.span.length / 1000),
        Column(
            "long",
            "bool",
            f"It lasts more than {long_seconds:g} seconds",
            lambda clip: clip.span.length > long_seconds * 1000,
        ),
        own("overlap", "Someone else speaks during part of it", "bool"),
        own("checked", "A person accepted this very segment", "bool"),
        own(
            "from_draft",
            "A person made `text` by correcting a machine's draft. Never so in dev or test",
            "bool",
        ),
        shared("licence", "The terms under which it may be used"),
        shared("access", "`open` or `user`; anything else only in a private release"),
        shared("permanent_id", "The permanent identifier of its source"),
        shared("steward", "Who looks after its collection"),
    ]
