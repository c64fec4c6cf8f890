"""Finding copies of removed material in other recordings. A false one is lost for good."""

import posixpath
from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from typing import Any, NamedTuple

from corpus.models import Recording, Tier
from corpus.pipeline.digests import digest
from corpus.pipeline.reasons import LOST, Reason
from corpus.pipeline.spans import Span
from corpus.removal import ledger
from corpus.removal.imprints import Imprints
from corpus.removal.ledger import MARGIN_MS, WHOLE, Gone
from corpus.removal.pairings import Pairings
from corpus.rows import update
from corpus.uploads.cleaned import note_on

_SAME_LENGTH_MS = 1000
_CONTEXT_MS = 5000
_COLUMNS = (
    "pk",
    "key",
    "session__key",
    "session__collection__name",
    "file__path",
    "file__digest",
    "duration_ms",
    "compared",
    "exclusion",
)


class Original(NamedTuple):
    gone: Gone
    removal: str  # the key of the one that was asked for
    last_recording: int  # any with a higher id is probably new since then


class Suspect(NamedTuple):
    """A recording, by its _COLUMNS, with what it may be a copy of."""

    row: Any
    originals: list[Original]
    # Those of its tiers that were removed elsewhere, and their origins, unless they are retimed.
    transcripts: dict[str, int | None]
    inputs: str


def suspects(originals: Sequence[Original]) -> list[Suspect]:
    """Those that have not been cleared of the same originals before."""
    near: dict[object, list[Original]] = defaultdict(list)
    for one in originals:
        gone = one.gone
        for mark in (
            gone.recording,
            gone.session,
            gone.folder,
            gone.duration_ms // _SAME_LENGTH_MS,
            *gone.origins,
            *gone.tiers,
        ):
            near[mark].append(one)

    found, imprinted, transcripts = [], ledger.imprinted(), _transcripts_among(near)
    kept = Recording.objects.exclude(exclusion=Reason.REMOVED)
    for row in kept.values_list(*_COLUMNS, named=True):
        second, tiers = row.duration_ms // _SAME_LENGTH_MS, transcripts.get(row.pk, {})
        marks = (
            row.key,
            row.session__key,
            row.file__digest,
            posixpath.dirname(row.file__path),
            second - 1,
            second,
            second + 1,
            *tiers,
        )
        likely = {
            id(one): one
            for mark in marks
            for one in near.get(mark, ())
            if _is_worth_hearing(row, tiers, one)
        }
        if likely:
            judged = sorted(
                (one.gone.heard, one.gone.spans, one.gone.heard in imprinted)
                for one in likely.values()
            )
            sound = "its clips" if row.exclusion in LOST else row.file__digest
            inputs = digest(sound, row.session__key, tiers, judged)
            found += (
                [Suspect(row, list(likely.values()), tiers, inputs)]
                if inputs != row.compared
                else []
            )
    return found


def copies_among(suspected: Sequence[Suspect]) -> Iterator[tuple[Original, str, list[Span]]]:
    """Each original, with the key of a recording that has some of it, and where."""
    imprints, cleared = Imprints(), {}
    for suspect in suspected:
        row = suspect.row
        matches = [
            (one, spans)
            for one in suspect.originals
            if (spans := _spans_in(suspect, one.gone, imprints))
        ]
        yield from ((one, row.key, spans) for one, spans in matches)
        if not matches and _imprint_of(row, imprints):
            cleared[row.pk] = [suspect.inputs]
    update(Recording, ["compared"], cleared)


def _transcripts_among(digests: Container[object]) -> dict[int | None, dict[str, int | None]]:
    """By recording id, as a Suspect has them."""
    found: dict[int | None, dict[str, int | None]] = defaultdict(dict)
    pairings = Pairings()
    for tier, annotated_id, pk, origin_ms, is_retimed in Tier.objects.values_list(
        "digest",
        "annotation_file",
        "annotation_file__recording",
        "annotation_file__origin_ms",
        "annotation_file__is_retimed",
    ):
        if tier not in digests:
            continue
        if changed := pairings.changed.get(annotated_id):
            found[changed.recording_id][tier] = changed.origin_ms
        else:
            found[pk][tier] = None if is_retimed else origin_ms
    return found


def _imprint_of(row: Any, imprints: Imprints) -> bytes | None:
    return imprints.of_clips(row.key) if row.exclusion in LOST else imprints.of(row.file__digest)


