"""The rows for collections, sessions, recordings and languages."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from corpus.catalogue.names import People
from corpus.catalogue.rulings import OF_ITS_OWN, Kind, Rulings
from corpus.catalogue.survey import Annotated, Holding
from corpus.models import Archive, Collection, Language, Recording, Session
from corpus.pipeline import languages
from corpus.pipeline.digests import digest
from corpus.pipeline.identity import Claim, settle_keys
from corpus.pipeline.privacy import Names
from corpus.pipeline.reasons import Reason
from corpus.pipeline.splits import CLASH, merged
from corpus.pipeline.text import nfc


@dataclass
class Shelves:
    """Unsaved rows, by name, key or code."""

    private_names: list[str]  # full ones, from all of the archive
    collections: dict[str, Collection] = field(default_factory=dict)
    names: dict[str, Names] = field(default_factory=dict)
    sessions: dict[tuple[str, str], Session] = field(default_factory=dict)
    languages: dict[str, Language] = field(default_factory=dict)
    recordings: dict[str, Recording] = field(default_factory=dict)


def shelve(
    archive: Archive,
    holdings: Sequence[Holding],
    annotated: Sequence[Annotated],
    people: People,
    rulings: Rulings,
) -> Shelves:
    shelves = Shelves(people.private_everywhere())
    members = defaultdict(list)
    for holding in holdings:
        members[holding.collection].append(holding)

    for name in sorted(members.keys() | {one.collection for one in annotated}):
        private = people.private_in(name)
        shelves.names[name] = Names(private, shelves.private_names)
        opaque = f"collection-{digest(min((one.key for one in members[name]), default=''))[:8]}"
        shelves.collections[name] = Collection(
            archive=archive,
            name=name,
            public_name=opaque if shelves.names[name].in_path(name) else nfc(name),
            private_names=private,
        )

    _add_sessions(archive, holdings, shelves)
    collection_ids = dict(archive.collections.values_list("name", "pk"))
    for holding in holdings:
        settled = rulings.by_name(Kind.LANGUAGE, collection_ids.get(holding.collection))
        shelves.recordings[holding.key] = _recording(archive, holding, settled, shelves)
    return shelves


def _add_sessions(archive: Archive, holdings: Sequence[Holding], shelves: Shelves) -> None:
    members = defaultdict(list)
    for holding in holdings:
        members[holding.collection, holding.session].append(holding.key)

    known = archive.sessions.values_list("collection__name", "name", "key")
    by_name = {(collection, name): key for collection, name, key in known}
    by_recording = dict(archive.recordings.values_list("key", "session__key"))
    claims = [
        Claim(
            earlier=[
                [by_recording[key] for key in keys if key in by_recording],
                [by_name[place]] if place in by_name else [],
            ],
            seed=f"session {keys[0]}",
        )
        for place, keys in members.items()
    ]

    shared_names = Counter(nfc(name) for _, name in members)
    for place, key in zip(members, settle_keys(claims, by_name.values()), strict=True):
        collection, name = shelves.collections[place[0]], nfc(place[1])
        if shelves.names[collection.name].in_path(name):
            public_name = f"session-{key}"
        else:
            public_name = f"{collection.public_name}/{name}" if shared_names[name] > 1 else name

        shelves.sessions[place] = Session(
            archive=archive, key=key, collection=collection, name=place[1], public_name=public_name
        )
    _carry_splits(archive, holdings, shelves)


def _carry_splits(archive: Archive, holdings: Sequence[Holding], shelves: Shelves) -> None:
    """An event has the split that its recordings have been in."""
    sessions = {
        holding.key: shelves.sessions[holding.collection, holding.session] for holding in holdings
    }
    first_of_event: dict[str, str] = {}
    for holding in holdings:
        session = sessions[holding.key]
        if holding.event:
            session.split_key = first_of_event.setdefault(holding.event, session.key)
        session.split_key = session.split_key or session.key

    by_session = dict(archive.sessions.values_list("key", "split"))
    known = archive.recordings.values_list("key", "side__split", "session__split")
    by_recording = {key: own or sessions_split for key, own, sessions_split in known}

    earlier: dict[str, set[str]] = defaultdict(set)
    for key, session in sessions.items():
        earlier[session.split_key] |= {by_recording.get(key, ""), by_session.get(session.key, "")}

    # A clash is worked out afresh, so that it ends when the sessions are parted again.
    for session in shelves.sessions.values():
        session.split = merged(earlier[session.split_key] - {CLASH})


def _recording(
    archive: Archive, holding: Holding, settled: dict[str, str], shelves: Shelves
) -> Recording:
    described, file = holding.description, holding.renditions[0]
    is_private = shelves.names[holding.collection].in_path(file.path)
    recording = Recording(
        archive=archive,
        key=holding.key,
        session=shelves.sessions[holding.collection, holding.session],
        file=file,
        public_source=holding.key + PurePosixPath(file.path).suffix if is_private else file.path,
        duration_ms=holding.info.duration_ms,
        language_name="; ".join(map(written, described.languages)),
        language_from_flag=described.language_from_default,
        genre=described.genre,
        domain=described.domain,
        access=described.access,
        access_text=described.access_text,
        restriction=holding.restriction,
        licence=described.licence,
        permanent_id=described.permanent_id,
        steward=described.steward,
        given_snr=described.snr,
        given_c50=described.c50,
        fields=described.field_values(),
        metadata_files=list(described.origins),
    )

    resolutions = {_resolve(claim, settled) for claim in described.languages}
    resolutions.discard(languages.Resolution(None))
    recording.language_count = len(resolutions)
    if len(resolutions) == 1:
        [only] = resolutions
        recording.language_candidates = [candidate.code for candidate in only.candidates]
        recording.language = _language_row(only.language, shelves) if only.language else None

    signed = [bool(one.language and one.language.is_sign) for one in resolutions]
    if described.is_consent:
        recording.exclusion = Reason.CONSENT
    elif described.is_sign or (signed and all(signed)):
        recording.exclusion = Reason.SIGN_LANGUAGE
    elif holding.is_oral_translation:
        recording.exclusion = Reason.ORAL_TRANSLATION
    return recording


def written(claim: languages.LanguageClaim) -> str:
    name = claim.name or claim.iso639_3 or claim.glottocode
    return f"{name} ({claim.variety})" if claim.variety else name


def _resolve(claim: languages.LanguageClaim, settled: dict[str, str]) -> languages.Resolution:
    resolution = languages.resolve(claim)
    if resolution.candidates and (code := settled.get(written(claim))):
        if code == OF_ITS_OWN:
            return languages.Resolution(languages.language_of_its_own(claim))
        return languages.Resolution(languages.by_code(code))
    return resolution


def _language_row(language: languages.Language, shelves: Shelves) -> Language:
    if language.code not in shelves.languages:
        shelves.languages[language.code] = Language(
            code=language.code,
            name=language.name,
            iso639_3=language.iso639_3,
            glottocode=language.glottocode,
            family=language.family,
            latitude=language.latitude,
            longitude=language.longitude,
            endangerment=language.endangerment,
        )
    return shelves.languages[language.code]
