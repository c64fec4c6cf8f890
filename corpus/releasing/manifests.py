"""A build's manifest, from its shards and the recordings in them."""

from collections import defaultdict
from collections.abc import Sequence

from django.conf import settings

from corpus.models import Block, Build, Recording, Shard, Tier
from corpus.models.statistics import SharedText
from corpus.pipeline.release.manifest import (
    LanguageEntry,
    Manifest,
    ShardEntry,
    TableEntry,
    Terms,
    TextOverlap,
)
from corpus.pipeline.release.paths import shard_path
from corpus.releasing.orders import resolved
from corpus.releasing.shards import WITH_CONTEXT, context_of
from corpus.releasing.sieve import Sieve
from corpus.releasing.speakers import speaker_overlap
from corpus.rights.terms import terms_by_collection


def manifest_of(build: Build, shards: Sequence[Shard], tables: Sequence[TableEntry]) -> Manifest:
    keys = {key for shard in shards for key in shard.recording_keys}
    related = build.archive.recordings.select_related(*WITH_CONTEXT).defer("fields", "file__facts")
    ready = related.filter(pk__in=Block.objects.values("recording"))
    recordings = [recording for recording in ready if recording.key in keys]

    # Rules may name people, and say nothing of the clips.
    method = {name: build.method[name] for name in build.method.keys() - {"tiers", "collections"}}
    sieve = Sieve.of(build)
    return Manifest(
        not_for_distribution=sieve.recipe.private,
        licence=sieve.recipe.licence,
        site=settings.PUBLIC_URL.rstrip("/"),
        recipe=resolved(build.archive, sieve.recipe).published(),
        settings=dict(sorted(method.items())),
        languages=_languages(recordings),
        tables=tuple(tables),
        collections=_terms(build, recordings),
        speaker_overlap=speaker_overlap(build.archive, sieve, shards),
        text_overlap=_text_overlap(build, sieve.recipe.name),
        shards=tuple(map(shard_entry, shards)),
    )


def shard_entry(shard: Shard) -> ShardEntry:
    return ShardEntry(
        path=shard_path(shard.subset, shard.language, shard.split, shard.sha256),
        sha256=shard.sha256,
        bytes=shard.size,
        subset=shard.subset,
        language=shard.language,
        split=shard.split,
        clips=shard.clips,
        milliseconds=shard.ms,
    )


def _text_overlap(build: Build, name: str) -> tuple[TextOverlap, ...]:
    counted = SharedText.objects.filter(archive=build.archive, name=name)
    rows = sorted(counted.values_list(*TextOverlap.__struct_fields__))
    return tuple(TextOverlap(*row) for row in rows)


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

    given = terms_by_collection(build.archive.pk)
    of_collection = {}
    systems: dict[tuple[str, str, str, str], set[str]] = defaultdict(set)
    permanent_ids: dict[tuple[str, str, str, str], set[str]] = defaultdict(set)
    for recording in recordings:
        context = context_of(recording, "", given)
        terms = (context.collection, context.licence, context.access, context.steward)
        systems[terms] |= written_in[recording.pk] - {""}
        of_collection[terms] = shared = given[recording.session.collection_id]
        permanent_ids[terms] |= {context.permanent_id, shared.permanent_id} - {""}

    return tuple(
        Terms(
            *terms,
            permanent_ids=tuple(sorted(permanent_ids[terms])),
            writing_systems=tuple(sorted(systems[terms])),
            permitted=shared.permitted,
            permitted_on=shared.permitted_on,
            notices=shared.notices,
            citation=shared.citation,
            text_rules=shared.text_rules,
        )
        for terms, shared in sorted(of_collection.items())
    )
