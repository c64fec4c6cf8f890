"""Who speaks on each tier that yields segments."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from corpus.catalogue.recordings import Shelves
from corpus.catalogue.survey import Holding
from corpus.models import Archive, Speaker, Tier
from corpus.pipeline.identity import Claim, settle_keys
from corpus.pipeline.metadata.statement import Participant
from corpus.pipeline.privacy import is_full_name
from corpus.pipeline.text import fold


@dataclass
class _Voice:
    name: str
    seed: str
    is_credited: bool = True
    tiers: list[Tier] = field(default_factory=list)


def name_speakers(
    archive: Archive, holdings: Sequence[Holding], used: Mapping[str, list[Tier]], shelves: Shelves
) -> list[Speaker]:
    """Give each of a recording's `used` tiers its speaker and channel. Returns the speakers."""
    voices: dict[str, _Voice] = {}
    for holding in holdings:
        session = shelves.sessions[holding.collection, holding.session]
        by_label = defaultdict(list)
        for tier in used[holding.key]:
            # Files that name no speaker may well be one for each.
            by_label[tier.label, "" if tier.label else tier.annotation_file.key].append(tier)

        voice_count = len({label for label, _ in by_label})
        for (label, file_key), tiers in by_label.items():
            person = _participant(label, voice_count, holding.description.participants)
            name = person.name if person else label
            # A label such as S1 says nothing beyond its own session.
            scope = holding.collection if person or is_full_name(label) else session.key + file_key

            # The file's digest is never published, so a pseudonym cannot be tested against names.
            seed = f"speaker {holding.renditions[0].digest} {label}"
            voice = voices.setdefault(f"{scope}\n{fold(name)}", _Voice(name, seed))
            voice.is_credited &= bool(person and person.credited)
            voice.tiers += tiers
            for tier in tiers:
                tier.channel = person.channel if person else None

    known = dict(archive.speakers.values_list("identity", "key"))
    claims = [
        Claim([[known[identity]] if identity in known else []], voice.seed)
        for identity, voice in voices.items()
    ]

    speakers = []
    for (identity, voice), key in zip(voices.items(), settle_keys(claims), strict=True):
        public_name = voice.name if voice.is_credited else Speaker.pseudonym(key)
        speakers.append(
            Speaker(
                archive=archive,
                key=key,
                identity=identity,
                name=voice.name,
                public_name=public_name,
            )
        )
        for tier in voice.tiers:
            tier.speaker = speakers[-1]
    return speakers


def drop_missing_channels(
    holdings: Sequence[Holding], used: Mapping[str, list[Tier]]
) -> list[tuple[str, str]]:
    """A slip in the metadata is no fault of the recording. Returns a notice for each."""
    notices = []
    for holding in holdings:
        for tier in used[holding.key]:
            if tier.channel is not None and tier.channel >= holding.info.channels:
                cause = f"Its metadata names channel {tier.channel + 1}, which it does not have."
                notices.append((holding.paths[0], f"{cause} Its channels were mixed instead."))
                tier.channel = None
    return notices


def _participant(label: str, labels: int, people: Sequence[Participant]) -> Participant | None:
    named = [
        person
        for person in people
        if label and fold(label) in map(fold, (person.name, person.code, *person.aliases))
    ]
    if named:
        return named[0] if len(named) == 1 else None

    # The only voice in a recording with only one speaker, unless it has another name.
    speakers = [person for person in people if person.is_speaker]
    return speakers[0] if len(speakers) == labels == 1 and not is_full_name(label) else None
