"""The committed sample shows what its README says that it shows."""

import pytest

from corpus.pipeline.annotations.read import read_annotations
from corpus.pipeline.annotations.utterances import utterances
from corpus.pipeline.audio.formats import SUFFIXES
from corpus.pipeline.audio.probe import probe
from corpus.pipeline.audio.settings import AudioSettings
from corpus.pipeline.audio.source import open_audio
from corpus.pipeline.audio.voice import has_speech
from corpus.pipeline.errors import BadFile
from corpus.pipeline.outline import outline
from corpus.pipeline.pairing.groups import grouped
from corpus.pipeline.pairing.match import match_files
from corpus.pipeline.pairing.model import Media, Transcript
from corpus.pipeline.pairing.settings import PairingSettings
from corpus.pipeline.tiers.choice import judge_collection
from corpus.pipeline.tiers.settings import TierSettings
from samples.make_sample import SAMPLE

FILES = sorted(path.relative_to(SAMPLE).as_posix() for path in SAMPLE.rglob("*.*"))


def read_all(read, suffixes, broken):
    with pytest.raises(BadFile):
        read(SAMPLE / broken)

    paths = [path for path in FILES if path.endswith(tuple(suffixes)) and path != broken]
    return {path: read(SAMPLE / path) for path in paths}


@pytest.fixture(scope="module")
def recordings():
    return read_all(probe, SUFFIXES, broken="oromo/om03.flac")


@pytest.fixture(scope="module")
def documents():
    return read_all(read_annotations, (".eaf", ".TextGrid"), broken="oromo/om04.eaf")


@pytest.fixture(scope="module")
def pairings(recordings, documents):
    media = [
        Media(path, path, info.duration_ms, info.sample_rate, info.is_lossless, info.is_video)
        for path, info in recordings.items()
    ]
    transcripts = [Transcript(path, d.links, outline(d).end_ms) for path, d in documents.items()]
    return match_files(media, transcripts, "sample", PairingSettings()).pairings


@pytest.fixture(scope="module")
def verdicts(documents):
    result = {}
    for paths in grouped((path.partition("/")[0], path) for path in documents).values():
        tiers = {path: outline(documents[path]).tiers for path in paths}
        result |= judge_collection(tiers, TierSettings())
    return [(path, verdict) for path, own in result.items() for verdict in own]


def test_the_sample_is_small():
    sizes = [(SAMPLE / path).stat().st_size for path in FILES]
    assert sum(sizes) < 4_000_000
    assert max(sizes) < 500_000


def test_only_the_planted_files_fail_to_pair(pairings):
    assert {path: own.state for path, own in pairings.items() if own.state != "paired"} == {
        "basque/elan/eu01.eaf": "tie",
        "gaelic/gd02.eaf": "overrun",
        "gaelic/gd04.eaf": "no_audio",
    }


def test_four_tiers_wait_for_a_person(verdicts):
    assert {(path, own.name) for path, own in verdicts if own.decision == "review"} == {
        ("basque/eu02.eaf", "Tier 1"),
        ("basque/eu03.eaf", "Tier 1"),
        ("saami/smj02.eaf", "default"),
        ("uyghur/ug03.eaf", "English"),
    }


def test_speech_is_heard_in_every_line_but_one(recordings, documents, pairings, verdicts, tmp_path):
    silent = []
    for number, (path, verdict) in enumerate(verdicts):
        if verdict.decision == "reject" or pairings[path].state != "paired":
            continue

        best = pairings[path].candidates[0]
        spans = [u.span.shifted(best.origin_ms) for u in utterances(documents[path], verdict.name)]
        with open_audio(SAMPLE / best.path, recordings[best.path], tmp_path / f"{number}") as audio:
            heard = has_speech(audio, spans, [None] * len(spans), AudioSettings())
        silent += [(path, span) for span, yes in zip(spans, heard, strict=True) if not yes]

    assert silent == [("oromo/om01.eaf", (300, 2800))]