def _is_worth_hearing(row: Any, tiers: dict[str, int | None], original: Original) -> bool:
    gone, longer_ms = original.gone, abs(row.duration_ms - original.gone.duration_ms)
    is_twin_like = longer_ms <= MARGIN_MS and (
        row.session__collection__name == gone.collection or row.key in gone.unheard
    )
    if row.exclusion in LOST:
        return bool(is_twin_like and row.key != gone.recording)

    if row.key == gone.recording:
        return bool(row.file__digest != gone.heard)
    if (
        row.file__digest in gone.origins
        or row.session__key == gone.session
        or tiers.keys() & gone.tiers
    ):
        return True
    if row.pk > original.last_recording:
        return bool(
            longer_ms <= _SAME_LENGTH_MS or posixpath.dirname(row.file__path) == gone.folder
        )
    return bool(is_twin_like)


def _spans_in(suspect: Suspect, gone: Gone, imprints: Imprints) -> list[Span]:
    """By its file, else by its transcript, else by its sound. A guess is the last resort."""
    from corpus.pipeline.audio.imprint import is_telling, may_start_alike, offset_of

    row, whole = suspect.row, Span(0, suspect.row.duration_ms)
    if row.exclusion in LOST:
        # Recorders that split their files give equal lengths, so only its stored clips can tell.
        known = imprints.of(gone.heard)
        offset = offset_of(known, own) if known and (own := _imprint_of(row, imprints)) else None
        return [] if offset is None else _shifted(gone, offset, whole)

    if _is_same_file(row.file__digest, gone):
        return list(gone.spans)
    for tier in suspect.transcripts.keys() & gone.tiers:
        # Times that had to be corrected do not say where a stretch lies in another recording.
        origin_ms = suspect.transcripts[tier]
        if WHOLE in gone.spans or not (origin_ms is None or tier in gone.retimings):
            return _shifted(gone, (origin_ms or 0) - gone.tiers[tier], whole)

    known, own = imprints.of(gone.heard), imprints.of(row.file__digest)
    longer_ms = abs(row.duration_ms - gone.duration_ms)
    is_beside = row.key == gone.recording or row.session__key == gone.session

    # Among thousands of recordings that are as long, only a re-encoding is looked for.
    if (
        known
        and own
        and not is_beside
        and longer_ms <= MARGIN_MS
        and not may_start_alike(known, own)
    ):
        return []

    if known and own and (offset := offset_of(known, own)) is not None:
        if WHOLE in gone.spans or longer_ms <= MARGIN_MS:
            return _shifted(gone, offset, whole)
        return _found_again(gone.spans, offset, known, own, whole)

    if known and own and is_telling(known):
        return []
    is_new = row.session__key == gone.session and row.key not in gone.siblings
    return [WHOLE] if row.key == gone.recording or (is_new and longer_ms <= _SAME_LENGTH_MS) else []


def _is_same_file(own_digest: str, gone: Gone) -> bool:
    """Or an upload of it in which Tiercel has silenced a stretch."""
    return not gone.origins.keys().isdisjoint([own_digest, *note_on(own_digest).sources])


def _shifted(gone: Gone, offset: int, whole: Span) -> list[Span]:
    """A longer recording that holds the removed one keeps the rest of itself."""
    spans = [Span(0, gone.duration_ms)] if WHOLE in gone.spans else gone.spans
    shifted = [_widened(span.shifted(offset)) for span in spans]
    if WHOLE in gone.spans and whole.length - shifted[0].overlap(whole) <= _SAME_LENGTH_MS:
        return [WHOLE]
    return [span for span in shifted if span.overlap(whole) > MARGIN_MS]


def _found_again(
    spans: Sequence[Span], offset: int, known: bytes, own: bytes, whole: Span
) -> list[Span]:
    """In a copy that was cut, what leads up to a stretch and what follows it may lie apart."""
    from corpus.pipeline.audio.imprint import excerpt, offset_of

    found = []
    for span in spans:
        places = []
        for start, end in (
            (span.start - _CONTEXT_MS, span.end),
            (span.start, span.end + _CONTEXT_MS),
        ):
            around = Span(max(0, start) // 1000 * 1000, end)
            if (local := offset_of(excerpt(known, around), own)) is not None:
                places.append(span.shifted(local - around.start))
        found += places or [span.shifted(offset)]
    return [_widened(span) for span in found if span.overlap(whole)]


def _widened(span: Span) -> Span:
    return Span(span.start - MARGIN_MS, span.end + MARGIN_MS)
