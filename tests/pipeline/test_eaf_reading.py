from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.pipeline.annotations import model
from corpus.pipeline.annotations.model import MediaLink
from corpus.pipeline.annotations.read import is_backup, read_annotations
from corpus.pipeline.errors import BadFile
from tests.builders.eaf import EafTier, write_eaf


def rows(document, name):
    [tier] = [tier for tier in document.tiers if tier.name == name]
    return [(*span, text) for span, text in tier.annotations]


def aligned(name, first, last, text):
    return (
        f'<ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID="{name}" TIME_SLOT_REF1="{first}" '
        f'TIME_SLOT_REF2="{last}"><ANNOTATION_VALUE>{text}</ANNOTATION_VALUE>'
        "</ALIGNABLE_ANNOTATION></ANNOTATION>"
    )


def referring(name, target, text, previous=""):
    after = f' PREVIOUS_ANNOTATION="{previous}"' if previous else ""
    return (
        f'<ANNOTATION><REF_ANNOTATION ANNOTATION_ID="{name}" ANNOTATION_REF="{target}"{after}>'
        f"<ANNOTATION_VALUE>{text}</ANNOTATION_VALUE></REF_ANNOTATION></ANNOTATION>"
    )


def tier(name, *annotations, parent=""):
    return f'<TIER TIER_ID="{name}" PARENT_REF="{parent}">{"".join(annotations)}</TIER>'


def read_raw(folder, slots, *tiers):
    order = "".join(
        f'<TIME_SLOT TIME_SLOT_ID="{name}"' + ("/>" if time is None else f' TIME_VALUE="{time}"/>')
        for name, time in slots.items()
    )
    path = folder / "raw.eaf"
    path.write_text(
        f"<ANNOTATION_DOCUMENT><TIME_ORDER>{order}</TIME_ORDER>{''.join(tiers)}"
        "</ANNOTATION_DOCUMENT>",
        encoding="utf-8",
    )
    return read_annotations(path)


SLOTS = {"a": 0, "b": 1000, "c": 2000, "d": 3000}


def test_text_is_nfc_and_stripped_and_empty_annotations_are_left_out(tmp_path):
    tiers = [EafTier("tx", [(900, 1500, " nga\u0301  ko\n"), (0, 800, "wa"), (2000, 2500, " ")])]
    document = read_annotations(write_eaf(tmp_path / "a.eaf", tiers))
    assert rows(document, "tx") == [(0, 800, "wa"), (900, 1500, "ngá  ko")]


def test_each_link_keeps_its_own_origin_and_times_stay_in_file_time(tmp_path):
    media = [
        {"MEDIA_URL": "file:///a.mp4", "TIME_ORIGIN": "2500"},
        {"MEDIA_URL": "file:///a.wav", "RELATIVE_MEDIA_URL": "./a.wav", "EXTRACTED_FROM": "a.mp4"},
    ]
    path = write_eaf(tmp_path / "a.eaf", [EafTier("tx", [(0, 800, "wa")])], media)
    document = read_annotations(path)

    assert document.links == (
        MediaLink("file:///a.mp4", origin_ms=2500),
        MediaLink("file:///a.wav", "./a.wav", 0, "a.mp4"),
    )
    assert rows(document, "tx") == [(0, 800, "wa")]


def test_references_resolve_at_any_depth(tmp_path):
    tiers = [EafTier("t0", [(100, 900, "one")])]
    tiers += [EafTier(f"t{n}", [f"text {n}"], parent=f"t{n - 1}") for n in range(1, 60)]
    document = read_annotations(write_eaf(tmp_path / "a.eaf", tiers))
    assert rows(document, "t59") == [(100, 900, "text 59")]


def test_symbolic_pieces_are_joined_over_the_aligned_span(tmp_path):
    tiers = [
        EafTier("ref", [(0, 900, ""), (1000, 2000, "2")]),
        EafTier("wd", [["ŋaru", "molo"], ["kuru"]], parent="ref"),
        EafTier("mb", [["ŋa", "-ru"], ["molo"], None], parent="wd"),
    ]
    document = read_annotations(write_eaf(tmp_path / "a.eaf", tiers))

    assert rows(document, "wd") == [(0, 900, "ŋaru molo"), (1000, 2000, "kuru")]
    assert rows(document, "mb") == [(0, 900, "ŋa -ru molo")]
    assert [each.pieces for each in document.tiers] == [1, 3, 3]


@given(st.permutations(range(5)))
def test_pieces_follow_their_chain_in_whatever_order_the_file_lists_them(tmp_path_factory, order):
    pieces = [referring(f"w{n}", "u", str(n), f"w{n - 1}" if n else "") for n in order]
    document = read_raw(
        tmp_path_factory.getbasetemp(),
        SLOTS,
        tier("wd", *pieces, parent="tx"),
        tier("tx", aligned("u", "a", "b", "text")),
    )
    assert rows(document, "wd") == [(0, 1000, "0 1 2 3 4")]


@given(st.lists(st.booleans(), max_size=6), st.randoms(use_true_random=False))
def test_unaligned_slots_lose_no_word_and_invent_no_time(tmp_path_factory, has_time, random):
    slots = {f"s{n}": 100 * n if known else None for n, known in enumerate([True, *has_time, True])}
    words = [aligned(f"w{n}", f"s{n}", f"s{n + 1}", f"w{n}") for n in range(len(slots) - 1)]
    random.shuffle(words)

    found = rows(read_raw(tmp_path_factory.getbasetemp(), slots, tier("wd", *words)), "wd")

    times = [time for time in slots.values() if time is not None]
    assert [row[:2] for row in found] == list(pairwise(times))
    assert " ".join(row[2] for row in found).split() == [f"w{n}" for n in range(len(words))]


