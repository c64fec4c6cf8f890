"""From what an admin names to the holds that cover it. A name that fits several is refused."""

import re
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import TypeVar

from corpus.models import Collection, Hold, Language, Recording, Session, Speaker
from corpus.pipeline.errors import Refusal
from corpus.pipeline.privacy import is_full_name
from corpus.pipeline.text import fold, nfc
from corpus.pipeline.times import parse_stretch
from corpus.removal import holds
from corpus.removal.pairings import Pairings
from corpus.removal.scopes import recordings_of

Row = TypeVar("Row")


@dataclass(frozen=True)
class Named:
    recording: str | None = None
    start: str | None = None
    end: str | None = None
    session: str | None = None
    speaker: str | None = None
    language: str | None = None
    collection: str | None = None
    archive: Path | None = None

    def holds(self) -> list[Hold]:
        """Unsaved."""
        given = [
            one
            for one in (self.recording, self.session, self.speaker, self.language)
            if one is not None
        ]
        if len(given) > 1 or not (given or self.collection) or "" in (*given, self.collection):
            raise Refusal(
                "Name one of --recording, --session, --speaker, --language and --collection."
            )
        if (self.start, self.end) != (None, None) and not self.recording:
            raise Refusal("--start and --end go with --recording.")

        collections = self._collections()
        if self.recording:
            found = [self._of_recording(self.recording, collections)]
        elif self.session:
            found = [_of_session(self.session, collections)]
        elif self.speaker:
            found = _of_speaker(self.speaker, collections)
        elif self.language:
            language = _language(self.language)
            found = [Hold(collection=one, language=language) for one in collections]
        else:
            found = [
                Hold(
                    collection=_only(
                        "collection",
                        self.collection or "",
                        {one: one.archive.path for one in collections},
                    )
                )
            ]

        if not (found := [hold for hold in found if recordings_of(hold).exists()]):
            raise Refusal(f"No recording fits “{(*given, self.collection)[0]}”.")
        return found

    def _collections(self) -> list[Collection]:
        found = Collection.objects.select_related("archive").order_by("pk")
        if self.archive:
            found = found.filter(archive__path=str(self.archive.resolve()))
        return [
            one
            for one in found
            if not self.collection or _is_named(self.collection, one.name, one.public_name)
        ]

    def _of_recording(self, path: str, collections: list[Collection]) -> Hold:
        recordings = Recording.objects.filter(session__collection__in=collections)
        wanted = nfc(path.strip()).replace("\\", "/").removeprefix("./")
        typed = {wanted, nfc(Path(wanted).resolve().as_posix())}

        names = [
            (pk, name, root)
            for column in ("public_source", "renditions__file__path")
            for pk, name, root in recordings.values_list("pk", column, "archive__path")
            if name
        ]
        pairings, own = Pairings(), {pk for pk, *_ in names}
        annotated = pairings.may_belong_to(recordings).values_list(
            "pk", "recording", "file__path", "file__archive__path"
        )
        names += [
            (pk, name, root)
            for annotated_id, built, name, root in annotated
            if (pk := pairings.recording_of(annotated_id, built)) in own
        ]

        ids = {
            pk for pk, name, root in names if typed & {nfc(name), nfc(Path(root, name).as_posix())}
        }
        ids = ids or {pk for pk, name, _ in names if _is_named(wanted, name)}

        by_key = {one.key: one for one in recordings.filter(pk__in=ids).order_by("pk")}
        found = _only(
            "recording",
            path,
            {one: str(Path(one.archive.path, one.file.path)) for one in by_key.values()},
        )
        hold = Hold(collection=found.session.collection, recording=found)
        if self.start or self.end:
            if (
                PurePosixPath(wanted).suffix.lower()
                != PurePosixPath(found.file.path).suffix.lower()
            ):
                raise Refusal(
                    f"Its files may start at different times. Give those of {found.file.path}."
                )
            start, end = parse_stretch(*map(_with_unit, (self.start, self.end)))
            hold.start_ms, hold.end_ms = start or 0, found.duration_ms if end is None else end
        holds.check(hold)
        return hold


def _of_session(name: str, collections: list[Collection]) -> Hold:
    sessions = Session.objects.filter(collection__in=collections)
    ids = [
        pk
        for pk, *names in sessions.values_list("pk", "name", "public_name")
        if _is_named(name, *names)
    ]
    by_key = {one.key: one for one in sessions.filter(pk__in=ids).order_by("pk")}
    found = _only(
        "session",
        name,
        {one: f"{one.collection.name} in {one.archive.path}" for one in by_key.values()},
    )
    return Hold(collection=found.collection, session=found)


def _of_speaker(name: str, collections: list[Collection]) -> list[Hold]:
    """A pseudonym stands for the sessions that it is heard in, and for the name behind it."""
    released = Speaker.objects.filter(public_name=name).exclude(name=name)
    if not released.exists():
        named = [Hold(collection=one, speaker=name) for one in collections]
        named = [hold for hold in named if recordings_of(hold).exists()]
        if is_full_name(name) or not named:
            return named

        # One given name or code is seldom the same person in two collections.
        places = {hold.collection: hold.collection.name for hold in named}
        return [Hold(collection=_only("speaker", name, places), speaker=name)]

    heard = Session.objects.filter(
        collection__in=collections, recordings__segments__speaker__in=released
    ).distinct()
    found = [Hold(collection=one.collection, session=one) for one in heard]
    for speaker in released:
        scope = speaker.identity.rpartition("\n")[0]
        found += [
            Hold(collection=one, speaker=speaker.name)
            for one in collections
            if (one.archive_id, one.name) == (speaker.archive_id, scope)
        ]
    return found


def _language(name: str) -> Language:
    deposited = Language.objects.values_list(
        "pk", "code", "glottocode", "name", "recordings__language_name"
    ).distinct()
    ids = {pk for pk, *names in deposited if _is_named(name, *filter(None, names))}
    return _only("language", name, {one: one.code for one in Language.objects.filter(pk__in=ids)})


def _with_unit(time: str | None) -> str:
    """A bare number is seconds, as in a release."""
    return re.sub(r"^[\d.]+$", r"\g<0> s", time or "")


def _only(kind: str, name: str, found: dict[Row, str]) -> Row:
    if not found:
        raise Refusal(f"No {kind} is named “{name}”. Nothing was removed.")
    if len(found) > 1:
        raise Refusal(
            f"“{name}” fits {len(found)} {kind}s: {'; '.join(list(found.values())[:10])}. "
            "Name it more fully, or add --collection or --archive. Nothing was removed."
        )
    return next(iter(found))


def _is_named(typed: str, *names: str) -> bool:
    return fold(typed.strip()) in map(fold, names)
