"""Ways of pointing at material that give a scope with no steward's help."""

import re
from typing import NamedTuple

from django.core import signing

from corpus.accounting import present
from corpus.models import Hold, Recording
from corpus.pipeline.spans import Span

_CLIP_ID = re.compile(r"([0-9a-f]{16})\\?_(\d{9})\\?_(\d{9})\\?_[0-9a-f]{6}", re.IGNORECASE)
_SALT = "catalogue entry"


class Scope(NamedTuple):
    """A hold's fields, and what to call them."""

    label: str
    collection: int
    session: int | None = None
    recording: int | None = None
    language: int | None = None
    speaker: str = ""

    def signed(self) -> str:
        """Coming back in a form, it proves that we offered it."""
        return signing.Signer(salt=_SALT).sign_object(self)

    def hold(self, start_ms: int | None = None, end_ms: int | None = None) -> Hold:
        """Unsaved. Times count only for a recording, and a missing one is its start or end."""
        hold = Hold(
            collection_id=self.collection,
            session_id=self.session,
            recording_id=self.recording,
            language_id=self.language,
            speaker=self.speaker,
        )
        if hold.recording and (start_ms or end_ms is not None):
            hold.start_ms = start_ms or 0
            hold.end_ms = hold.recording.duration_ms if end_ms is None else end_ms
        return hold


def unsigned(text: str) -> Scope | None:
    try:
        return Scope(*signing.Signer(salt=_SALT).unsign_object(text))
    except signing.BadSignature:
        return None


def of_recording(recording: Recording, label: str) -> Scope:
    return Scope(label, recording.session.collection_id, recording.session_id, recording.pk)


def clips_in(text: str) -> list[tuple[str, Span]]:
    """The recording's key and the span of each clip id, wherever in the text it stands."""
    found = _CLIP_ID.findall(text)
    return list(dict.fromkeys((key.lower(), Span(int(a), int(b))) for key, a, b in found))


def clip_hold(key: str, span: Span) -> Hold | None:
    """On the newest copy of the recording. The hold covers the others."""
    copies = Recording.objects.filter(key=key).select_related("session").order_by("-pk")
    recording = present(copies).first() or copies.first()
    if not (recording and span.start < min(span.end, recording.duration_ms)):
        return None
    return of_recording(recording, "").hold(*span)
