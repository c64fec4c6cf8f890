"""Finding what a removal covers but does not name: copies, and recordings deposited since."""

import posixpath
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import msgspec

from corpus import home
from corpus.models import (
    Collection,
    Hold,
    Language,
    Recording,
    Removal,
    SourceFile,
    Tier,
)
from corpus.pipeline.audio.formats import AudioInfo
from corpus.pipeline.digests import digest
from corpus.pipeline.errors import BadFile
from corpus.pipeline.reasons import Reason
from corpus.pipeline.spans import Span, Timeline
from corpus.removal import ledger
from corpus.removal.extent import Extent
from corpus.removal.ledger import WHOLE, Gone, Rule, Tombstone
from corpus.removal.scopes import recordings_of
from corpus.rows import update
from corpus.uploads.cleaned import note_on

_SAME_LENGTH_MS = 1000
_CONTEXT_MS = 5000
_MARGIN_MS = 150  # for an encoder's delay, and an imprint's steps


@dataclass(frozen=True)
class _Original:
    gone: Gone
    removal: str  # the key of the one that was asked for
    last_recording: int  # any with a higher id is new since then


def take_imprints(extent: Extent) -> None:
    for recording in extent.recordings:
        if ledger.imprint_of(recording.file.digest) is None and (taken := _imprint(recording.file)):
            ledger.add_imprint(recording.file.digest, taken)


def uncovered(tombstones: Sequence[Tombstone]) -> dict[str, Extent]:
    """What has yet to go, by the key of the removal that covers it."""
    found: dict[str, list[tuple[str, list[Span]]]] = defaultdict(list)
    named = Extent.named_in(tombstones)

    def is_missing(key: str, spans: list[Span]) -> bool:
        """Margins do not make a stretch new, or two copies would widen each other for ever."""
        there = Timeline(named.spans.get(key, ()))
        return any(
            gap.length > 2 * _MARGIN_MS or not there.within(span)
            for span in spans
            for gap in there.gaps(span)
        )

    for tombstone in tombstones:
        for rule in tombstone.rules:
            keys = _under_rule(rule, tombstone)
            found[tombstone.key] += [(key, [WHOLE]) for key in keys if is_missing(key, [WHOLE])]

    for original, key, spans in _copies(tombstones):
        if is_missing(key, spans):
            found[original.removal].append((key, spans))
    return {key: Extent.of(pairs) for key, pairs in found.items() if pairs}


def _under_rule(rule: Rule, tombstone: Tombstone) -> Iterator[str]:
    """A collection is known by its name, or by the removed recordings that it still has."""
    keys = [gone.recording for gone in tombstone.gone if gone.collection == rule.collection][:500]
    known = Recording.objects.filter(key__in=keys)
    collections = Collection.objects.filter(pk__in=known.values("session__collection"))
    collections |= Collection.objects.filter(
        name=rule.collection, archive__in=known.values("archive")
    )

    for collection in collections:
        language = Language.objects.filter(code=rule.language).first()
        session = collection.sessions.filter(key=rule.session).first()
        if bool(language) == bool(rule.language) and bool(session) == bool(rule.session):
            hold = Hold(
                collection=collection, language=language, speaker=rule.speaker, session=session
            )
            yield from recordings_of(hold).values_list("key", flat=True)