def test_a_piece_between_unaligned_slots_takes_its_parents_bounds(tmp_path):
    document = read_raw(
        tmp_path,
        {"a": 0, "x": None, "y": None, "b": 900},
        tier("wd", aligned(1, "a", "x", "p"), aligned(2, "x", "y", "q"), aligned(3, "y", "b", "r")),
        tier("mb", aligned(4, "x", "y", "Q"), parent="wd"),
    )
    assert rows(document, "mb") == [(0, 900, "Q")]


def test_annotations_without_a_real_time_are_counted_and_left_out(tmp_path):
    lost = [aligned(2, "b", "x", "open"), aligned(3, "d", "c", "back"), aligned(4, "?", "d", "no")]
    document = read_raw(
        tmp_path, SLOTS | {"x": None}, tier("tx", aligned(1, "a", "b", "ok"), *lost)
    )

    assert rows(document, "tx") == [(0, 1000, "ok")]
    assert document.tiers[0].untimed == 3


def test_a_misnamed_parent_is_found_through_the_references(tmp_path):
    document = read_raw(
        tmp_path,
        SLOTS,
        tier("tx", aligned("u", "a", "b", "wa")),
        tier("ft", referring("f", "u", "yes"), parent="TX"),
        tier("orphan", referring("o", "gone", "lost"), parent="deleted"),
    )
    assert rows(document, "ft") == [(0, 1000, "yes")]
    assert [(each.parent, each.untimed) for each in document.tiers] == [("", 0), ("tx", 0), ("", 1)]


def test_an_id_used_on_two_tiers_is_looked_up_in_the_parent(tmp_path):
    document = read_raw(
        tmp_path,
        SLOTS,
        tier("A", aligned("u", "a", "b", "wa")),
        tier("B", aligned("u", "c", "d", "ko")),
        tier("ft", referring("f", "u", "yes"), parent="A"),
    )
    assert rows(document, "ft") == [(0, 1000, "yes")]


def test_an_id_repeated_in_a_tier_is_paired_in_order_and_never_guessed(tmp_path):
    document = read_raw(
        tmp_path,
        SLOTS,
        tier("tx", aligned("u", "a", "b", "wa"), aligned("u", "c", "d", "ko")),
        tier("both", referring(1, "u", "yes"), referring(2, "u", "no"), parent="tx"),
        tier("one", referring(3, "u", "which?"), parent="tx"),
    )
    assert rows(document, "both") == [(0, 1000, "yes"), (2000, 3000, "no")]
    assert rows(document, "one") == []


def test_tiers_of_one_name_are_told_apart(tmp_path):
    document = read_raw(tmp_path, SLOTS, tier("tx"), tier("tx"), tier("tx (2)"), tier(""))
    assert [each.name for each in document.tiers] == ["tx", "tx (3)", "tx (2)", "Tier (1)"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_bom_or_utf16_reads_the_same(tmp_path, encoding):
    path = write_eaf(tmp_path / "a.eaf", [EafTier("tx", [(0, 800, "ŋá")])])
    declared = encoding.removesuffix("-sig")
    path.write_bytes(path.read_text("utf-8").replace("UTF-8", declared).encode(encoding))
    assert rows(read_annotations(path), "tx") == [(0, 800, "ŋá")]


def test_times_written_with_a_fraction_are_read(tmp_path):
    document = read_raw(
        tmp_path, {"a": "0.0", "b": "1499.6"}, tier("tx", aligned(1, "a", "b", "o"))
    )
    assert rows(document, "tx") == [(0, 1500, "o")]


@pytest.mark.parametrize(
    ("slots", "tiers", "cause"),
    [
        ({"a": "1,5"}, [], "TIME_VALUE is not a number"),
        ({"a": "1e30"}, [], "over the limit of 1,000 hours"),
        ({}, [tier("a", parent="b"), tier("b", parent="a")], "each other's parents"),
        ({}, [tier("t")] * 1001, "limit of 1,000 tiers"),
    ],
)
def test_a_file_that_cannot_be_used_names_the_cause(tmp_path, slots, tiers, cause):
    with pytest.raises(BadFile, match=cause):
        read_raw(tmp_path, slots, *tiers)


def test_too_many_annotations_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(model, "MAX_ANNOTATIONS", 1)
    with pytest.raises(BadFile, match="limit of 1 annotations"):
        read_raw(tmp_path, SLOTS, tier("tx", aligned(1, "a", "b", "x"), aligned(2, "c", "d", "y")))


def test_other_xml_and_missing_files_are_refused(tmp_path):
    (tmp_path / "a.eaf").write_text("<html/>")
    with pytest.raises(BadFile, match="not an ELAN document"):
        read_annotations(tmp_path / "a.eaf")
    with pytest.raises(BadFile, match="cannot be read"):
        read_annotations(tmp_path / "gone.eaf")


@pytest.mark.parametrize(
    "name", ["a.eaf.001", "._a.eaf", "a.EAF.bak", "a.TextGrid~", "a.eaf.002.eaf"]
)
def test_backups_are_known_by_name(name):
    assert is_backup(name)


@pytest.mark.parametrize(
    "name", ["a.eaf", "story.001.eaf", "a - Copy.eaf", "a.wav.annotations.eaf"]
)
def test_a_persons_own_files_are_no_backups(name):
    assert not is_backup(name)
