"""A build's manifest, from its shards and the recordings in them."""

from collections import defaultdict
from collections.abc import Sequence

from corpus.models import Block, Build, Recording, Shard, Tier
from corpus.pipeline.release.folder import shard_path
from corpus.pipeline.release.manifest import LanguageEntry, Manifest, ShardEntry, TableEntry, Terms
from corpus.shards import WITH_CONTEXT


def manifest_of(build: Build, shards: Sequence[Shard], tables: Sequence[TableEntry]) -> Manifest:
    keys = {key for shard in shards for key in shard.recording_keys}
    related = build.archive.recordings.select_related(*WITH_CONTEXT).defer("fields", "file__facts")
    ready = related.filter(pk__in=Block.objects.values("recording"))
    recordings = [recording for recording in ready if recording.key in keys]

    # Rules may name people, and say nothing of the clips.
    method = {name: build.method[name] for name in build.method.keys() - {"tiers", "collections"}}
    return Manifest(
        settings=dict(sorted(method.items())),
        languages=_languages(recordings),
        tables=tuple(tables),
        collections=_terms(build, recordings),
        shards=tuple(
            ShardEntry(
                path=shard_path(shard.subset, shard.language, shard.split, shard.sha256),
                sha256=shard.sha256,
                bytes=shard.size,
                subset=shard.subset,
                language=shard.language,
                split=shard.split,
                clips=shard.clips,
                milliseconds=shard.ms,
            )
            for shard in shards
        ),
    )


def _languages(recordings: Sequence[Recording]) -> tuple[LanguageEntry, ...]:
    deposited = defaultdict(set)
    for recording in recordings:
        if recording.language:
            deposited[recording.language].add(recording.language_name)

    return tuple(
        LanguageEntry(
            code=language.code,
            name=language.name,
            deposited_as=tuple(sorted(deposited[language])),
            iso639_3=language.iso639_3,
            glottocode=language.glottocode,
            family=language.family,
        )
        for language in sorted(deposited, key=lambda language: language.code)
    )


def _terms(build: Build, recordings: Sequence[Recording]) -> tuple[Terms, ...]:
    used = Tier.objects.filter(speaker__archive=build.archive)
    written_in = defaultdict(set)
    for recording_id, system in used.values_list("annotation_file__recording", "writing_system"):
        written_in[recording_id].add(system)

    systems: dict[tuple[str, str, str, str], set[str]] = defaultdict(set)
    permanent_ids: dict[tuple[str, str, str, str], set[str]] = defaultdict(set)
    for recording in recordings:
        collection = recording.session.collection.public_name
        terms = (collection, recording.licence, recording.access, recording.steward)
        systems[terms] |= written_in[recording.pk] - {""}
        permanent_ids[terms] |= {recording.permanent_id} - {""}

    return tuple(
        Terms(*terms, tuple(sorted(permanent_ids[terms])), tuple(sorted(systems[terms])))
        for terms in sorted(systems)
    )