def _copies(tombstones: Sequence[Tombstone]) -> Iterator[tuple[_Original, str, list[Span]]]:
    watermarks = dict(Removal.objects.values_list("key", "last_recording"))
    near: dict[object, list[_Original]] = defaultdict(list)
    for tombstone in tombstones:
        for gone in tombstone.gone:
            original = _Original(
                gone, tombstone.follows or tombstone.key, watermarks.get(tombstone.key, 0)
            )
            for mark in (
                gone.recording,
                gone.session,
                gone.folder,
                gone.duration_ms // _SAME_LENGTH_MS,
                *gone.origins,
            ):
                near[mark].append(original)

    present = Recording.objects.exclude(exclusion__in=[Reason.GONE, Reason.DAMAGED, Reason.REMOVED])
    columns = (
        "pk",
        "key",
        "session__key",
        "session__collection__name",
        "file__path",
        "file__digest",
        "duration_ms",
        "compared",
    )
    cleared = {}
    for row in present.values_list(*columns, named=True):
        second = row.duration_ms // _SAME_LENGTH_MS
        marks = (
            row.key,
            row.session__key,
            row.file__digest,
            posixpath.dirname(row.file__path),
            second - 1,
            second,
            second + 1,
        )
        likely = {
            id(one): one
            for mark in marks
            for one in near.get(mark, ())
            if _is_worth_hearing(row, one)
        }

        inputs = digest(
            row.file__digest,
            row.session__key,
            sorted((one.gone.heard, one.gone.spans) for one in likely.values()),
        )
        if likely and inputs != row.compared:
            recording = Recording.objects.select_related("file__archive", "session").get(pk=row.pk)
            heard = cache(partial(_imprint, recording.file))
            matches = [
                (one, spans)
                for one in likely.values()
                if (spans := _spans_in(recording, heard, one))
            ]
            yield from ((one, row.key, spans) for one, spans in matches)
            if not matches and (not heard.cache_info().currsize or heard()):
                cleared[row.pk] = [inputs]
    update(Recording, ["compared"], cleared)


def _is_worth_hearing(row: Any, original: _Original) -> bool:
    gone = original.gone
    if (
        row.file__digest in gone.origins
        or row.session__key == gone.session
        or row.key == gone.recording
    ):
        return True
    is_as_long = abs(row.duration_ms - gone.duration_ms) <= _SAME_LENGTH_MS
    if row.pk > original.last_recording:
        return is_as_long or posixpath.dirname(row.file__path) == gone.folder
    return is_as_long and row.session__collection__name == gone.collection


def _spans_in(
    recording: Recording, heard: Callable[[], bytes | None], original: _Original
) -> list[Span]:
    """Where the recording has the removed material. Where that cannot be told, it is all of it."""
    from corpus.pipeline.audio.imprint import offset_of

    gone, offset, own_digest = original.gone, None, recording.file.digest
    if not gone.origins.keys().isdisjoint([own_digest, *note_on(own_digest).sources]):
        return list(gone.spans)

    known = ledger.imprint_of(gone.heard)
    own = heard() if known else None
    if known and own:
        offset = offset_of(known, own)

    longer_ms = abs(recording.duration_ms - gone.duration_ms)
    is_new = recording.pk > original.last_recording
    tiers = Tier.objects.filter(annotation_file__recording=recording, digest__in=gone.tiers)
    is_akin = recording.session.key == gone.session or tiers.exists()
    is_itself = recording.key == gone.recording
    if offset is None and not (is_itself or (is_new and is_akin and longer_ms <= _SAME_LENGTH_MS)):
        return []

    if WHOLE in gone.spans or offset is None or not (known and own):
        return [WHOLE]

    found = []
    for span in gone.spans:
        offsets = [offset] if longer_ms <= _MARGIN_MS else _offsets_near(span, known, own)
        if not offsets and span.shifted(offset).overlap(Span(0, recording.duration_ms)):
            return [WHOLE]
        found += [
            Span(span.start + one - _MARGIN_MS, span.end + one + _MARGIN_MS) for one in offsets
        ]
    return found


def _offsets_near(span: Span, known: bytes, own: bytes) -> list[int]:
    """In a copy that was cut, what leads up to a stretch and what follows it may lie apart."""
    from corpus.pipeline.audio.imprint import excerpt, offset_of

    offsets = []
    for start, end in ((span.start - _CONTEXT_MS, span.end), (span.start, span.end + _CONTEXT_MS)):
        around = Span(max(0, start) // 1000 * 1000, end)
        if (offset := offset_of(excerpt(known, around), own)) is not None:
            offsets.append(offset - around.start)
    return offsets


def _imprint(file: SourceFile) -> bytes | None:
    """Of the file as it is, removed stretches and all. None if it cannot be read just now."""
    from corpus.pipeline.audio.imprint import imprint
    from corpus.pipeline.audio.source import open_audio

    with (
        suppress(BadFile, OSError),
        TemporaryDirectory(dir=home.subfolder("cache", "imprinting")) as folder,
    ):
        info = msgspec.convert(file.facts, AudioInfo)
        with open_audio(file.unchanged_path(), info, Path(folder, "audio")) as source:
            return imprint(source)
    return None
