"""Languages, collections, sessions, recordings, speakers and tiers."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, TypeVar

import msgspec
import numpy as np
from django.db.models import Model
from numpy.typing import NDArray

from corpus import models
from corpus.pipeline.audio.formats import AudioInfo
from corpus.pipeline.digests import digest
from corpus.pipeline.metadata.domains import DOMAINS, OTHERS

LANGUAGES, WITHOUT_ISO, FAMILIES, TIERS = 675, 53, 78, 39_338
LABELLED_SEGMENTS, UNLABELLED_SEGMENTS = 3_640_000, 19_560_000

_SEGMENTS_A_RECORDING = 230
_OTHERS_SHARE = 0.4855

_SOUND = msgspec.to_builtins(AudioInfo(0, 48_000, 1, "pcm_s16le", True, False, None))

Row = TypeVar("Row", bound=Model)


@dataclass
class Planned:
    recording: models.Recording
    segments: int
    is_labelled: bool
    speakers: list[models.Speaker]
    tier: models.Tier | None = None


def plan_collections(
    archive: models.Archive, random: np.random.Generator, scale: float
) -> Iterator[list[Planned]]:
    """A fifth of the languages have a second collection. All is saved but the segments."""
    languages = models.Language.objects.bulk_create(_languages(random))
    deposited = random.permutation([*range(LANGUAGES), *range(0, LANGUAGES, 5)])
    weights = random.lognormal(0, 1.3, len(deposited))
    labelled = _shares(
        LABELLED_SEGMENTS * scale, weights * random.lognormal(0, 0.8, len(deposited))
    )
    unlabelled = _shares(UNLABELLED_SEGMENTS * scale, weights)

    for number, index in enumerate(deposited):
        name = f"deposit-{number:04}"
        collection = models.Collection.objects.create(archive=archive, name=name, public_name=name)
        sizes = [(size, True) for size in _recording_sizes(labelled[number], random)]
        sizes += [(size, False) for size in _recording_sizes(unlabelled[number], random)]
        shuffled = [sizes[at] for at in random.permutation(len(sizes))]
        yield _collection(collection, languages[index], shuffled, random)


def _languages(random: np.random.Generator) -> Iterator[models.Language]:
    centres = random.uniform((-35, -150), (60, 160), (FAMILIES, 2))
    for number in range(LANGUAGES):
        family = number if number < FAMILIES else int(FAMILIES ** random.random()) - 1
        code = "".join(chr(97 + number // 26**place % 26) for place in range(3))
        has_code, has_place = (
            number % (LANGUAGES // WITHOUT_ISO)
            or number >= WITHOUT_ISO * (LANGUAGES // WITHOUT_ISO),
            number % 30,
        )
        latitude, longitude = centres[family] + random.normal(0, 4, 2)
        yield models.Language(
            code=code if has_code else f"x-{code}",
            name=f"Language {number}",
            iso639_3=code if has_code else "",
            family=f"Family {family}",
            latitude=latitude if has_place else None,
            longitude=longitude if has_place else None,
        )


def _shares(total: float, weights: NDArray[np.float64]) -> list[int]:
    edges = np.round(np.cumsum(weights) * total / weights.sum()).astype(int)
    return list(np.diff(edges, prepend=0).tolist())


def _recording_sizes(segments: int, random: np.random.Generator) -> list[int]:
    count = max(1, round(segments / _SEGMENTS_A_RECORDING))
    return [size for size in _shares(segments, random.lognormal(0, 0.9, count)) if size]


def _collection(
    collection: models.Collection,
    language: models.Language,
    sizes: list[tuple[int, bool]],
    random: np.random.Generator,
) -> list[Planned]:
    archive = collection.archive
    usual = [one for one in random.choice(DOMAINS, 4, replace=False) if one != OTHERS]
    people = [_speaker(collection, f"Person {number}") for number in range(2 + len(sizes) // 12)]

    planned: list[Planned] = []
    for number, (size, is_labelled) in enumerate(sizes):
        name = f"{collection.name}-{number:05}"
        key = digest(name)[:16]
        split = (
            random.choice(["train", "dev", "test"], p=[0.85, 0.05, 0.1]) if is_labelled else "train"
        )
        session = models.Session(
            archive=archive,
            collection=collection,
            key=key,
            name=name,
            public_name=name,
            split=split,
        )
        recording = models.Recording(
            archive=archive,
            key=key,
            session=session,
            file=_file(archive, f"{collection.name}/{name}.wav", "media"),
            duration_ms=0,
            language=language,
            language_name=language.name,
            language_count=1,
            language_from_flag=False,
            domain=OTHERS if random.random() < _OTHERS_SHARE else random.choice(usual),
            access="open" if random.random() < 0.99 else "closed",
            licence="CC BY-NC-SA 4.0",
            rest_reason="between" if is_labelled else "unannotated",
            quality=""
            if is_labelled
            else random.choice(["accept", "review", "reject"], p=[0.98, 0.01, 0.01]),
            clipped="" if is_labelled else key,
            segmented=key,
        )
        recording.set_names()
        voices = [_speaker(collection, f"Voice {voice} of {name}") for voice in range(2)]
        planned.append(
            Planned(
                recording,
                size,
                is_labelled,
                [people[number % len(people)]] if is_labelled else voices,
            )
        )

    _save([one.recording.session for one in planned])
    _save([one.recording.file for one in planned])
    _save([one.recording for one in planned])
    _save([*people, *(voice for one in planned if not one.is_labelled for voice in one.speakers)])
    _add_tiers(collection, [one for one in planned if one.is_labelled], random)
    return planned


def _add_tiers(
    collection: models.Collection, labelled: list[Planned], random: np.random.Generator
) -> None:
    files, tiers = [], []
    for one in labelled:
        source = _file(
            collection.archive, one.recording.file.path.replace(".wav", ".eaf"), "annotation"
        )
        place: dict[str, Any] = {
            "recording": one.recording,
            "collection": collection,
            "state": "paired",
        }
        files.append(
            models.AnnotationFile(
                file=source,
                digest=source.digest,
                key=one.recording.key,
                origin_ms=0,
                end_ms=0,
                **place,
            )
        )

        others = random.poisson(TIERS * _SEGMENTS_A_RECORDING / LABELLED_SEGMENTS - 1)
        outcomes = ["accept", *random.choice(["reject", "review"], others, p=[0.83, 0.17])]
        own = [_tier(files[-1], position, outcome) for position, outcome in enumerate(outcomes)]
        one.tier, own[0].speaker = own[0], one.speakers[0]
        tiers += own

    _save([file.file for file in files])
    _save(files)
    _save(tiers)


def _tier(file: models.AnnotationFile, position: int, outcome: str) -> models.Tier:
    return models.Tier(
        annotation_file=file,
        name=f"tier{position}",
        position=position,
        digest=digest(file.key, position),
        layout=digest(file.collection.name, position)[:16],
        outcome=outcome,
        annotations=100,
        speech_ms=300_000,
        traits=[],
        score=60,
        reasons=[],
        is_decided=False,
    )


def _speaker(collection: models.Collection, name: str) -> models.Speaker:
    key = digest(collection.name, name)[:16]
    return models.Speaker(
        archive=collection.archive, key=key, name=name, public_name=models.Speaker.pseudonym(key)
    )


def _file(archive: models.Archive, path: str, kind: str) -> models.SourceFile:
    return models.SourceFile(
        archive=archive, path=path, kind=kind, size=0, mtime_ns=0, digest=digest(path), facts=_SOUND
    )


def _save(rows: list[Row]) -> None:
    if rows:
        type(rows[0])._default_manager.bulk_create(rows)
