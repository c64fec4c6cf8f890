"""A clip, with everything that travels with it into a release."""

from dataclasses import dataclass

from corpus.pipeline.digests import digest
from corpus.pipeline.normalising import DEFAULT_RULES, normalise
from corpus.pipeline.spans import Span


@dataclass(frozen=True, slots=True)
class Context:
    """What all the clips of one recording share. All but digests and rules is published as is."""

    recording: str
    audio_digest: str
    subset: str
    language: str
    language_name: str
    split: str
    domain: str
    collection: str
    session: str
    source: str
    licence: str
    access: str
    permanent_id: str
    steward: str
    text_rules: tuple[str, ...] = DEFAULT_RULES


@dataclass(frozen=True, slots=True)
class Clip:
    context: Context
    span: Span
    flac: bytes
    digest: str
    text: str
    translation: str
    speaker: str
    speaker_linked: bool
    writing_system: str
    overlap: bool
    checked: bool
    from_draft: bool = False

    @property
    def id(self) -> str:
        return clip_id(self.context.recording, self.span, self.speaker, self.digest)

    @property
    def text_normalised(self) -> str:
        return normalise(self.text, self.context.text_rules)


def clip_id(recording: str, span: Span, speaker: str, content: str) -> str:
    """Two people can speak over just the same span, so the ending tells such clips apart."""
    return f"{recording}_{span.start:09d}_{span.end:09d}_{digest(speaker, content)[:6]}"
