"""Files that would cost far more memory or time than their size suggests."""

import pytest

from benchmarks.hostile import limits
from corpus.pipeline import xml_files
from corpus.pipeline.annotations import eaf_times
from corpus.pipeline.annotations.read import read_annotations
from corpus.pipeline.errors import BadFile


def read(folder, *pieces):
    (folder / "a.eaf").write_text("".join(pieces))
    return read_annotations(folder / "a.eaf")


@pytest.mark.parametrize("piece", ["<a/>x", '<a b="" c=""/>', "&lt;x"])
def test_xml_of_too_many_tiny_nodes_is_refused_before_it_is_parsed(tmp_path, monkeypatch, piece):
    monkeypatch.setattr(xml_files, "MAX_NODES", 1000)

    with pytest.raises(BadFile, match="limit of 1,000 tags"):
        read(tmp_path, "<never-closed>", piece * 500)


def test_xml_is_read_to_a_depth_of_256_and_no_further(tmp_path):
    def nested(depth):
        return "<ANNOTATION_DOCUMENT>", "<a>" * depth, "</a>" * depth, "</ANNOTATION_DOCUMENT>"

    assert read(tmp_path, *nested(255)).tiers == ()
    with pytest.raises(BadFile, match="depth"):
        read(tmp_path, *nested(257))


def test_unaligned_slots_are_not_copied_for_tier_after_tier(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_ANNOTATIONS", 200)
    monkeypatch.setattr(eaf_times, "_MOST_INHERITED", 10_000)

    with pytest.raises(BadFile, match="slots that are not aligned"):
        read(tmp_path, *limits.unaligned())


def test_a_tiers_name_may_be_as_long_as_postgresql_can_index(tmp_path):
    def named(length):
        return f'<ANNOTATION_DOCUMENT><TIER TIER_ID="{"t" * length}"/></ANNOTATION_DOCUMENT>'

    assert len(read(tmp_path, named(650)).tiers) == 1
    with pytest.raises(BadFile, match="limit of 650 characters"):
        read(tmp_path, named(651))
