"""A clip, with everything that travels with it into a release."""

from dataclasses import dataclass

from corpus.pipeline.digests import digest
from corpus.pipeline.spans import Span


@dataclass(frozen=True, slots=True)
class Context:
    """What all the clips of one recording share. All but the two digests is published as is."""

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


@dataclass(frozen=True, slots=True)
class Clip:
    context: Context
    span: Span
    flac: bytes
    text: str
    translation: str
    speaker: str
    writing_system: str
    overlap: bool
    checked: bool

    @property
    def id(self) -> str:
        """Two people can speak over just the same span, so the ending tells such clips apart."""
        ending = digest(self.context.recording, self.speaker, self.text)[:6]
        return f"{self.context.recording}_{self.span.start:09d}_{self.span.end:09d}_{ending}"
