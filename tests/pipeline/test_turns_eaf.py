from datetime import UTC, datetime

import pytest
from lxml import etree

from corpus.pipeline.annotations.new_eaf import NewTier, new_eaf
from corpus.pipeline.diarization.settings import ClipSettings
from corpus.pipeline.diarization.turns import Diarization, Turn
from corpus.pipeline.diarization.turns_eaf import turns_eaf
from corpus.pipeline.spans import Span
from tests.builders.eaf_rules import faults

TURNS = (Turn(Span(0, 5000), 0), Turn(Span(4000, 9000), 1), Turn(Span(20_000, 26_000), 0))


def written(media, turns=TURNS):
    now = datetime(2020, 1, 1, tzinfo=UTC)
    return turns_eaf(Diarization(turns, linked=True), media, False, ClipSettings(), now)


def test_each_speaker_has_a_tier_with_an_annotation_for_each_turn(tmp_path):
    data = written(tmp_path / "story.wav")

    tiers = etree.fromstring(data).iter("TIER")
    assert {tier.get("TIER_ID"): len(tier) for tier in tiers} == {"tx@S1": 2, "tx@S2": 1}
    assert faults(data) == {}


def test_a_recording_without_speech_still_has_a_tier(tmp_path):
    root = etree.fromstring(written(tmp_path / "story.wav", ()))
    assert root.xpath("TIER/@TIER_ID") == ["tx@S1"]


@pytest.mark.parametrize(
    ("name", "link"),
    [
        ("pûshe sû (2) #1.wav", "pûshe sû (2) #1.wav"),
        ("50% [cut].wav", "50%25 %5Bcut%5D.wav"),
    ],
)
def test_a_link_is_escaped_only_where_the_schema_demands_it(tmp_path, name, link):
    media = etree.fromstring(written(tmp_path / name)).find("HEADER/MEDIA_DESCRIPTOR")

    assert media.get("RELATIVE_MEDIA_URL") == f"./{link}"
    assert media.get("MEDIA_URL").startswith("file:///")
    assert media.get("MEDIA_URL").endswith(f"/{link}")


def test_a_character_that_xml_cannot_hold_becomes_a_space(tmp_path):
    tier = NewTier("tx@A\x0bB", "A\x0bB", "transcription", [(Span(0, 900), "wa\uffffya")])

    root = etree.fromstring(new_eaf([tier], tmp_path / "a.wav", False, datetime.now(UTC)))

    assert root.xpath("TIER/@PARTICIPANT | //ANNOTATION_VALUE/text()") == ["A B", "wa ya"]
